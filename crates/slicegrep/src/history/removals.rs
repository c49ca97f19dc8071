//! Which recent commits removed the definition of a name. It is read only for a name that is absent.

use std::io::BufRead;

use foldhash::HashMap;
use rayon::prelude::*;

use super::recent_commits::{DIFF_TREE, recent_ids};
use super::{Repository, history_key, term_key};
use crate::cache::Store;
use crate::languages::is_code;
use crate::syntax::defined_name;

const COMMITS: usize = 1500;
/// Reading ends with the batch that takes the diffs past this size.
const MOST_BYTES: u64 = 32 << 20;
const BATCH: usize = 250;
/// These define nothing, and are most of the bytes of many histories.
const NOT_CODE: &[&str] = &[
    ":!*.md", ":!*.mdx", ":!*.rst", ":!*.txt", ":!*.json", ":!*.lock", ":!*.yaml", ":!*.yml",
    ":!*.svg", ":!*.html", ":!*.xml", ":!*.po", ":!*.snap", ":!*.csv", ":!*.ipynb", ":!*.min.js",
];

#[derive(Clone, Default, bitcode::Encode, bitcode::Decode)]
struct Removals {
    /// Of the names that it defines on fewer lines than its parent.
    keys: Vec<u32>,
    bytes: u64,
}

impl Repository {
    /// Asks `check` about each ancestor of `head` that seems to remove `name`, newest first, until it answers.
    pub fn find_removal<T>(
        &self,
        head: &str,
        name: &str,
        store: Option<&Store>,
        mut check: impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let (ids, key) = (self.ancestors(head, store)?, term_key(name));
        let stored: Vec<(String, Removals)> = store
            .and_then(|store| store.get(&self.git.entry(store, "removals")))
            .unwrap_or_default();
        let mut known: HashMap<String, Removals> = stored.into_iter().collect();
        let (had, mut bytes, mut answer) = (known.len(), 0, None);
        for batch in ids.chunks(BATCH) {
            let unread: Vec<&String> = batch.iter().filter(|id| !known.contains_key(*id)).collect();
            let share = unread.len().div_ceil(rayon::current_num_threads()).max(20);
            let read: Vec<_> = unread
                .par_chunks(share)
                .flat_map_iter(|commits| self.read_removals(commits))
                .collect();
            known.extend(read);
            let removals = || batch.iter().filter_map(|id| Some((id, known.get(id)?)));
            bytes += removals().map(|(_, removals)| removals.bytes).sum::<u64>();
            answer = removals()
                .filter(|(_, removals)| removals.keys.contains(&key))
                .find_map(|(id, _)| check(id));
            if answer.is_some() || bytes > MOST_BYTES {
                break;
            }
        }
        if let Some(store) = store.filter(|_| known.len() > had) {
            let kept: Vec<_> = ids.into_iter().filter_map(|id| known.remove_entry(&id)).collect();
            store.put(&self.git.entry(store, "removals"), &kept);
        }
        answer
    }

    /// Stored, as asking git for them would be most of the time of a look-up that finds nothing.
    fn ancestors(&self, head: &str, store: Option<&Store>) -> Option<Vec<String>> {
        let key = history_key(&self.git, head);
        let stored =
            store.and_then(|store| store.get::<(u128, Vec<String>)>(&store.own("ancestors")));
        stored.filter(|(of, _)| *of == key).map(|(_, ids)| ids).or_else(|| {
            let entry = (key, recent_ids(&self.git, head, COMMITS)?);
            store.inspect(|store| store.put(&store.own("ancestors"), &entry));
            Some(entry.1)
        })
    }

    /// A commit whose blobs the repository lacks is left out.
    fn read_removals(&self, ids: &[&String]) -> Vec<(String, Removals)> {
        let options = ["-M", "-l200", "-U0", "--always", "--no-prefix", "--format=%x01", "--"];
        let input: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
        let mut commits = Vec::new();
        let read = self
            .git
            .run(&[DIFF_TREE, &options, NOT_CODE].concat(), &input, |out| parse(out, &mut commits));
        if read.is_none() {
            commits.pop();
        }
        let rest = ids.get(commits.len() + 1..).filter(|_| self.git.promised_packs().is_empty());
        let mut all: Vec<_> = ids.iter().map(ToString::to_string).zip(commits).collect();
        all.extend(
            rest.filter(|commits| !commits.is_empty() && !all.is_empty())
                .map(|commits| self.read_removals(commits))
                .unwrap_or_default(),
        );
        all
    }
}

fn parse(out: &mut dyn BufRead, commits: &mut Vec<Removals>) -> std::io::Result<()> {
    let (mut in_hunk, mut is_source, mut line) = (false, false, Vec::new());
    let mut balances: Vec<HashMap<u32, i32>> = Vec::new();
    while out.read_until(b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(&line[1..]);
        match line[0] {
            1 => {
                commits.push(Removals::default());
                balances.push(HashMap::default());
            }
            b'd' => (in_hunk, is_source) = (false, false),
            b'@' => in_hunk = true,
            b'-' | b'+' if !in_hunk => is_source |= is_code(text.trim_end()),
            sign @ (b'-' | b'+') if is_source => {
                if let Some((name, balance)) =
                    defined_name(text.trim_end()).zip(balances.last_mut())
                {
                    *balance.entry(term_key(&text[name])).or_default() +=
                        if sign == b'+' { 1 } else { -1 };
                }
            }
            _ => {}
        }
        commits.last_mut().into_iter().for_each(|removals| removals.bytes += line.len() as u64);
        line.clear();
    }
    for (commit, balance) in commits.iter_mut().zip(balances) {
        commit.keys =
            balance.into_iter().filter(|(_, count)| *count < 0).map(|(key, _)| key).collect();
    }
    Ok(())
}
