//! Turns bytes into UTF-8 text whose lines end in a bare line feed, a block at a time.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

use super::{Entry, notebook};
use crate::languages::{is_code, is_prose};

const BLOCK: u64 = 256 << 10;
/// A line is held whole, so its length bounds the memory of a scan.
const LONGEST_LINE: u64 = 128 << 20;
/// As in git, a zero byte this early marks a binary file.
const SNIFFED: usize = 8000;

/// Why a file was not searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skip {
    Binary,
    Unreadable,
    OverLimit,
}

impl From<io::Error> for Skip {
    fn from(_: io::Error) -> Skip {
        Skip::Unreadable
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    /// A file that is named is searched even if it looks binary.
    pub even_binary: bool,
    pub keeps_returns: bool,
}

/// Calls `each` with blocks of whole lines. A notebook comes as its cells, in one block.
pub(super) fn file(
    source: impl Read,
    entry: &Entry,
    how: Reading,
    mut each: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Skip> {
    if !notebook::is_notebook(entry) {
        return blocks(source, &entry.path, entry.size, how, each);
    }
    let mut json = String::new();
    blocks(source, &entry.path, entry.size, how, |block| {
        json += block;
        ControlFlow::Continue(())
    })?;
    let _ = each(&notebook::cells(&json).unwrap_or(json));
    Ok(())
}

/// The text of a file at `path` with these bytes.
pub(crate) fn text_of(path: &str, bytes: &[u8]) -> Result<String, Skip> {
    let entry =
        Entry { path: path.into(), size: bytes.len() as u64, secret: false, stamp: 0, changed: 0 };
    let mut text = String::with_capacity(bytes.len());
    file(bytes, &entry, Reading::default(), |block| {
        text += block;
        ControlFlow::Continue(())
    })?;
    Ok(text)
}

/// `size` is what the walk saw, and only saves reads.
fn blocks(
    source: impl Read,
    path: &Path,
    size: u64,
    how: Reading,
    mut each: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Skip> {
    let capacity = size.clamp(64, BLOCK) as usize + 1;
    // The decoder acts on a byte-order mark, and passes all else through.
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(BufReader::with_capacity(capacity.min(SNIFFED), source));
    let (mut source, mut block) =
        (BufReader::with_capacity(SNIFFED, decoder), Vec::with_capacity(capacity));
    for number in 0.. {
        block.clear();
        let is_last = source.by_ref().take(BLOCK).read_to_end(&mut block)? < BLOCK as usize;
        if number == 0 && !how.even_binary && is_binary(path, &block[..block.len().min(SNIFFED)]) {
            return Err(Skip::Binary);
        }
        if !is_last
            && source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut block)?
                == LONGEST_LINE as usize
        {
            return Err(Skip::OverLimit);
        }
        if block.is_empty() || each(&decode(&block, how)).is_break() || is_last {
            break;
        }
    }
    Ok(())
}

/// Source and prose may have a stray zero byte, in a string for one. A PDF may have none for
/// many pages, and says by the bytes after its version that it is binary.
fn is_binary(path: &Path, head: &[u8]) -> bool {
    let is_utf8 = || !str::from_utf8(head).is_err_and(|error| error.error_len().is_some());
    let is_text = || {
        let (name, zeros) = (path.to_string_lossy(), memchr::memchr_iter(0, head).count());
        (is_code(&name) || is_prose(&name)) && is_utf8() && zeros * 10 < head.len()
    };
    (memchr(0, head).is_some() && !is_text()) || (head.starts_with(b"%PDF-") && !is_utf8())
}

fn decode(bytes: &[u8], how: Reading) -> Cow<'_, str> {
    let text = simdutf8::basic::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        // The detector is slow, and learns nothing from ASCII.
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for line in
            bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).take(50)
        {
            detector.feed(&line[..line.len().min(SNIFFED)], false);
        }
        // A Western country's domain makes Windows-1252 the answer when in doubt.
        detector.guess(Some(b"fr"), Utf8Detection::Deny).decode_without_bom_handling(bytes).0
    });
    if !how.keeps_returns && memchr(b'\r', bytes).is_some() {
        Cow::Owned(text.replace("\r\n", "\n"))
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bytes: &[u8]) -> Result<String, Skip> {
        let mut all = String::new();
        blocks(bytes, "a".as_ref(), bytes.len() as u64, Reading::default(), |block| {
            assert!(all.is_empty() || all.ends_with('\n'), "a block ended in mid-line");
            all += block;
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }

    #[test]
    fn blocks_join_to_the_whole_text_in_every_encoding() {
        let plain =
            format!("{}{}\nend", "café au lait\n".repeat(50_000), "x".repeat(3 * BLOCK as usize));
        let windows = plain.replace('\n', "\r\n");
        let wide = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            format!("\u{feff}{windows}").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert!(text(&bytes) == Ok(plain.clone()));
        }
    }

    #[test]
    fn a_few_western_letters_are_enough_to_go_by() {
        let words = "café größe naïve año São ÅÄÖ œuvre £5 €5 “x” ©2020 5°C µs a–b ¿Qué Ærø it’s ½ ±1 §2 Þór à";
        for line in words.split(' ').map(|word| format!("name = '{word}'\n")) {
            assert_eq!(text(&encoding_rs::WINDOWS_1252.encode(&line).0), Ok(line));
        }
    }

    #[test]
    fn a_pdf_is_binary_with_no_zero_byte() {
        assert_eq!(text(b"%PDF-1.6\r%\xe2\xe3\xcf\xd3\r\n1 0 obj"), Err(Skip::Binary));
        assert_eq!(text(b"%PDF-1.6 is a header"), Ok("%PDF-1.6 is a header".to_owned()));
    }

    #[test]
    fn an_early_zero_byte_is_binary() {
        assert_eq!(text(b"ELF\0needle"), Err(Skip::Binary));
    }
}
