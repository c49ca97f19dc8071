//! Picks the candidates that a budget must hold before any other.

use super::{Candidate, Extent, Reason, Role};
use crate::document::Document;
use crate::options::Objective;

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

    /// The likeliest definition whose doc comment has all of a list's `words`. `lines` are its matches, best first.
    pub fn of_description(lines: &[Candidate], words: usize, documents: &[Document]) -> Required {
        const FEWEST_WORDS: usize = 3;
        if words < FEWEST_WORDS {
            return Required::default();
        }
        let described: Vec<Vec<usize>> =
            documents.iter().map(|document| described_by_all(document, words)).collect();
        let likeliest = lines.iter().find_map(|line| {
            let definitions = &documents[line.document].outline.definitions;
            let has_line = |&&index: &&usize| definitions[index].doc.contains(line.line);
            let &index = described[line.document].iter().find(has_line)?;
            // Scores order the report, and those of the other candidates are chances.
            Some(Candidate { extent: Extent::Definition(index), score: 1.0, ..line.clone() })
        });
        Required { primary: Vec::from_iter(likeliest), is_certain: true, ..Required::default() }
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

/// The definitions whose doc comment matches each of the query's `words`.
fn described_by_all(document: &Document, words: usize) -> Vec<usize> {
    let definitions = &document.outline.definitions;
    let is_described = |&index: &usize| {
        let definition = &definitions[index];
        let hits = document.hits_in(definition.doc);
        let has = |word| hits.iter().any(|hit| hit.patterns.contains(&word));
        definition.is_symbol() && !definition.test && (0..words as u16).all(has)
    };
    (0..definitions.len()).filter(is_described).collect()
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
