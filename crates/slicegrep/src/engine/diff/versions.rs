//! The project as it was before a change, and as it is after it. The disk may be either.

use foldhash::HashMap;

use crate::change::{FileChange, FileVersion, Status};
use crate::engine::change_reader::ChangeReader;
use crate::engine::corpus::{Corpus, Project};
use crate::files::FileId;

pub(super) struct Side<'a> {
    pub project: Project<'a>,
    /// By position in the change: the file that has its text on this side.
    pub numbers: Vec<Option<FileId>>,
    /// The other way round.
    pub positions: HashMap<FileId, usize>,
}

pub(super) struct Versions<'a> {
    pub files: &'a [FileChange],
    pub before: Side<'a>,
    pub after: Side<'a>,
}

/// A line of the project after the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Line {
    pub file: FileId,
    /// From 0.
    pub line: usize,
}

impl<'a> Versions<'a> {
    pub fn new(corpus: &'a Corpus, reader: &ChangeReader, files: &'a [FileChange]) -> Versions<'a> {
        let before = Side::new(corpus, reader, files, |file| [&file.old, &file.new]);
        Versions {
            files,
            before,
            after: Side::new(corpus, reader, files, |file| [&file.new, &file.old]),
        }
    }

    /// What changed in `file`, which is numbered as before the change.
    pub fn change_of(&self, file: FileId) -> Option<&FileChange> {
        Some(&self.files[*self.before.positions.get(&file)?])
    }

    /// Where a line of the project before the change is after it, if the change left it alone.
    pub fn kept(&self, file: FileId, line: usize) -> Option<Line> {
        let Some(&position) = self.before.positions.get(&file) else {
            return Some(Line { file, line });
        };
        Some(Line { file: self.after.numbers[position]?, line: self.files[position].kept(line)? })
    }
}

impl<'a> Side<'a> {
    /// `sides` gives a file's version on this side, and then that on the other.
    fn new(
        corpus: &'a Corpus,
        reader: &ChangeReader,
        files: &[FileChange],
        sides: fn(&FileChange) -> [&Option<FileVersion>; 2],
    ) -> Side<'a> {
        let (mut project, mut numbers) = (Project::new(corpus), vec![None; files.len()]);
        for file in files.iter().filter(|file| file.status != Status::Modified) {
            if let [_, Some(other)] = sides(file)
                && let Some(number) = reader.file(&other.path)
            {
                project.replace(Some(number), &other.path, None);
            }
        }
        for (file, number) in files.iter().zip(&mut numbers) {
            *number = sides(file)[0].as_ref().map(|own| {
                project.replace(
                    reader.file(&own.path),
                    &own.path,
                    (!own.is_partial).then(|| own.text.as_str()),
                )
            });
        }
        let positions = numbers
            .iter()
            .zip(0..)
            .filter_map(|(number, position)| number.zip(Some(position)))
            .collect();
        Side { project, numbers, positions }
    }
}
