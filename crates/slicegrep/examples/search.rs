//! Lists where the best slices are: `cargo run --example search -- PATH PATTERN`.

use slicegrep::Options;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, pattern] = &arguments[..] else { return Err("give a path and a pattern".into()) };

    let mut options = Options::default();
    options.budget = 800;
    let report = slicegrep::search(path, pattern, &options)?;
    for chunk in &report.chunks {
        println!(
            "{}:{}-{} {}",
            chunk.file,
            chunk.line_start,
            chunk.line_end,
            chunk.rank_reason.join(" ")
        );
    }
    for absence in &report.negative_evidence {
        println!("{absence}");
    }
    Ok(())
}
