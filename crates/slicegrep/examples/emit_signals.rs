//! Serves the ranker's trainer. For each input line `[folder, commit, path, query]` it writes a line of
//! JSON with the names of the signals, the files and a count, then that many 32-bit floats.

use std::io::{self, Write};
use std::path::Path;

use slicegrep::training::{SIGNAL_NAMES, candidates};
use slicegrep::{Options, Searcher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (searcher, mut out) = (Searcher::new(), io::stdout().lock());
    for line in io::stdin().lines() {
        let [folder, commit, path, query]: [String; 4] = serde_json::from_str(&line?)?;
        let mut options = Options::default();
        (options.working_dir, options.rev) = (Some(folder.into()), Some(commit));
        options.budget = 2000;
        let found = candidates(&searcher, Path::new(&path), &query, &options)?;
        writeln!(
            out,
            "{}",
            serde_json::json!({"names": SIGNAL_NAMES, "files": found.files, "floats": found.rows.len()})
        )?;
        out.write_all(
            &found.rows.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>(),
        )?;
        out.flush()?;
    }
    Ok(())
}
