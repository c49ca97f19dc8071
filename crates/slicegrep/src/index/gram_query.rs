//! The grams that a text must have for a regex to match in it.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::grams;

/// Each gram costs a read, and this many leave few false candidates.
const MOST_GRAMS: usize = 16;
/// A longer regex may fail to compile, which only a scan would find out.
const LONGEST_SOURCE: usize = 4000;

#[derive(Debug, PartialEq)]
pub(super) enum GramQuery {
    Gram(u32),
    /// With no parts, it asks nothing.
    All(Vec<GramQuery>),
    Any(Vec<GramQuery>),
}

impl GramQuery {
    pub fn of(source: &str) -> GramQuery {
        let parse = || ParserBuilder::new().utf8(false).multi_line(true).build().parse(source).ok();
        (source.len() <= LONGEST_SOURCE)
            .then(parse)
            .flatten()
            .map_or(GramQuery::All(Vec::new()), |hir| GramQuery::of_hir(&hir))
    }

    /// What a signature without false bits would answer for `text`.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn is_met(&self, text: &str) -> bool {
        match self {
            GramQuery::Gram(gram) => {
                let mut found = false;
                grams::for_each(text, |other| found |= other == *gram);
                found
            }
            GramQuery::All(parts) => parts.iter().all(|part| part.is_met(text)),
            GramQuery::Any(parts) => parts.iter().any(|part| part.is_met(text)),
        }
    }

    fn of_hir(hir: &Hir) -> GramQuery {
        let (mut text, mut parts) = (String::new(), Vec::new());
        spell(hir, &mut text, &mut parts);
        let mut all = Vec::new();
        grams::for_each(&text, |gram| all.push(gram));
        all.sort_unstable();
        all.dedup();
        all.truncate(MOST_GRAMS);
        GramQuery::All(all.into_iter().map(GramQuery::Gram).chain(parts).collect())
    }
}

/// Appends to `text` what every match of `hir` spells, with a space wherever that is unknown.
fn spell(hir: &Hir, text: &mut String, parts: &mut Vec<GramQuery>) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(bytes) => *text += str::from_utf8(&bytes.0).unwrap_or(" "),
        HirKind::Class(class) => text.push(stand_in(class).unwrap_or(' ')),
        HirKind::Capture(group) => spell(&group.sub, text, parts),
        HirKind::Concat(pieces) => pieces.iter().for_each(|piece| spell(piece, text, parts)),
        HirKind::Repetition(repeated) if *repeated.sub == Hir::literal(*b"_") => {}
        HirKind::Repetition(repeated) => {
            text.push(' ');
            parts.extend((repeated.min > 0).then(|| GramQuery::of_hir(&repeated.sub)));
        }
        HirKind::Alternation(choices) => {
            text.push(' ');
            parts.push(GramQuery::Any(choices.iter().map(GramQuery::of_hir).collect()));
        }
    }
}

/// A member of `class`, if they all leave the same grams.
fn stand_in(class: &Class) -> Option<char> {
    let class = match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class()?,
    };
    let mut members = class.iter().flat_map(|range| range.start()..=range.end());
    let first = members.next()?;
    members.all(|other| grams::are_alike(first, other)).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_lacks_a_certain_part_is_ruled_out() {
        for (regex, text) in [
            ("(?i)make_context", "make a context"),
            ("(?i)make_*context", "context_make"),
            (r"(?i)retry_\w+|(back)+off", "try again, back on"),
            ("解析配置", "配置解析"),
        ] {
            assert!(!GramQuery::of(regex).is_met(text), "{regex}");
        }
    }

    #[test]
    fn a_text_that_matches_is_never_ruled_out() {
        const LETTERS: &[&str] =
            &["ask", "ASK", "a\u{17f}\u{212a}", "ed", "_", " ", "é", "É", "值", "-", "k", "s"];
        const SIGNS: &[&str] = &[
            "(", ")", ")?", ")*", "){2}", "|", "?", "*", "+", ".", r"\b", "[a-s]", "[kK]", "[_ ]",
            "(?-i)", "(?-u)", "[ -]",
        ];
        let (mut rng, mut matched) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..1500 {
            let pieces: String = (0..rng.usize(2..7))
                .map(|_| {
                    *fastrand::Rng::choice(
                        &mut rng.fork(),
                        if rng.u8(..3) == 0 { SIGNS } else { LETTERS },
                    )
                    .unwrap()
                })
                .collect();
            let source = format!("(?i){pieces}");
            let Ok(regex) = regex::bytes::Regex::new(&source) else { continue };
            let need = GramQuery::of(&source);
            for _ in 0..200 {
                let text: String = (0..8).map(|_| *rng.choice(LETTERS).unwrap()).collect();
                if regex.is_match(text.as_bytes()) {
                    matched += 1;
                    assert!(need.is_met(&text), "{source} in {text}");
                }
            }
        }
        assert!(matched > 5000, "{matched}");
    }
}
