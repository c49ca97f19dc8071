//! A path with a place in it, as reports print them: `FILE:120-160`, `FILE:120`, `FILE#Class.method`.

use std::ffi::OsStr;
use std::path::Path;

use super::FileOptions;
use super::Root;
use crate::error::{Error, Result};

/// Lines are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Lines(usize, usize),
    Line(usize),
    Name(String),
}

/// Resolves `path` as it stands if that exists, so that any file opens whatever its name.
pub(crate) fn locate(
    path: &Path,
    pattern: &str,
    options: &FileOptions,
) -> Result<(Root, Option<Location>)> {
    let mut missing = match Root::resolve(path, pattern, options) {
        Err(missing @ Error::PathNotFound { .. }) => missing,
        outcome => return outcome.map(|root| (root, None)),
    };
    let one_file = FileOptions { recursive: false, ..options.clone() };
    for (file, location) in readings(path) {
        match Root::resolve(file, "", &one_file) {
            Ok(root) if root.file.is_some() => return Ok((root, Some(location))),
            Ok(root) => {
                let name = crate::text::printable(&root.name);
                return Err(Error::InvalidOption(format!(
                    "'{name}' is a folder; a location needs a file"
                )));
            }
            Err(error @ Error::PathNotFound { .. }) if pattern.is_empty() => missing = error,
            Err(Error::PathNotFound { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Err(missing)
}

/// Each way to split `path` into a file and a location, the longest file first.
fn readings(path: &Path) -> impl Iterator<Item = (&Path, Location)> {
    /// More marks than this are no location.
    const MOST: usize = 16;
    let bytes = path.as_os_str().as_encoded_bytes();
    let marks = (1..bytes.len()).rev().filter(|&at| matches!(bytes[at], b':' | b'#')).take(MOST);
    marks.filter_map(|at| {
        let location = location(str::from_utf8(&bytes[at..]).ok()?)?;
        // SAFETY: the bytes are an `OsStr`'s, cut just before an ASCII character.
        Some((Path::new(unsafe { OsStr::from_encoded_bytes_unchecked(&bytes[..at]) }), location))
    })
}

/// A compiler's `:120:7`, grep's `:120:` and a code host's `#L120-L160` are read too.
fn location(text: &str) -> Option<Location> {
    let number = |text: &str| {
        let digits = text.strip_prefix('L').unwrap_or(text);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(usize::MAX))
    };
    let lines = |text: &str| match (text.split_once('-'), text.split_once(':')) {
        (Some((first, last)), _) => Some(Location::Lines(number(first)?, number(last)?)),
        (_, Some((line, column))) => number(column).and(number(line)).map(Location::Line),
        _ => number(text).map(Location::Line),
    };
    match text.split_at(1) {
        (":", rest) => lines(rest.trim_end_matches([':', ','])),
        (_, "") => None,
        (_, rest) => lines(rest)
            .filter(|_| rest.starts_with('L'))
            .or_else(|| Some(Location::Name(rest.to_owned()))),
    }
}
