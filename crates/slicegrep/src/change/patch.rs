//! Reads a unified diff, as git or `diff -u` writes it.

use std::iter::Peekable;

use crate::error::{Error, Result};
use crate::text::{printable, shorten};

/// No file that is read whole has more lines.
const LAST_LINE: usize = 4 << 20;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct FilePatch<'a> {
    /// As written, with any `a/` or `b/`. `None` where the file does not exist.
    pub paths: [Option<String>; 2],
    pub is_binary: bool,
    /// Without one of these, two paths are two versions of one file, as in `diff -u a.orig a`.
    pub is_rename: bool,
    pub is_copy: bool,
    pub hunks: Vec<Hunk<'a>>,
}

/// The old side, then the new.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Hunk<'a> {
    /// From 0.
    starts: [usize; 2],
    lines: [Vec<&'a str>; 2],
}

pub(crate) const OLD: usize = 0;
pub(crate) const NEW: usize = 1;

/// Text around the diffs, such as a commit's message, is passed over.
pub(crate) fn parse(text: &str) -> Result<Vec<FilePatch<'_>>> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).peekable();
    let (mut files, mut in_header): (Vec<FilePatch>, _) = (Vec::new(), false);
    while let Some((number, line)) = lines.next() {
        let malformed = |cause: &str| {
            Error::InvalidOption(format!(
                "the patch is malformed at line {number} ('{}'): {cause}",
                printable(&shorten(line, 60))
            ))
        };
        if let Some(paths) = line.strip_prefix("diff --git ") {
            in_header = true;
            files.push(FilePatch { paths: split_paths(paths), ..FilePatch::default() });
        } else if line.starts_with("diff --cc ") || line.starts_with("@@@ ") {
            return Err(malformed(
                "a merge's combined diff has no two sides; diff against one parent",
            ));
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((_, new)) = lines.next_if(|(_, line)| line.starts_with("+++ "))
        {
            files.extend((!std::mem::take(&mut in_header)).then(FilePatch::default));
            files
                .last_mut()
                .into_iter()
                .for_each(|patch| patch.paths = [path_in_header(old), path_in_header(&new[4..])]);
        } else if line.starts_with("@@ -") {
            let file =
                files.last_mut().ok_or_else(|| malformed("no file is named before this hunk"))?;
            file.hunks.push(hunk(line, &mut lines).map_err(malformed)?);
            in_header = false;
            let is_stray = |(_, line): &&(usize, &str)| {
                line.starts_with(['+', '-']) && !line.starts_with("--")
            };
            if lines.peek().filter(is_stray).is_some() {
                return Err(malformed("the hunk has more lines than it says"));
            }
        } else if let Some(file) = files.last_mut().filter(|_| in_header) {
            file.read_header(line);
        } else if let Some((old, new)) = line
            .strip_prefix("Binary files ")
            .and_then(|paths| paths.strip_suffix(" differ")?.split_once(" and "))
        {
            files.push(FilePatch {
                paths: [path_in_header(old), path_in_header(new)],
                is_binary: true,
                ..FilePatch::default()
            });
        }
    }
    if files.iter().any(|patch| patch.paths == [None, None])
        || (files.is_empty() && !text.trim().is_empty())
    {
        let cause = "the patch is malformed: it names no file; give a unified diff without colours, as git diff writes it";
        return Err(Error::InvalidOption(cause.into()));
    }
    Ok(files)
}

fn hunk<'a>(
    header: &str,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> std::result::Result<Hunk<'a>, &'static str> {
    let range = |at: usize, sign: char| {
        let text = header.split(' ').nth(at)?.strip_prefix(sign)?;
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let (start, count) = (start.parse::<usize>().ok()?, count.parse::<usize>().ok()?);
        Some((start.saturating_sub(count.min(1)), count)).filter(|_| start <= LAST_LINE)
    };
    let ((old_start, old_count), (new_start, new_count)) =
        range(1, '-').zip(range(2, '+')).ok_or("its line numbers cannot be read")?;
    let (mut hunk, wanted) =
        (Hunk { starts: [old_start, new_start], ..Hunk::default() }, [old_count, new_count]);
    while hunk.lines.iter().map(Vec::len).ne(wanted) {
        let line = lines.next().ok_or("the hunk has fewer lines than it says")?.1;
        let sides: &[usize] = match line.bytes().next() {
            // An editor may have trimmed a blank line of context.
            Some(b' ') | None => &[OLD, NEW],
            Some(b'-') => &[OLD],
            Some(b'+') => &[NEW],
            Some(b'\\') => &[],
            _ => return Err("the hunk has fewer lines than it says"),
        };
        for &side in sides {
            if hunk.lines[side].len() == wanted[side] {
                return Err("the hunk has other lines than it says");
            }
            hunk.lines[side].push(
                line.get(1..).unwrap_or("").trim_start_matches('\u{feff}').trim_end_matches('\r'),
            );
        }
    }
    Ok(hunk)
}

/// The header is all that an empty or a binary file has. Its two paths are then alike, spaces and all.
fn split_paths(text: &str) -> [Option<String>; 2] {
    let halves = text.split_at_checked(text.len() / 2).filter(|(_, new)| new.starts_with(' '));
    let (old, new) = halves.or(text.split_once(' ')).unwrap_or((text, text));
    [path_in_header(old), path_in_header(new.trim_start())]
}

/// Without a time after it, and without git's quotes.
pub(crate) fn path_in_header(text: &str) -> Option<String> {
    let text = text.split('\t').next().filter(|path| *path != "/dev/null")?;
    let Some(quoted) = text.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')) else {
        return Some(text.to_owned());
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, after) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, after)
            }
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return Some(String::from_utf8_lossy(&bytes).into_owned()),
        };
        bytes.push(byte);
        rest = after;
    }
}

impl<'a> FilePatch<'a> {
    fn read_header(&mut self, line: &'a str) {
        let (key, value) = line.split_once(' ').unwrap_or_default();
        match (key, value.split_once(' ').unwrap_or((value, ""))) {
            ("new", ("file", _)) => self.paths[OLD] = None,
            ("deleted", ("file", _)) => self.paths[NEW] = None,
            ("rename" | "copy", ("from", from)) => {
                (self.is_rename, self.is_copy) = (key == "rename", key == "copy");
                self.paths[OLD] = path_in_header(from).map(|path| format!("a/{path}"))
            }
            ("rename" | "copy", ("to", to)) => {
                self.paths[NEW] = path_in_header(to).map(|path| format!("b/{path}"))
            }
            ("Binary", _) | ("GIT", ("binary", _)) => self.is_binary = true,
            _ => {}
        }
    }

    /// The other version, if `text` is that of `side`. Each hunk may have moved.
    pub fn other_side(&self, text: &str, side: usize) -> Option<String> {
        let (lines, mut other, mut done) =
            (text.lines().collect::<Vec<_>>(), Vec::<&str>::new(), 0);
        for hunk in &self.hunks {
            let (own, stated) = (&hunk.lines[side], hunk.starts[side]);
            let fits = |at: &usize| {
                *at >= done && lines.get(*at..).is_some_and(|rest| rest.starts_with(own))
            };
            let nearest = || (done..lines.len()).filter(fits).min_by_key(|at| at.abs_diff(stated));
            let start = Some(stated).filter(fits).or_else(nearest)?;
            other.extend(lines[done..start].iter().chain(&hunk.lines[1 - side]));
            done = start + own.len();
        }
        Some(other.iter().chain(&lines[done..]).flat_map(|line| [line, "\n"]).collect())
    }

    /// How many more lines the new side has.
    pub fn growth(&self) -> isize {
        self.hunks
            .iter()
            .map(|hunk| hunk.lines[NEW].len() as isize - hunk.lines[OLD].len() as isize)
            .sum()
    }

    /// The lines that the patch holds of `side`, each at its number, with blank ones between.
    pub fn partial_text(&self, side: usize) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for hunk in &self.hunks {
            text.extend(std::iter::repeat_n('\n', hunk.starts[side].saturating_sub(done)));
            text.extend(hunk.lines[side].iter().flat_map(|line| [line, "\n"]));
            done = done.max(hunk.starts[side]) + hunk.lines[side].len();
        }
        text
    }
}
