//! Serves the trainer of related files: writes, as JSON, the candidates for a repository's uncommitted work.

use slicegrep::Searcher;
use slicegrep::training::related_candidates;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give the folder of a repository")?;
    let candidates = related_candidates(&Searcher::new(), folder.as_ref())?;
    Ok(serde_json::to_writer(std::io::stdout().lock(), &candidates)?)
}
