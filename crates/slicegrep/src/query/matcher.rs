//! Finds the lines of a text that match any of a query's alternatives.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::AhoCorasick;
use grep_matcher::{LineMatchKind, Matcher as _};
use grep_regex::RegexMatcher;
use memchr::{memchr, memrchr};
use smallvec::{SmallVec, smallvec};

use super::Name;
use super::pattern::{Pattern, PatternOptions, Undecided, compile};
use crate::error::{Error, Result};
use crate::text::{count_line_feeds, lines, word_around};

/// A few seconds of backtracking. Counted in bytes of text, not time, so that the answer never varies.
const MOST_BACKTRACKING: usize = 16 << 20;
/// From this many alternatives on, it pays to find first which of the plain ones a line has.
const MANY: usize = 8;

/// A line that matches.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub line: usize,
    /// The first match, within the line.
    pub range: Range<usize>,
    /// The alternatives, or a question's terms, that occur in it.
    pub patterns: SmallVec<[u16; 8]>,
}

/// Whatever picks lines out of a text.
pub(crate) trait LineMatcher: Sync {
    fn hits(&self, text: &str) -> Vec<Hit>;

    /// Whether it must be given a file in one piece.
    fn spans_lines(&self) -> bool {
        false
    }
}

pub(crate) struct Matcher {
    pub patterns: Vec<Pattern>,
    /// The query's `\|` was taken for grep's "or", which the report must say.
    pub has_grep_bars: bool,
    /// If set, a line matches only if it has a word that is a near miss of this name.
    near: Option<Name>,
    /// If set, a line matches only if this does not match it.
    excluded: Option<Box<Matcher>>,
    any: OnceLock<Option<RegexMatcher>>,
    words: OnceLock<Words>,
    backtracked: AtomicUsize,
}

/// Finds all of the alternatives that are plain ASCII text in one pass.
struct Words {
    finder: Option<AhoCorasick>,
    plain: Vec<usize>,
    others: Vec<usize>,
}

impl Words {
    fn new(patterns: &[Pattern]) -> Words {
        let (plain, others): (Vec<usize>, _) =
            (0..patterns.len()).partition(|&at| patterns[at].is_plain_text());
        let texts = plain.iter().map(|&at| &patterns[at].text);
        match AhoCorasick::builder().ascii_case_insensitive(true).build(texts) {
            Ok(finder) => Words { finder: Some(finder), plain, others },
            Err(_) => Words { finder: None, plain, others: (0..patterns.len()).collect() },
        }
    }
}

impl Matcher {
    pub fn whole_word(word: &str, case_sensitive: bool) -> Result<Matcher> {
        let options =
            PatternOptions { case_sensitive, whole_word: true, ..PatternOptions::default() };
        let mut pattern = Pattern::literal(word, options)?;
        pattern.is_word = true;
        Ok(Matcher::new(vec![pattern]))
    }

    pub fn new(patterns: Vec<Pattern>) -> Matcher {
        Matcher {
            patterns,
            has_grep_bars: false,
            near: None,
            excluded: None,
            any: OnceLock::new(),
            words: OnceLock::new(),
            backtracked: AtomicUsize::new(0),
        }
    }

    /// Matches the member of `name` as a whole word, however its subwords are joined.
    pub fn respelt(name: &Name) -> Matcher {
        Matcher::new(vec![Pattern::new(&name.member, name.respelt())])
    }

    /// Matches the words that `name` could be a mistyping of.
    pub fn near(name: &Name) -> Matcher {
        Matcher {
            near: Some(name.clone()),
            ..Matcher::new(vec![Pattern::new(&name.member, name.fragments())])
        }
    }

    /// Matches the lines that this one does not.
    pub fn inverted(self) -> Matcher {
        let texts: Vec<&str> = self.patterns.iter().map(|pattern| pattern.text.as_str()).collect();
        let any_line = Pattern::new(&format!("^(?!.*(?:{}))", texts.join("|")), String::new());
        Matcher {
            has_grep_bars: self.has_grep_bars,
            excluded: Some(Box::new(self)),
            ..Matcher::new(vec![any_line])
        }
    }

    /// The parts of `text` that match, from left to right and without overlaps.
    pub fn parts(&self, text: &str) -> Vec<Range<usize>> {
        let of_each = self
            .patterns
            .iter()
            .flat_map(|pattern| pattern.find_all(text, &mut 0).unwrap_or_default());
        let mut parts: Vec<Range<usize>> = of_each.collect();
        parts.sort_by_key(|part| part.start);
        parts.dedup_by(|next, kept| next.start < kept.end);
        parts
    }

    /// Whether this is one plain regex and no name of some length, so that `count_lines` can serve.
    pub fn may_be_dense(&self) -> bool {
        matches!(&self.patterns[..], [only] if !only.backtracks() && only.name.as_ref().is_none_or(|name| name.member.len() < 3))
            && self.near.is_none()
            && self.excluded.is_none()
            && self.any().is_some_and(|regex| regex.line_terminator().is_some())
    }

    /// The number of hits in `text`, many times sooner than `scan` if most lines are.
    pub fn count_lines(&self, text: &str) -> usize {
        let Some(regex) = self.any() else { return 0 };
        lines(text).filter(|(_, line)| regex.is_match(line.as_bytes()).unwrap_or(false)).count()
    }

    /// Calls `each` with every hit in `text` and its line.
    pub fn scan(
        &self,
        text: &str,
        mut each: impl FnMut(Hit, &str),
    ) -> std::result::Result<(), Undecided> {
        if let Some(excluded) = &self.excluded {
            let mut matching = foldhash::HashSet::default();
            excluded.scan_either(text, &mut |hit, _| _ = matching.insert(hit.line))?;
            for (line, (_, text)) in
                lines(text).enumerate().filter(|(at, _)| !matching.contains(at))
            {
                each(Hit { line, range: 0..0, patterns: smallvec![0] }, text);
            }
            return Ok(());
        }
        self.scan_either(text, &mut each)
    }

    fn scan_either(
        &self,
        text: &str,
        each: &mut dyn FnMut(Hit, &str),
    ) -> std::result::Result<(), Undecided> {
        if self.spans_lines() { self.scan_whole(text, each) } else { self.scan_lines(text, each) }
    }

    /// Each line that a match touches is a hit.
    fn scan_whole(
        &self,
        text: &str,
        each: &mut dyn FnMut(Hit, &str),
    ) -> std::result::Result<(), Undecided> {
        let (mut hits, all) = (BTreeMap::new(), LazyCell::new(|| lines(text).collect::<Vec<_>>()));
        for (pattern, number) in self.patterns.iter().zip(0..) {
            for found in self.charging(|backtracked| pattern.find_all(text, backtracked))? {
                let line_of = |at| all.partition_point(|&(start, _)| start <= at) - 1;
                for line in line_of(found.start)..=line_of(found.end - 1) {
                    let (start, text) = all[line];
                    let [from, to] =
                        [found.start, found.end].map(|at| at.saturating_sub(start).min(text.len()));
                    let hit = hits.entry(line).or_insert(Hit {
                        line,
                        range: from..to,
                        patterns: smallvec![],
                    });
                    hit.patterns.extend((hit.patterns.last() != Some(&number)).then_some(number));
                }
            }
        }
        hits.into_iter().for_each(|(line, hit)| each(hit, all[line].1));
        Ok(())
    }

    /// Runs `find`, and charges its backtracking to the search.
    fn charging<T>(
        &self,
        find: impl FnOnce(&mut usize) -> std::result::Result<T, Undecided>,
    ) -> std::result::Result<T, Undecided> {
        let mut spent = 0;
        let found = find(&mut spent);
        let is_over =
            spent > 0 && self.backtracked.fetch_add(spent, Ordering::Relaxed) > MOST_BACKTRACKING;
        if is_over { Err(Undecided) } else { found }
    }

    fn scan_lines(
        &self,
        text: &str,
        each: &mut dyn FnMut(Hit, &str),
    ) -> std::result::Result<(), Undecided> {
        let bytes = text.as_bytes();
        // One pass of all alternatives over the whole text skips to the lines worth a closer look.
        // `\A` and `\z` would mean something else there, and leave the regex with no terminator.
        let skipper = self.any().filter(|any| any.line_terminator().is_some());
        let (mut at, mut counted, mut line) = (0, 0, 0);
        while at < bytes.len() {
            let near = match skipper.map(|any| any.find_candidate_line(&bytes[at..])) {
                Some(Ok(Some(LineMatchKind::Confirmed(near) | LineMatchKind::Candidate(near)))) => {
                    at + near
                }
                Some(_) => break,
                None => at,
            };
            let start = memrchr(b'\n', &bytes[at..near]).map_or(at, |feed| at + feed + 1);
            let end = memchr(b'\n', &bytes[near..]).map_or(bytes.len(), |feed| near + feed);
            at = end + 1;
            if start < bytes.len()
                && let Some(mut hit) = self.test(&text[start..end])?
            {
                line += count_line_feeds(&text[counted..start]);
                (counted, hit.line) = (start, line);
                each(hit, &text[start..end]);
            }
        }
        Ok(())
    }

    /// Fails once backtracking has used up what one search may spend on it.
    pub fn check_backtracking(&self) -> Result<()> {
        if self.backtracked.load(Ordering::Relaxed) > MOST_BACKTRACKING {
            return Err(Error::InvalidPattern(
                "the pattern's look-around or back-reference backtracks too much on these files; \
                 simplify it, give it some plain text to go by, or search fewer files"
                    .into(),
            ));
        }
        Ok(())
    }

    fn any(&self) -> Option<&RegexMatcher> {
        if let [only] = &self.patterns[..] {
            return only.plain();
        }
        // A regex of many words outgrows its cache, and `candidates` is as quick.
        if self.patterns.len() > 4 * MANY && self.patterns.iter().all(Pattern::is_plain_text) {
            return None;
        }
        let sources = || self.patterns.iter().map(Pattern::source).collect::<Vec<_>>();
        self.any.get_or_init(|| compile(&sources(), false).ok()).as_ref()
    }

    /// The alternatives that may match `line`, in order.
    fn candidates(&self, line: &str) -> SmallVec<[usize; MANY]> {
        // Outside ASCII, two letters fold to letters inside it.
        if self.patterns.len() < MANY || line.contains(['\u{212a}', '\u{17f}']) {
            return (0..self.patterns.len()).collect();
        }
        let Words { finder, plain, others } = self.words.get_or_init(|| Words::new(&self.patterns));
        let found = finder.iter().flat_map(|finder| finder.find_overlapping_iter(line));
        let mut numbers: SmallVec<_> =
            found.map(|found| plain[found.pattern()]).chain(others.iter().copied()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn test(&self, line: &str) -> std::result::Result<Option<Hit>, Undecided> {
        let mut hit: Option<Hit> = None;
        for number in self.candidates(line) {
            let pattern = &self.patterns[number];
            if let Some(range) = self.charging(|backtracked| pattern.find(line, 0, backtracked))? {
                hit.get_or_insert(Hit { line: 0, range, patterns: SmallVec::new() })
                    .patterns
                    .push(number as u16);
            }
        }
        let is_near = |name: &Name| {
            self.patterns[0]
                .matches(line)
                .any(|found| name.distance(&line[word_around(line, found)]).is_some())
        };
        Ok(hit.filter(|_| self.near.as_ref().is_none_or(is_near)))
    }

    /// Lets a second pass over files that the first one decided spend as much again.
    pub fn rest(&self) {
        self.backtracked.store(0, Ordering::Relaxed);
    }
}

impl LineMatcher for Matcher {
    fn spans_lines(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.spans_lines)
            || self.excluded.as_ref().is_some_and(|excluded| excluded.spans_lines())
    }

    fn hits(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        // The scan has already counted a file with an undecided line as over a limit.
        let _ = self.scan(text, |hit, _| hits.push(hit));
        hits
    }
}
