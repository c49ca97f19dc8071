//! The matches that a list's slices leave out: all as lines if they fit, else the likeliest and a count for each file.

use foldhash::HashMap;

use super::FileCount;
use super::text::cost;
use crate::document::Document;
use crate::layout::{Cost, ShownLine, fitting, most, symbol};
use crate::pack::Selection;
use crate::rank::matches::Likely;
use crate::span::Span;
use crate::text::{count, printable};

const LONGEST_LINE: usize = 110;
const EXCERPT_MARGIN: usize = 40;
/// The tokens that the lines may take, where not all of them fit.
pub(super) const PARTIAL_TOKENS: usize = 520;
const COUNTS_TOKENS: usize = 90;

pub(crate) struct AllMatches {
    /// Those of the files that were read, in the order in which they are worth listing.
    pub lines: Vec<Likely>,
    /// Of every file.
    pub counts: Vec<FileCount>,
}

/// `unshown` is how many matches are in no slice.
pub(super) fn other_matches(
    all: &AllMatches,
    documents: &[Document],
    selection: &Selection,
    unshown: usize,
    room: Cost,
) -> Vec<String> {
    let (shown, left): (Vec<Likely>, Vec<Likely>) =
        all.lines.iter().partition(|likely| selection.is_covered(likely.document, likely.line));
    let with = |listed: usize| {
        let mut lines = rows(documents, &left[..listed], unshown);
        lines.extend((listed < unshown).then(|| {
            not_shown(all, documents, shown.iter().chain(&left[..listed]), unshown - listed, room)
        }));
        lines
    };
    // No row is under a token.
    let limit = left.len().min(room.tokens());
    if limit >= unshown && cost(&with(limit)).fits(room) {
        return with(limit);
    }
    let partial = Cost::of_tokens(PARTIAL_TOKENS + COUNTS_TOKENS);
    with(most(limit, |listed| [room, partial].iter().all(|&room| cost(&with(listed)).fits(room))))
}

/// Under their files, the likeliest file first.
fn rows(documents: &[Document], listed: &[Likely], unshown: usize) -> Vec<String> {
    let mut ranks: HashMap<usize, usize> = HashMap::default();
    let mut ordered: Vec<(usize, usize, usize)> = Vec::new();
    for likely in listed {
        let next = ranks.len();
        ordered.push((*ranks.entry(likely.document).or_insert(next), likely.document, likely.line));
    }
    ordered.sort_unstable();
    let mut lines = Vec::from_iter(match listed.len() {
        0 => None,
        all if all >= unshown => Some(format!("OTHER MATCHES (all {all}):")),
        some => Some(format!("OTHER MATCHES (the likeliest {some} of {unshown}):")),
    });
    for of_file in ordered.chunk_by(|(a, ..), (b, ..)| a == b) {
        let (document, mut above) = (&documents[of_file[0].1], None);
        lines.push(format!("## {}", printable(&document.path)));
        for &(_, _, line) in of_file {
            let owner = document.outline.owner_position(line);
            lines.push(row(document, line, owner.is_some() && owner == above));
            above = owner;
        }
    }
    lines
}

/// As `--lines` prints it.
fn row(document: &Document, line: usize, has_same_owner: bool) -> String {
    let found = document.hits_in(Span::line(line)).first().map(|hit| hit.range.clone());
    let text = ShownLine::excerpt(
        document.line(line),
        found,
        LONGEST_LINE + document.line(line).len() - document.line(line).trim_start().len(),
        EXCERPT_MARGIN,
    )
    .text;
    let owner = document
        .outline
        .owner(line)
        .filter(|owner| !has_same_owner && (owner.line != line || owner.qualified != owner.name));
    let name = owner.map_or_else(String::new, |owner| {
        match owner.qualified.strip_suffix(&owner.name).filter(|_| owner.line == line) {
            Some(outer) => format!(" {}", outer.trim_end_matches('.')),
            None => format!(" {}", symbol(owner)),
        }
    });
    format!(
        "{}{}{}: {}",
        if has_same_owner { " " } else { "" },
        document.number(line),
        printable(&name),
        printable(text.trim())
    )
}

fn not_shown<'a>(
    all: &AllMatches,
    documents: &[Document],
    seen: impl Iterator<Item = &'a Likely>,
    rest: usize,
    room: Cost,
) -> String {
    let mut accounted: HashMap<&str, usize> = HashMap::default();
    seen.for_each(|likely| *accounted.entry(&documents[likely.document].path).or_default() += 1);
    let left = |entry: &FileCount| {
        entry.count.saturating_sub(accounted.get(&*entry.file).copied().unwrap_or(0))
    };
    let mut files: Vec<&FileCount> = all.counts.iter().filter(|entry| left(entry) > 0).collect();
    files.sort_by_key(|entry| std::cmp::Reverse(left(entry)));
    let total = format!("NOT SHOWN: {} in {}", count(rest, "match"), count(files.len(), "file"));
    let entry = |(at, entry): (usize, &&FileCount)| {
        format!("{} {} ({})", if at == 0 { ':' } else { ',' }, printable(&entry.file), left(entry))
    };
    let own = Cost::of_tokens(COUNTS_TOKENS);
    let entries = fitting(
        files.iter().enumerate().map(entry),
        if own.fits(room) { own } else { room } - Cost::of(&total),
    );
    format!(
        "{total}{}{}",
        entries.concat(),
        if (1..files.len()).contains(&entries.len()) { ", ..." } else { "" }
    )
}
