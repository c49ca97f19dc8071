//! Tells the pattern from the paths among the words of a command line.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use slicegrep::internal::{self, is_written_as_location};

#[derive(Default)]
pub(crate) struct Operands {
    pub paths: Vec<PathBuf>,
    /// None where the paths are to be read or outlined.
    pub pattern: Option<OsString>,
    /// Lines before and after a match.
    pub context: Vec<usize>,
    pub is_grep_order: bool,
    /// Which order was taken, if both could be meant.
    pub note: Option<String>,
}

/// The files that words may name: those on the disk, and those of a revision if one is given.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a>(pub Option<&'a str>);

impl Files<'_> {
    fn has(self, path: &Path) -> bool {
        path.exists() || self.0.is_some_and(|revision| internal::is_in_commit(revision, path))
    }

    /// Its file may be named by the end of its path, which only a walk can tell.
    pub fn may_have_location(self, path: &Path) -> bool {
        self.has_location(path) || (!self.has(path) && is_written_as_location(path))
    }

    fn has_location(self, path: &Path) -> bool {
        internal::is_location(path)
            || self.0.is_some_and(|revision| internal::is_location_in_commit(revision, path))
    }
}

impl Operands {
    pub fn of_paths(words: &[OsString], further: &[PathBuf]) -> Operands {
        let paths = words.iter().map(PathBuf::from).chain(further.iter().cloned()).collect();
        Operands { paths, is_grep_order: true, ..Operands::default() }
    }

    /// A symbol may be written as a location, and stands first or after one path.
    pub fn of_symbol(
        words: &[OsString],
        further: &[PathBuf],
        files: Files,
    ) -> Result<Operands, String> {
        let (symbol, paths) = match words {
            [path, symbol] if files.has(path.as_ref()) && !Path::new(symbol).is_dir() => {
                (symbol, &words[..1])
            }
            [symbol, paths @ ..] => (symbol, paths),
            [] => return Err("the symbol is missing; give a name, Class.name or FILE:LINE".into()),
        };
        let paths = paths.iter().map(PathBuf::from).chain(further.iter().cloned()).collect();
        Ok(Operands { paths, pattern: Some(symbol.clone()), ..Operands::default() })
    }

    /// `further` are the paths of `--path`. An outline needs no pattern.
    pub fn read(
        words: &[OsString],
        further: &[PathBuf],
        is_outline: bool,
        files: Files,
    ) -> Result<Operands, String> {
        let paths = |words: &[OsString]| words.iter().map(PathBuf::from).collect::<Vec<_>>();
        let exists = |word: &OsString| files.has(word.as_ref());
        let is_location = |word: &Path| files.has_location(word);
        let shown = |word: &OsString| format!("{word:?}");
        let places = || Operands { paths: paths(words), ..Operands::default() };
        let as_in_grep = || Operands {
            pattern: words.first().cloned(),
            paths: paths(&words[1..]),
            is_grep_order: words.len() > 1 || further.is_empty(),
            ..Operands::default()
        };
        let mut operands = match words {
            [] => places(),
            [only] if !further.is_empty() => {
                let is_place = (is_outline && exists(only)) || is_location(&further[0]);
                if is_place { places() } else { as_in_grep() }
            }
            [only] if is_outline || exists(only) || is_location(only.as_ref()) || is_meant_as_path(only.as_ref()) => places(),
            [_] => as_in_grep(),
            [first, empty, ..] if is_location(first.as_ref()) && empty.is_empty() => {
                Operands { paths: paths(&words[..1]), ..Operands::default() }
            }
            [first, ..] if is_location(first.as_ref()) => places(),
            [first, pattern, numbers @ ..] if exists(first) => match line_counts(numbers) {
                Some(context) => Operands {
                    paths: paths(&words[..1]),
                    pattern: Some(pattern.clone()),
                    note: exists(pattern).then(|| format!("searched {} for {}; for the other way round, put -e before the pattern", shown(first), shown(pattern))),
                    context,
                    is_grep_order: false,
                },
                None if words.iter().all(exists) && is_outline => places(),
                None if words.iter().all(exists) => Operands {
                    note: Some(format!("{} was taken as the pattern; name another with -e", shown(first))),
                    ..as_in_grep()
                },
                None => {
                    return Err("too many words after the path; quote a pattern that has spaces, and for several paths put it first or after -e".into());
                }
            },
            [first, second, ..] if is_written_as_location(first.as_ref()) && !exists(second) => places(),
            [first, second] if !exists(second) && !is_location(second.as_ref()) => {
                return Err(format!(
                    "neither '{}' nor '{}' is a file or folder; check the path's spelling, and quote a pattern that has spaces",
                    first.display().to_string().escape_debug(),
                    second.display().to_string().escape_debug()
                ));
            }
            _ => as_in_grep(),
        };
        operands.paths.extend_from_slice(further);
        Ok(operands)
    }
}

fn line_counts(words: &[OsString]) -> Option<Vec<usize>> {
    let counts = words.iter().map(|word| word.to_str()?.parse().ok());
    counts.collect::<Option<Vec<usize>>>().filter(|counts| counts.len() <= 2)
}

/// A mistyped path must be an error, and not a pattern that is "not found".
fn is_meant_as_path(word: &Path) -> bool {
    let is_name = |part: &Component| !matches!(part, Component::Prefix(_) | Component::RootDir);
    let top = word.components().position(|part| is_name(&part)).map_or(0, |at| at + 1);
    let starts_with_folder = top > 0 && word.components().take(top).collect::<PathBuf>().is_dir();
    let is_pasted = word.to_string_lossy().contains('\n') || word.to_string_lossy().contains(": ");
    !is_pasted && (starts_with_folder || is_written_as_location(word))
}
