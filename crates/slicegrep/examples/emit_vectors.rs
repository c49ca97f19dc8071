//! Serves `scripts/compare_vectors.py`. Given a model's folder, it reads a JSON list of texts and
//! writes a JSON list of their vectors.

use std::io;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name a model's folder")?;
    let texts: Vec<String> = serde_json::from_reader(io::stdin().lock())?;
    println!("{}", serde_json::to_string(&slicegrep::training::vectors(folder.as_ref(), &texts)?)?);
    Ok(())
}
