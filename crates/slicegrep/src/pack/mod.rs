//! Decides which lines a budget buys. Pure, and blind to how candidates were scored.

mod as_given;
mod by_guess;
mod by_need;
mod by_rank;
mod by_value;
mod copies;
mod earlier;
mod edges;
pub(crate) mod folds;
mod forms;
mod options;
mod runs;
mod selection;

pub(crate) use earlier::EarlierPages;
pub(crate) use forms::usual_form;
pub(crate) use options::{AUTO_CHARS, Budget, LAST_PAGE, READ_CHARS, ReportOptions};
pub(crate) use runs::{Collapsed, Run};
pub(crate) use selection::Selection;

use crate::layout::Cost;
use crate::rank::{Order, Ranking};

/// Chooses afresh what fills `room`, or with `None` everything worth showing.
pub(crate) fn pack<'a>(selection: &mut Selection<'a>, ranking: &'a Ranking, room: Option<Cost>) {
    selection.restart(room);
    match ranking.order {
        Order::Rank => by_rank::pack(selection, ranking),
        Order::Value if selection.options.budget == Budget::Auto => {
            by_need::pack(selection, ranking)
        }
        Order::Value => by_value::pack(selection, ranking),
        Order::Guesses => by_guess::pack(selection, ranking),
        Order::Given => as_given::pack(selection, ranking),
    }
    if selection.is_empty()
        && ranking.order != Order::Given
        && let Some(best) = ranking.candidates.first()
    {
        // Not even the window that was asked for fits: a smaller one beats none.
        selection.narrowed = selection.take_largest(
            best,
            forms::narrower_windows(&ranking.documents[best.document], best),
            1.0,
        );
    }
}
