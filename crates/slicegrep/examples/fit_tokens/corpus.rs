//! Draws slices of files for `examples/fit_tokens`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use fastrand::Rng;

const MAX_SLICE_BYTES: usize = 1500;

/// Some lines of a file, each with its line feed.
pub(super) struct Slice {
    pub(super) path: String,
    pub(super) text: String,
}

/// Slices grouped by folder and kind of file.
pub(super) struct Corpus {
    groups: Vec<Vec<Slice>>,
    /// Indexes into `groups`, repeated less than in proportion to size so that none dominates.
    tickets: Vec<usize>,
}

impl Corpus {
    pub(super) fn read(folders: &[PathBuf]) -> io::Result<Self> {
        let mut groups = BTreeMap::<_, Vec<Slice>>::new();
        for folder in folders {
            for entry in ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build() {
                let file = entry.map_err(io::Error::other)?.into_path();
                // Skips folders and binary files.
                let Ok(text) = fs::read_to_string(&file) else { continue };
                let path = file.strip_prefix(folder).unwrap_or(&file).display().to_string();
                for text in split(&text) {
                    let foreign = text.chars().filter(|c| !c.is_ascii()).count() > 50;
                    let key = (folder, file.extension().map(ToOwned::to_owned), foreign);
                    groups.entry(key).or_default().push(Slice { path: path.clone(), text });
                }
            }
        }
        if groups.is_empty() {
            return Err(io::Error::other("no text files; usage: fit_tokens FOLDER..."));
        }
        let groups: Vec<_> = groups.into_values().collect();
        let share = |index: usize| vec![index; (groups[index].len() as f64).powf(0.7) as usize];
        let tickets = (0..groups.len()).flat_map(share).collect();
        Ok(Self { groups, tickets })
    }

    pub(super) fn slice(&self, rng: &mut Rng) -> &Slice {
        let group = &self.groups[self.tickets[rng.usize(..self.tickets.len())]];
        &group[rng.usize(..group.len())]
    }
}

fn split(text: &str) -> Vec<String> {
    let mut slices: Vec<String> = Vec::new();
    for line in text.lines() {
        let line = &line[..line.floor_char_boundary(MAX_SLICE_BYTES)];
        match slices.last_mut() {
            Some(last) if last.len() + line.len() < MAX_SLICE_BYTES => last.extend([line, "\n"]),
            _ => slices.push(format!("{line}\n")),
        }
    }
    slices
}
