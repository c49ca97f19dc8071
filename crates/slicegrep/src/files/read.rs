//! Turns bytes into UTF-8 text whose lines end in a bare line feed, a block at a time.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memrchr};

const BLOCK: usize = 256 << 10;
/// A line is held whole, so its length bounds the memory of a scan.
const LONGEST_LINE: usize = 128 << 20;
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

thread_local! {
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Calls `each` with blocks of whole lines. `size` is what the walk saw, and only saves reads.
pub(super) fn blocks(
    mut source: impl Read,
    size: u64,
    even_binary: bool,
    mut each: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Skip> {
    let mut buffer = BUFFER.take();
    if buffer.len() != BLOCK {
        buffer = vec![0; BLOCK];
    }
    let filled = fill(&mut source, &mut buffer, 0, Some(size))?;
    let result = match Encoding::for_bom(&buffer[..filled]) {
        Some((encoding, mark)) if encoding != UTF_8 => {
            let head = buffer[mark..filled].to_vec();
            let mut decoded = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build(head.as_slice().chain(source));
            let filled = fill(&mut decoded, &mut buffer, 0, None)?;
            stream(&mut decoded, &mut buffer, 0..filled, even_binary, &mut each)
        }
        bom => stream(
            &mut source,
            &mut buffer,
            bom.map_or(0, |(_, mark)| mark)..filled,
            even_binary,
            &mut each,
        ),
    };
    if buffer.len() == BLOCK {
        BUFFER.set(buffer);
    }
    result
}

fn stream(
    source: &mut dyn Read,
    buffer: &mut Vec<u8>,
    mut held: std::ops::Range<usize>,
    even_binary: bool,
    each: &mut dyn FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Skip> {
    if !even_binary && memchr(0, &buffer[..held.end.min(SNIFFED)]).is_some() {
        return Err(Skip::Binary);
    }
    while held.end == buffer.len() {
        if let Some(feed) = memrchr(b'\n', &buffer[held.clone()]) {
            let rest = held.start + feed + 1;
            if each(&decode(&buffer[held.start..rest])).is_break() {
                return Ok(());
            }
            buffer.copy_within(rest.., 0);
            held = 0..held.end - rest;
        } else if buffer.len() < LONGEST_LINE {
            buffer.resize(buffer.len() * 2, 0);
        } else {
            return Err(Skip::OverLimit);
        }
        held.end = fill(source, buffer, held.end, None)?;
    }
    if !held.is_empty() {
        let _ = each(&decode(&buffer[held]));
    }
    Ok(())
}

/// Reads until `buffer` is full or the source ends, and returns how much it holds.
fn fill(
    source: &mut dyn Read,
    buffer: &mut [u8],
    mut filled: usize,
    size: Option<u64>,
) -> io::Result<usize> {
    while filled < buffer.len() {
        match source.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(read) => filled += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        if size == Some(filled as u64) {
            break;
        }
    }
    Ok(filled)
}

/// A line that is not UTF-8 is Windows-1252. Deciding by line keeps the text of a file
/// independent of where its blocks end, and reads files that mix the two.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = simdutf8::basic::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
            str::from_utf8(line)
                .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::Borrowed)
        });
        Cow::Owned(lines.collect())
    });
    if memchr(b'\r', bytes).is_some() { Cow::Owned(text.replace("\r\n", "\n")) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bytes: &[u8]) -> Result<String, Skip> {
        let mut all = String::new();
        blocks(bytes, bytes.len() as u64, false, |block| {
            assert!(all.is_empty() || all.ends_with('\n'), "a block ended in mid-line");
            all += block;
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }

    #[test]
    fn blocks_join_to_the_whole_text_in_every_encoding() {
        let plain = format!("{}{}\nend", "café au lait\n".repeat(50_000), "x".repeat(3 * BLOCK));
        let windows = plain.replace('\n', "\r\n");
        let wide = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            format!("\u{feff}{windows}").into_bytes(),
            WINDOWS_1252.encode(&windows).0.into_owned(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert!(text(&bytes) == Ok(plain.clone()));
        }
    }

    #[test]
    fn an_early_zero_byte_is_binary() {
        assert_eq!(text(b"ELF\0needle"), Err(Skip::Binary));
    }
}
