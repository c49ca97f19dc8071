//! Serves the trainer of matching lines: writes, as a line of JSON for each list of names, the lines that match it.

use slicegrep::Searcher;
use slicegrep::training::match_candidates;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (folder, searcher) =
        (arguments.next().ok_or("give a folder, and then the lists")?, Searcher::new());
    for list in arguments {
        println!(
            "{}",
            serde_json::to_string(&match_candidates(&searcher, folder.as_ref(), &list)?)?
        );
    }
    Ok(())
}
