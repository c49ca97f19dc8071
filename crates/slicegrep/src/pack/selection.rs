//! The lines chosen so far, and the price of more.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use super::EarlierPages;
use super::copies::{Fingerprint, Originals};
use super::forms::{Form, forms};
use super::options::ReportOptions;
use super::runs::{Collapsed, Pick, Run, runs};
use crate::document::Document;
use crate::header::Header;
use crate::layout::{Cost, cost_of_line};
use crate::options::Boundary;
use crate::rank::Candidate;
use crate::span::{Span, merge};
use crate::syntax::Kind;

/// Within one file, a repeat of fewer lines is no copy.
const SHORTEST_COPY: usize = 3;
/// In lines. A gap is filled if it costs less than a header, or than three inside a function.
const WIDEST_GAP: usize = 8;
const HEADER_TOKENS: usize = 22;
/// A function that lacks no more of its lines is finished.
const MISSING_SHARE: f64 = 0.3;

pub(crate) struct Selection<'a> {
    pub(super) options: &'a ReportOptions,
    documents: &'a [Document],
    earlier: &'a EarlierPages,
    /// What is left; `None` without a cap.
    room: Option<Cost>,
    spent: Cost,
    states: Vec<DocumentState>,
    picks: Vec<Pick<'a>>,
    originals: Originals,
    /// The window that the caller fixed had to shrink.
    pub narrowed: bool,
    /// The caller chose the lines.
    is_as_given: bool,
}

/// The state of one document's lines. Empty until the first of them is priced.
#[derive(Default)]
struct DocumentState {
    lines: OnceCell<Vec<Line>>,
    picks: usize,
}

#[derive(Clone, Default)]
struct Line {
    shown: bool,
    collapsed: bool,
    cost: OnceCell<Cost>,
}

impl<'a> Selection<'a> {
    pub fn new(
        documents: &'a [Document],
        earlier: &'a EarlierPages,
        options: &'a ReportOptions,
    ) -> Selection<'a> {
        let states = documents.iter().map(|_| DocumentState::default()).collect();
        Selection {
            options,
            documents,
            earlier,
            room: None,
            spent: Cost::default(),
            states,
            picks: Vec::new(),
            originals: Originals::default(),
            narrowed: false,
            is_as_given: false,
        }
    }

    /// Forgets the choices, but not the prices.
    pub(super) fn restart(&mut self, room: Option<Cost>) {
        (self.room, self.picks, self.originals, self.narrowed) =
            (room, Vec::new(), Originals::default(), false);
        self.spent = Cost::default();
        for state in &mut self.states {
            state.picks = 0;
            state
                .lines
                .get_mut()
                .into_iter()
                .flatten()
                .for_each(|line| (line.shown, line.collapsed) = (false, false));
        }
    }

    pub(super) fn room(&self) -> Option<Cost> {
        self.room
    }

    /// What the slices so far cost.
    pub(super) fn spent(&self) -> usize {
        self.spent.tokens()
    }

    pub fn runs(&self) -> Vec<Run<'a>> {
        let is_shaped =
            self.room.is_some() && self.options.boundary != Boundary::None && !self.is_as_given;
        runs(&self.picks, self.documents, is_shaped)
    }

    pub fn is_empty(&self) -> bool {
        self.picks.is_empty()
    }

    pub(super) fn is_in_named_file(&self, candidate: &Candidate) -> bool {
        self.documents[candidate.document].is_named
    }

    pub(super) fn picks(&self) -> usize {
        self.picks.len()
    }

    /// Whether each alternative on the line of `candidate` is in a slice already.
    pub(super) fn shows_words_of(&self, candidate: &Candidate) -> bool {
        let hits = |candidate: &Candidate, span| self.documents[candidate.document].hits_in(span);
        let shown = || {
            self.picks
                .iter()
                .flat_map(|pick| pick.form.iter().flat_map(move |&span| hits(pick.candidate, span)))
        };
        let mut wanted =
            hits(candidate, Span::line(candidate.line)).iter().flat_map(|hit| &hit.patterns);
        wanted.all(|word| shown().any(|hit| hit.patterns.contains(word)))
    }

    pub(super) fn picks_in(&self, document: usize) -> usize {
        self.states[document].picks
    }

    pub(super) fn forms(&self, candidate: &Candidate) -> Vec<Form> {
        forms(&self.documents[candidate.document], candidate, self.options)
    }

    fn lines(&self, document: usize) -> &[Line] {
        self.states[document]
            .lines
            .get_or_init(|| vec![Line::default(); self.documents[document].all_lines().end])
    }

    fn mark(&mut self, document: usize, span: Span, mark: fn(&mut Line)) {
        self.lines(document);
        self.states[document]
            .lines
            .get_mut()
            .into_iter()
            .flat_map(|lines| &mut lines[span.lines()])
            .for_each(mark);
    }

    fn line(&self, document: usize, line: usize) -> Option<&Line> {
        self.states[document].lines.get()?.get(line)
    }

    pub fn is_shown(&self, document: usize, line: usize) -> bool {
        self.line(document, line).is_some_and(|line| line.shown)
    }

    /// Shown, or in a copy of something shown, on this page or an earlier one.
    pub fn is_covered(&self, document: usize, line: usize) -> bool {
        self.line(document, line).is_some_and(|line| line.shown || line.collapsed)
            || self.earlier.holds(&self.documents[document], line)
    }

    /// What the next page must leave out.
    pub fn so_far(&self) -> EarlierPages {
        let mut earlier = self.earlier.clone();
        for (state, document) in self.states.iter().zip(self.documents) {
            if let Some(lines) = state.lines.get() {
                earlier.add(
                    document,
                    (0..lines.len()).filter(|&at| lines[at].shown || lines[at].collapsed),
                );
            }
        }
        earlier
    }

    pub fn cost_of_lines(&self, document: usize, span: Span) -> Cost {
        span.lines().map(|line| self.cost_of_line(document, line)).sum()
    }

    fn cost_of_line(&self, document: usize, line: usize) -> Cost {
        let price = || cost_of_line(&self.documents[document], line, self.options.line_numbers);
        *self.lines(document)[line].cost.get_or_init(price)
    }

    /// What showing `form` would add, or `None` if that is over `limit`.
    pub(super) fn price(&self, candidate: &Candidate, form: &[Span], limit: Cost) -> Option<Cost> {
        let is_shown = |line| self.is_shown(candidate.document, line);
        let mut price = Cost::default();
        for &span in form {
            for line in span.lines().filter(|&line| !is_shown(line)) {
                price += self.cost_of_line(candidate.document, line);
                price.fits(limit).then_some(())?;
            }
            if !span.widen(1, 1).lines().any(is_shown) {
                price += Cost::of(
                    &Header::new(&self.documents[candidate.document], span, candidate).text,
                );
            }
        }
        price.fits(limit).then_some(price)
    }

    /// `form`, joined to shown lines across small gaps, with the rest of a nearly whole function, and without the
    /// lines of earlier pages.
    pub(super) fn fitted(&self, candidate: &Candidate, form: &[Span]) -> Form {
        self.earlier.cut_from(
            &self.documents[candidate.document],
            candidate,
            self.bridged(candidate, form),
        )
    }

    fn bridged(&self, candidate: &Candidate, form: &[Span]) -> Form {
        let form = form.to_vec();
        if self.options.boundary == Boundary::None
            || self.room.is_none()
            || form.iter().all(|span| span.len() == 1)
        {
            return form;
        }
        let (index, outline) = (candidate.document, &self.documents[candidate.document].outline);
        let is_taken = |line: &usize| {
            self.is_shown(index, *line) || form.iter().any(|span| span.contains(*line))
        };
        let function =
            outline.owner(candidate.line).filter(|definition| definition.kind == Kind::Function);
        let body = function.map_or(Span::default(), |definition| {
            Span::new(definition.signature.start, definition.span.end)
        });
        let gaps = form.iter().flat_map(|span| {
            let above = (span.start.saturating_sub(WIDEST_GAP + 1)..span.start).rfind(is_taken);
            let below = (span.end..=span.end + WIDEST_GAP).find(is_taken);
            [
                above.map(|line| Span::new(line + 1, span.start)),
                below.map(|line| Span::new(span.end, line)),
            ]
        });
        let is_cheap = |&gap: &Span| {
            let headers = if gap.within(body) == gap { 3 } else { 1 };
            self.cost_of_lines(index, gap).tokens() <= headers * HEADER_TOKENS
        };
        let missing = body.lines().filter(|line| !is_taken(line)).count();
        let is_nearly_whole =
            missing as f64 <= MISSING_SHARE * body.len() as f64 && missing <= WIDEST_GAP * 2;
        merge(
            gaps.flatten()
                .filter(is_cheap)
                .chain(is_nearly_whole.then_some(body))
                .chain(form.iter().copied())
                .collect(),
        )
    }

    /// Shows the first of `forms` that fits `share` of the room, unless the candidate repeats a pick.
    /// Returns whether the candidate is now accounted for.
    pub(super) fn take_largest(
        &mut self,
        candidate: &'a Candidate,
        forms: Vec<Form>,
        share: f64,
    ) -> bool {
        let ControlFlow::Continue(fingerprint) = self.collapse(candidate) else { return true };
        let limit = self.room.map(|room| room.times(share));
        let priced = |form: Form| {
            let price =
                limit.map_or(Some(Cost::default()), |cost| self.price(candidate, &form, cost));
            Some((form, price?))
        };
        let fitting = forms.iter().map(|form| self.fitted(candidate, form)).find_map(priced);
        let Some((form, price)) = fitting else { return false };
        if let Some(fingerprint) = fingerprint {
            self.originals.add(self.picks.len(), fingerprint);
        }
        self.show(candidate, form, price);
        true
    }

    /// Shows `span`, even if it repeats a pick.
    pub(super) fn take_exactly(&mut self, candidate: &'a Candidate, span: Span) {
        let price = self.room.and_then(|room| self.price(candidate, &[span], room));
        self.is_as_given = true;
        self.show(candidate, vec![span], price.unwrap_or_default());
    }

    fn show(&mut self, candidate: &'a Candidate, form: Form, price: Cost) {
        self.room = self.room.map(|room| room - price);
        self.spent += price;
        for &span in &form {
            self.mark(candidate.document, span, |line| line.shown = true);
        }
        self.states[candidate.document].picks += 1;
        self.picks.push(Pick { candidate, form, copies: Vec::new() });
    }

    /// Files `candidate` under the pick that it repeats, or returns its fingerprint if it stands apart.
    pub(super) fn collapse(
        &mut self,
        candidate: &Candidate,
    ) -> ControlFlow<(), Option<Fingerprint>> {
        let form = self.forms(candidate).swap_remove(0);
        if self.is_shown(candidate.document, candidate.line) {
            return ControlFlow::Continue(None);
        }
        let near = self.options.dedupe && self.originals.compares_likeness();
        let fingerprint =
            Fingerprint::new(&self.documents[candidate.document], candidate, &form, near);
        let span = form.iter().fold(form[0], |all, &span| all.join(span));
        let touches_shown =
            span.widen(1, 1).lines().any(|line| self.is_shown(candidate.document, line));
        match self.originals.find(&fingerprint) {
            Some((pick, exact))
                if !touches_shown
                    && (span.len() >= SHORTEST_COPY
                        || self.picks[pick].candidate.document != candidate.document) =>
            {
                self.picks[pick].copies.push(Collapsed {
                    document: candidate.document,
                    span,
                    exact,
                });
                // Of a near-duplicate, only the line that was compared is known to repeat.
                self.mark(
                    candidate.document,
                    if exact { span } else { Span::line(candidate.line) },
                    |line| line.collapsed = true,
                );
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(Some(fingerprint)),
        }
    }
}
