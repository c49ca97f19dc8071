//! Picks the offers that a budget must hold before any other.

use super::{Focus, Offer, Reason, Role};
use crate::document::Document;
use crate::options::Objective;
use crate::span::Span;

#[derive(Default)]
pub(crate) struct Musts {
    /// Shown as whole as the budget allows: the best offer, and the best for each other alternative.
    pub leaders: Vec<Offer>,
    /// A use in another file and a test of the first definition.
    pub supports: Vec<Offer>,
    /// One line for each word of a list that the best slices would not show.
    pub glimpses: Vec<Offer>,
}

impl Musts {
    /// The frames of a stack trace, innermost first.
    pub fn of_frames(frames: Vec<Offer>) -> Musts {
        Musts { leaders: frames, ..Musts::default() }
    }

    /// `lines` are a word list's exact matches, best first.
    pub fn add_glimpses(&mut self, units: &[Offer], lines: &[Offer], documents: &[Document]) {
        /// About as many units as the usual budget shows.
        const SHOWN: usize = 10;
        const MOST: usize = 4;
        let words = |offer: &Offer| {
            let span =
                if let Focus::Unit(span) = offer.focus { span } else { Span::line(offer.line) };
            documents[offer.document]
                .hits_in(span)
                .iter()
                .flat_map(|hit| hit.patterns.iter().copied())
        };
        let mut units: Vec<&Offer> = units.iter().collect();
        units.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let mut seen: foldhash::HashSet<u16> =
            units.into_iter().take(SHOWN).flat_map(words).collect();
        let adds_a_word = |line: &&Offer| words(line).filter(|&word| seen.insert(word)).count() > 0;
        self.glimpses = lines.iter().filter(adds_a_word).take(MOST).cloned().collect();
    }

    /// `offers` are sorted, best first.
    pub fn choose(offers: &[Offer], documents: &[Document], objective: Objective) -> Musts {
        let mut leaders: Vec<Offer> = Vec::new();
        for offer in offers.iter().take(if objective == Objective::Single { 1 } else { usize::MAX })
        {
            if leaders.iter().all(|leader| leader.pattern != offer.pattern) {
                let is_text = offer.focus == Focus::Neighbourhood && offer.role == Role::Match;
                let focus = if is_text { Focus::Holder } else { offer.focus };
                leaders.push(Offer { focus, ..offer.clone() });
            }
        }
        let defined = leaders.iter().find(|leader| leader.reasons.contains(&Reason::Definition));
        let supports = defined.map(|defined| supports(defined, offers, documents, objective));
        Musts { supports: supports.unwrap_or_default(), leaders, glimpses: Vec::new() }
    }
}

fn supports(
    defined: &Offer,
    offers: &[Offer],
    documents: &[Document],
    objective: Objective,
) -> Vec<Offer> {
    let uses = || offers.iter().filter(|offer| offer.pattern == defined.pattern);
    let elsewhere =
        |offer: &&Offer| documents[offer.document].file != documents[defined.document].file;
    let caller =
        uses().filter(elsewhere).find(|offer| matches!(offer.role, Role::Caller | Role::Use));
    let test = uses().find(|offer| offer.role == Role::Test);
    let wanted = match objective {
        Objective::Auto => [caller, test],
        Objective::DefCaller => [caller, None],
        Objective::DefTest => [None, test],
        Objective::Single => [None, None],
    };
    wanted.into_iter().flatten().cloned().collect()
}
