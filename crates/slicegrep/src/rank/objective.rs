//! Picks the offers that a budget must hold before any other.

use super::{Focus, Offer, Reason, Role};
use crate::document::Document;
use crate::options::Objective;

#[derive(Default)]
pub(crate) struct Musts {
    /// Shown as whole as the budget allows: the best offer, and the best for each other alternative.
    pub leaders: Vec<Offer>,
    /// A use in another file and a test of the first definition.
    pub supports: Vec<Offer>,
}

impl Musts {
    /// The frames of a stack trace, innermost first.
    pub fn of_frames(frames: Vec<Offer>) -> Musts {
        Musts { leaders: frames, supports: Vec::new() }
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
        Musts { supports: supports.unwrap_or_default(), leaders }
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
