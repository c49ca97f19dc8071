//! Locations under `auto`: whole if they can be, and else folded so that each reaches its end.

use std::cell::RefCell;

use super::locations::assemble;
use super::pager::{self, Draft};
use super::text::{self, FOLD};
use super::{Chunk, Findings, Report};
use crate::layout::{Cost, location, most};
use crate::pack::folds::{self, Piece};
use crate::pack::{Budget, EarlierPages, ReportOptions, Selection};
use crate::rank::Role;

/// A range of no more lines is not folded for the sake of a longer one.
const SHORT_RANGE: usize = 100;

struct Folder<'a> {
    findings: &'a Findings,
    options: &'a ReportOptions,
    selection: RefCell<Selection<'a>>,
    shown: Vec<Piece<'a>>,
}

pub(super) fn quote(findings: &Findings, options: &ReportOptions) -> Report {
    let (documents, earlier) = (&findings.ranking.documents, EarlierPages::default());
    let ample = ReportOptions { budget: Budget::Read { chars: options.read_chars }, ..*options };
    let selection = RefCell::new(Selection::new(documents, &earlier, options));
    let mut folder = Folder { findings, options: &ample, selection, shown: Vec::new() };
    let places = folds::places(&findings.ranking);
    let Draft { mut report, cost, .. } = match folder.draft(&places) {
        whole if whole.cost.fits(ample.budget.room()) => whole,
        _ => folder.fold(places),
    };
    if cost.fits(Budget::Auto.room()) {
        report.budget = Budget::Auto.stated();
    }
    report
}

impl<'a> Folder<'a> {
    fn draft(&self, more: &[Piece<'a>]) -> Draft {
        let mut selection = self.selection.borrow_mut();
        folds::show(&mut selection, &[&self.shown, more].concat());
        assemble(self.findings, &selection, self.options)
    }

    /// Shows as many of `pieces` as fit `room`.
    fn add(&mut self, pieces: &[Piece<'a>], room: Cost) {
        let fitting = pager::largest(pieces.len().min(room.tokens()), room, |count| {
            self.draft(&pieces[..count])
        });
        self.shown.extend(&pieces[..fitting]);
    }

    fn fold(&mut self, places: Vec<Piece<'a>>) -> Draft {
        let (documents, room) = (&self.findings.ranking.documents, self.options.budget.room());
        let is_kept_whole = |piece: &Piece| {
            let cost = || Cost::of(documents[piece.place.document].lines(piece.span));
            (piece.span.len() <= SHORT_RANGE || piece.place.role == Role::Definition)
                && cost().fits(room)
        };
        let (short, mut long): (Vec<Piece>, Vec<Piece>) =
            places.into_iter().partition(is_kept_whole);
        self.add(&short, room);
        long.extend(&short[self.shown.len()..]);
        let before = self.shown.len();
        self.add(&folds::skeleton(documents, &long), room);
        let skeleton = self.shown.drain(before..).collect::<Vec<_>>();
        // As few places as can be are folded, the longest.
        long.sort_by_key(|piece| piece.span.len());
        let fits = |count| self.draft(&[&skeleton, &long[..count]].concat()).cost.fits(room);
        let whole = most(long.len(), fits);
        self.shown.extend(long.drain(..whole));
        // What is folded will be asked for again, so little is spent on guessing the part.
        let lean = self.draft(&[]).cost + Budget::Auto.room();
        self.shown.extend(skeleton);
        self.add(&folds::bodies(documents, &long), if lean.fits(room) { lean } else { room });
        self.draft(&[])
    }
}

/// The chunks of `report` in the order of their places, with a line for each fold between two.
pub(super) fn rows(report: &Report, numbered: bool) -> Vec<String> {
    let folds: foldhash::HashMap<(&str, usize), usize> =
        report.omitted.iter().map(|fold| ((&*fold.file, fold.line_start), fold.line_end)).collect();
    let is_folded = |a: &&Chunk, b: &&Chunk| {
        a.file == b.file && folds.get(&(&*a.file, a.line_end + 1)) == Some(&(b.line_start - 1))
    };
    let mut rows = Vec::new();
    for place in text::in_reading_order(&report.chunks).chunk_by(is_folded) {
        let (first, last) = (place[0], place[place.len() - 1]);
        if place.len() == 1 {
            rows.push(text::chunk(first, numbered, false));
            continue;
        }
        let mut header =
            format!("\n## {} folded", location(&first.file, first.line_start, last.line_end));
        for (at, &chunk) in place.iter().enumerate() {
            rows.push(text::chunk(&Chunk { header, ..chunk.clone() }, numbered, false));
            header = place.get(at + 1).map_or_else(String::new, |next| {
                format!("{FOLD}{}-{}", chunk.line_end + 1, next.line_start - 1)
            });
        }
    }
    rows
}
