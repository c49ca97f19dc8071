//! The lines that files had at HEAD, to tell which were edited since.
//!
//! `git status` and `git diff` would run a repository's filters, so only blobs are asked for.

use std::io::{self, BufRead, Read};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{History, line_key};
use crate::cache::Store;

const LARGEST_BLOB: u64 = 8 << 20;

impl History {
    /// For each of `paths`, its sorted line keys at HEAD: none if it is new, `None` if git cannot say.
    pub fn committed_lines(&self, paths: &[&str], store: Option<&Store>) -> Vec<Option<Vec<u32>>> {
        let name = |store: &Store, path: &str| {
            store.own(&format!("committed-{:016x}", xxh3_64(path.as_bytes())))
        };
        let stored = |path: &&str| {
            let (head, keys): (String, Vec<u32>) = store?.get(&name(store?, path))?;
            (head == self.head).then_some(keys)
        };
        let mut lines: Vec<Option<Vec<u32>>> = paths.par_iter().map(stored).collect();
        let unknown: Vec<usize> = (0..paths.len())
            .filter(|&at| lines[at].is_none() && !paths[at].contains(['\n', '\r']))
            .collect();
        if unknown.is_empty() {
            return lines;
        }
        let input: String =
            unknown.iter().map(|&at| format!("{}:{}\n", self.head, paths[at])).collect();
        self.git.run(&["cat-file", "--batch"], &input, |out| {
            for &at in &unknown {
                let entry = (self.head.clone(), read_blob(out)?);
                store.inspect(|store| store.put(&name(store, paths[at]), &entry));
                lines[at] = Some(entry.1);
            }
            Ok(())
        });
        lines
    }
}

fn read_blob(out: &mut dyn BufRead) -> io::Result<Vec<u32>> {
    let mut header = String::new();
    if out.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some(size) = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok())
    else {
        return Ok(Vec::new());
    };
    let mut blob = Vec::new();
    out.take(size.min(LARGEST_BLOB)).read_to_end(&mut blob)?;
    io::copy(&mut out.take(size + 1 - blob.len() as u64), &mut io::sink())?;
    let mut keys: Vec<u32> = blob.split(|&byte| byte == b'\n').filter_map(line_key).collect();
    keys.sort_unstable();
    keys.dedup();
    Ok(keys)
}
