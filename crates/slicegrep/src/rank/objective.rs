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
