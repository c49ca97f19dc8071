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
) -> Result<(Root, Vec<Location>)> {
    let mut missing = match Root::resolve(path, pattern, options) {
        Err(missing @ Error::PathNotFound { .. }) => missing,
        outcome => return outcome.map(|root| (root, Vec::new())),
    };
    let one_file = FileOptions { recursive: false, ..options.clone() };
    for (file, location) in readings(path) {
        match Root::resolve(file, "", &one_file) {
            Ok(root) if root.file.is_some() => return Ok((root, location)),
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
pub(crate) fn readings(path: &Path) -> impl Iterator<Item = (&Path, Vec<Location>)> {
    /// More marks than this are no location.
    const MOST: usize = 16;
    let bytes = path.as_os_str().as_encoded_bytes();
    let marks =
        (1..bytes.len()).rev().filter(|&at| matches!(bytes[at], b':' | b'#' | b'(')).take(MOST);
    marks.filter_map(|at| {
        let locations = locations(str::from_utf8(&bytes[at..]).ok()?)?;
        // SAFETY: the bytes are an `OsStr`'s, cut just before an ASCII character.
        Some((Path::new(unsafe { OsStr::from_encoded_bytes_unchecked(&bytes[..at]) }), locations))
    })
}

/// Also reads a compiler's `:120:7` and `(120,7)`, grep's `:120:`, sed's `:120,160`, a code host's
/// `#L120-L160` and a test's `::Class::test[case]`. Ranges and names may be listed with commas.
fn locations(text: &str) -> Option<Vec<Location>> {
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
    let name = |text: &str| Location::Name(text.to_owned());
    let is_name = |text: &str| text.split('.').all(crate::text::is_identifier);
    match text.split_at(1) {
        (_, "" | ":") => None,
        (":", rest) if rest.starts_with(':') => Some(vec![name(rest[1..].split('[').next()?)]),
        (":", rest) => {
            let rest = rest.trim_end_matches([':', ',']);
            let as_in_sed = rest
                .split_once(',')
                .and_then(|(a, b)| Some(Location::Lines(number(a)?, number(b)?)));
            as_in_sed
                .map(|location| vec![location])
                .or_else(|| rest.split(',').map(lines).collect())
        }
        ("(", rest) => {
            Some(vec![lines(&rest.trim_end_matches(':').strip_suffix(')')?.replacen(',', ":", 1))?])
        }
        (_, rest) if rest.contains(',') && rest.split(',').all(is_name) => {
            Some(rest.split(',').map(name).collect())
        }
        (_, rest) => {
            Some(vec![lines(rest).filter(|_| rest.starts_with('L')).unwrap_or_else(|| name(rest))])
        }
    }
}
