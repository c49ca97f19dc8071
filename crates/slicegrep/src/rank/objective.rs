//! Picks the candidates that a budget must hold before any other.

use super::{Candidate, Extent, Reason, Role};
use crate::document::Document;
use crate::options::Objective;
use crate::span::Span;

#[derive(Default)]
pub(crate) struct Required {
    /// Shown as whole as the budget allows: the best candidate, and the best for each other alternative.
    pub primary: Vec<Candidate>,
    /// A use in another file and a test of the first definition.
    pub supporting: Vec<Candidate>,
    /// One line for each word of a list that the best slices would not show.
    pub samples: Vec<Candidate>,
    /// The primary ones are the answer for sure, whatever chances the other candidates have.
    pub is_certain: bool,
}

impl Required {
    /// The frames of a stack trace, innermost first.
    pub fn of_frames(mut frames: Vec<Candidate>, is_certain: bool) -> Required {
        // Scores order the report, which the ranker's chances then do alone.
        frames.iter_mut().filter(|_| !is_certain).for_each(|candidate| candidate.score = 0.0);
        Required { primary: frames, is_certain, ..Required::default() }
    }

    /// The likeliest definition whose doc comment has all of a list's `words`. `lines` are its matches.
    pub fn of_description(lines: &[Candidate], words: usize, documents: &[Document]) -> Required {
        const FEWEST_WORDS: usize = 3;
        let described = |line: &Candidate| {
            let document = &documents[line.document];
            let has_all = |doc: Span| {
                let hits = document.hits_in(doc);
                (0..words as u16).all(|word| hits.iter().any(|hit| hit.patterns.contains(&word)))
            };
            let index = document.outline.definitions.iter().position(|own| {
                own.doc.contains(line.line) && own.is_symbol() && !own.test && has_all(own.doc)
            })?;
            Some(Candidate { extent: Extent::Definition(index), ..line.clone() })
        };
        let likeliest = lines
            .iter()
            .filter(|_| words >= FEWEST_WORDS)
            .filter_map(described)
            .min_by(|a, b| b.score.total_cmp(&a.score));
        // Scores order the report, and those of the other candidates are chances.
        let primary = Vec::from_iter(likeliest.map(|first| Candidate { score: 1.0, ..first }));
        Required { primary, is_certain: true, ..Required::default() }
    }

    pub fn certain(&self) -> Option<&Candidate> {
        self.primary.first().filter(|_| self.is_certain)
    }

    /// `lines` are a word list's exact matches, best first. About `shown` of the units will be.
    pub fn add_samples(
        &mut self,
        units: &[Candidate],
        lines: &[Candidate],
        shown: usize,
        documents: &[Document],
    ) {
        const MOST: usize = 4;
        let words = |candidate: &Candidate| {
            documents[candidate.document]
                .hits_in(candidate.lines())
                .iter()
                .flat_map(|hit| hit.patterns.iter().copied())
        };
        let mut units: Vec<&Candidate> = units.iter().collect();
        units.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let mut seen: foldhash::HashSet<u16> =
            units.into_iter().take(shown).flat_map(words).collect();
        let adds_a_word =
            |line: &&Candidate| words(line).filter(|&word| seen.insert(word)).count() > 0;
        self.samples = lines.iter().filter(adds_a_word).take(MOST).cloned().collect();
    }

    /// `candidates` are sorted, best first.
    pub fn choose(
        candidates: &[Candidate],
        documents: &[Document],
        objective: Objective,
    ) -> Required {
        let mut primary: Vec<Candidate> = Vec::new();
        for candidate in
            candidates.iter().take(if objective == Objective::Single { 1 } else { usize::MAX })
        {
            if primary.iter().all(|other| other.alternative != candidate.alternative) {
                let is_text =
                    candidate.extent == Extent::Neighbourhood && candidate.role == Role::Match;
                let extent = if is_text { Extent::Holder } else { candidate.extent };
                primary.push(Candidate { extent, ..candidate.clone() });
            }
        }
        let defined =
            primary.iter().find(|candidate| candidate.reasons.contains(&Reason::Definition));
        let supporting =
            defined.map(|defined| supporting(defined, candidates, documents, objective));
        Required { supporting: supporting.unwrap_or_default(), primary, ..Required::default() }
    }
}

fn supporting(
    defined: &Candidate,
    candidates: &[Candidate],
    documents: &[Document],
    objective: Objective,
) -> Vec<Candidate> {
    let uses =
        || candidates.iter().filter(|candidate| candidate.alternative == defined.alternative);
    let elsewhere = |candidate: &&Candidate| {
        documents[candidate.document].file != documents[defined.document].file
    };
    let caller = uses()
        .filter(elsewhere)
        .find(|candidate| matches!(candidate.role, Role::Caller | Role::Use));
    let test = uses().find(|candidate| candidate.role == Role::Test);
    let wanted = match objective {
        Objective::Auto => [caller, test],
        Objective::DefCaller => [caller, None],
        Objective::DefTest => [None, test],
        Objective::Single => [None, None],
    };
    wanted.into_iter().flatten().cloned().collect()
}
