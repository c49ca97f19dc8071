//! Follows changed definitions to their uses, and from there to tests.
//!
//! Names are resolved in the project as it was before the change. There a removed or renamed
//! definition still exists, and so does every line outside the change.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::runnable::holds_tests;
use crate::change::{DefinitionChange, FileChange, Status};
use crate::engine::change_reader::ChangeReader;
use crate::engine::corpus::{Corpus, Project};
use crate::error::Result;
use crate::files::{Class, FileId, is_changelog};
use crate::layout::{ShownLine, symbol};
use crate::rank::related::{Reached, ReachingTest, Way};
use crate::report::{Use, UseRow};
use crate::symbols::{
    Bounds, Direction, Form, Link, Occurrence, References, Source, Step, Subject, Symbol, Verdict,
};
use crate::syntax::facts::UseKind;
use crate::syntax::{Definition, Outline};
use crate::text::{count, is_compound};

/// The files that may have been resolved, in all, when the walk takes up a definition that may
/// break its uses, another changed one, or a caller on the way to a test.
const FILES_FOR_BREAKING: usize = 3000;
const FILES_FOR_CHANGED: usize = 300;
const FILES_FOR_CALLERS: usize = 60;
const BOUNDS: Bounds<Lead> = Bounds {
    depth: 3,
    steps: 200,
    files: |step| match step.depth {
        0 if step.state.may_break() => FILES_FOR_BREAKING,
        0 => FILES_FOR_CHANGED,
        _ => FILES_FOR_CALLERS,
    },
};
/// What a possible use counts, beside a certain one.
const POSSIBLE_WEIGHT: f32 = 0.3;
const LONGEST_LINE: usize = 200;

#[derive(Default)]
pub(super) struct Reach {
    /// Outside the change, the most urgent first.
    pub uses: Vec<UseRow>,
    /// By searched file.
    pub files: BTreeMap<FileId, Reached>,
    not_followed: Vec<String>,
}

/// Why a definition's uses are sought.
struct Lead {
    qualified: String,
    status: Status,
    /// It is a caller with a line that the change may have broken.
    is_at_risk: bool,
}

/// The project before the change.
struct Before<'a> {
    project: Project<'a>,
    /// By position in the change: the file that has its old text.
    numbers: Vec<Option<FileId>>,
    changed: HashMap<FileId, &'a FileChange>,
}

struct Follower<'a> {
    before: &'a Before<'a>,
    reader: &'a ChangeReader<'a>,
    shown: &'a (dyn Fn(&str) -> String + Sync),
    reach: Reach,
    listed: HashSet<(FileId, usize)>,
}

/// A line that uses what a step is about.
struct Site<'a> {
    occurrence: &'a Occurrence,
    outline: &'a Outline,
    /// The searched file that it is in now.
    now: FileId,
    /// Its number now, if the change left it alone.
    kept: Option<usize>,
    is_certain: bool,
    is_test: bool,
}

impl Lead {
    fn may_break(&self) -> bool {
        self.status < Status::Modified
    }
}

impl Reach {
    pub fn note(&self) -> Option<String> {
        let (first, all) =
            (self.not_followed.first()?, count(self.not_followed.len(), "definition"));
        Some(format!(
            "the uses of {all} were skipped, as too many files have the name; ask for each, as in --uses {first}"
        ))
    }
}

pub(super) fn follow(
    corpus: &Corpus,
    reader: &ChangeReader,
    files: &[FileChange],
    changes: &[DefinitionChange],
    shown: &(dyn Fn(&str) -> String + Sync),
) -> Result<Reach> {
    let _span = tracing::debug_span!("reach").entered();
    let before = Before::new(corpus, reader, files);
    let references = References::new(&before.project);
    let mut starts: Vec<Step<Lead>> =
        changes.iter().filter_map(|change| before.start(&references, files, change)).collect();
    starts.sort_by_key(|step| step.state.status);
    let mut follower = Follower {
        before: &before,
        reader,
        shown,
        reach: Reach::default(),
        listed: HashSet::default(),
    };
    references.walk(Direction::Callers, starts, &BOUNDS, |step, links| {
        let Some(links) = links else {
            follower
                .reach
                .not_followed
                .extend((step.depth == 0).then(|| step.state.qualified.clone()));
            return Vec::new();
        };
        let lead = |(caller, is_at_risk)| {
            (
                caller,
                Lead {
                    qualified: references.resolver.name(caller).to_owned(),
                    status: Status::Modified,
                    is_at_risk,
                },
            )
        };
        follower.visit(step, links).into_iter().map(lead).collect()
    });
    corpus.request.files.cancel.check()?;
    let mut reach = follower.reach;
    reach.uses.sort_by_key(|row| {
        (
            row.status >= Status::Modified,
            row.usage.kind == UseKind::Text,
            !row.usage.certain,
            row.is_test,
        )
    });
    Ok(reach)
}

impl<'a> Before<'a> {
    fn new(corpus: &'a Corpus, reader: &ChangeReader, files: &'a [FileChange]) -> Before<'a> {
        let mut before = Before {
            project: Project::new(corpus),
            numbers: vec![None; files.len()],
            changed: HashMap::default(),
        };
        for (position, file) in
            files.iter().enumerate().filter(|(_, file)| file.skip_reason.is_none())
        {
            if let Some(new) = reader
                .file(&file.path)
                .filter(|_| matches!(file.status, Status::Added | Status::Renamed))
            {
                before.project.replace(Some(new), &file.path, None);
            }
            if let Some(old) = &file.old {
                let number = before.project.replace(
                    reader.file(&old.path),
                    &old.path,
                    (!old.is_partial).then(|| old.text.as_str()),
                );
                before.numbers[position] = Some(number);
                before.changed.insert(number, file);
            }
        }
        before
    }

    /// `None` for what is new, and for a test.
    fn start(
        &self,
        references: &References,
        files: &[FileChange],
        change: &DefinitionChange,
    ) -> Option<Step<Lead>> {
        let (version, old) =
            change.before(files).filter(|(_, old)| old.is_symbol() && !old.test)?;
        let (id, lead) = (
            change.old?,
            Lead { qualified: symbol(old).into_owned(), status: change.status, is_at_risk: false },
        );
        let file = self.numbers[id.file]
            .filter(|_| Class::of(&version.path) != Class::Test || lead.may_break())?;
        let by_spelling = || Subject { name: old.name.clone(), symbols: Vec::new() };
        let subject = references
            .of_definition(file, id.definition)
            .map_or_else(by_spelling, |symbol| references.subject(symbol));
        Some(Step { subject, depth: 0, state: lead })
    }
}

impl Follower<'_> {
    /// Returns the callers to go on to, each with whether it is at risk, if no test was reached.
    fn visit(&mut self, step: &Step<Lead>, mut links: Vec<Link>) -> Vec<(Symbol, bool)> {
        let project = &self.before.project;
        links.retain(|Link { occurrence, .. }| match occurrence.kind {
            UseKind::Text => is_outdated(project, step, occurrence),
            _ => occurrence.is_use() && occurrence.form != Form::Declaration,
        });
        links.sort_by_key(|Link { occurrence, .. }| {
            (occurrence.file, occurrence.line, occurrence.verdict.certainty(), occurrence.kind)
        });
        links.dedup_by_key(|link| (link.occurrence.file, link.occurrence.line));
        let spread = links.chunk_by(|a, b| a.occurrence.file == b.occurrence.file).count();
        let (mut callers, mut is_tested) = (Vec::new(), false);
        for Link { occurrence, symbol } in &links {
            let outline = project.outline(occurrence.file);
            let Some(site) = self.site(step, occurrence, &outline) else { continue };
            if occurrence.kind != UseKind::Text {
                let is_at_risk = self.note_reached(step, &site, spread);
                is_tested |= site.is_test && site.is_certain;
                callers.extend(
                    symbol
                        .filter(|_| site.is_certain && !site.is_test)
                        .map(|caller| (caller, is_at_risk)),
                );
            }
            self.list(step, &site);
        }
        callers.sort_by_key(|&(_, is_at_risk)| !is_at_risk);
        if is_tested { Vec::new() } else { callers }
    }

    /// `None` for a definition that is only spelled alike, and in a file that is gone.
    fn site<'s>(
        &self,
        step: &Step<Lead>,
        occurrence: &'s Occurrence,
        outline: &'s Outline,
    ) -> Option<Site<'s>> {
        let (&Occurrence { file, line, .. }, Before { project, changed, .. }) =
            (occurrence, self.before);
        let is_namesake = |definition: &Definition| {
            definition.line == line && definition.name == step.subject.name
        };
        if step.subject.symbols.is_empty() && outline.around(line).any(is_namesake) {
            return None;
        }
        let change = changed.get(&file);
        Some(Site {
            now: change.map_or(Some(file), |change| {
                self.reader.file(&change.path).or(self.reader.file(project.path(file)))
            })?,
            kept: change.map_or(Some(line), |change| change.kept(line)),
            is_certain: occurrence.verdict == Verdict::Certain,
            is_test: Class::of(project.path(file)) == Class::Test
                || outline.around(line).any(|definition| definition.test),
            occurrence,
            outline,
        })
    }

    /// `spread` is the number of files with a use. Returns whether the line is at risk.
    fn note_reached(&mut self, step: &Step<Lead>, site: &Site, spread: usize) -> bool {
        let (path, change) = (
            self.before.project.path(site.occurrence.file),
            self.before.changed.get(&site.occurrence.file),
        );
        let way = Way {
            is_doubtful: !site.is_certain,
            depth: step.depth,
            name: step.state.qualified.clone(),
        };
        let reached = self.reach.files.entry(site.now).or_default();
        let weight = if site.is_certain { 1.0 } else { POSSIBLE_WEIGHT } / (spread as f32).sqrt();
        *if step.depth == 0 { &mut reached.direct } else { &mut reached.indirect } += weight;
        let remains = |test: &&Definition| {
            change.is_none_or(|change| {
                change
                    .new
                    .iter()
                    .flat_map(|new| &new.outline.definitions)
                    .any(|now| now.qualified == test.qualified)
            })
        };
        let test =
            site.outline.owner(site.occurrence.line).filter(|_| site.is_test).filter(remains);
        reached
            .tests
            .extend(test.map(|test| ReachingTest { way: way.clone(), definition: test.clone() }));
        reached.way = reached.way.take().into_iter().chain([way]).min();
        reached.is_helper = Class::of(path) == Class::Test && !holds_tests(path, site.outline);
        let is_at_risk = site.is_certain
            && (step.state.is_at_risk || (step.state.may_break() && site.kept.is_some()));
        reached.may_break |= is_at_risk;
        is_at_risk
    }

    /// Adds a row for the line, if it uses a changed definition from outside the change.
    fn list(&mut self, step: &Step<Lead>, site: &Site) {
        let (&Occurrence { file, line, kind, .. }, project) =
            (site.occurrence, &self.before.project);
        let is_wanted = step.depth == 0
            && (step.state.may_break() || !(site.is_test || kind == UseKind::Import))
            && !(site.is_test && project.corpus.request.counting.no_tests);
        let Some(kept) = site.kept.filter(|_| is_wanted) else { return };
        // A patch that is not applied has left the lines where they were.
        let is_unapplied =
            kept != line && project.corpus.whole_text(site.now).as_deref() == project.text(file);
        let now = if is_unapplied { line } else { kept };
        if !self.listed.insert((site.now, now)) {
            return;
        }
        let (text, name) = (line_of(project, site.occurrence), &step.subject.name);
        let shown = ShownLine::excerpt(
            text,
            text.find(name).map(|at| at..at + name.len()),
            LONGEST_LINE,
            LONGEST_LINE / 3,
        );
        let (file, symbol) = (
            (self.shown)(&project.corpus.tree.project_path(site.now)),
            site.outline.owner(line).map(|owner| symbol(owner).into_owned()),
        );
        self.reach.uses.push(UseRow {
            usage: Use { file, line: now + 1, symbol, certain: site.is_certain, kind },
            text: shown.text.trim().to_owned(),
            of: step.state.qualified.clone(),
            status: step.state.status,
            is_test: site.is_test,
        });
    }
}

fn line_of<'a>(project: &'a Project, occurrence: &Occurrence) -> &'a str {
    let text = project.text(occurrence.file).unwrap_or("");
    let start = text[..occurrence.range.start as usize].rfind('\n').map_or(0, |feed| feed + 1);
    text[start..].lines().next().unwrap_or("")
}

/// Whether a comment or a doc is likely to be wrong now: it has a name that is gone, or shows a call
/// of a function with a new signature. A plain word could mean anything.
fn is_outdated(project: &Project, step: &Step<Lead>, mention: &Occurrence) -> bool {
    let name = &step.subject.name;
    let is_wrong = match step.state.status {
        Status::Removed | Status::Renamed => true,
        Status::Signature => line_of(project, mention).contains(&format!("{name}(")),
        _ => false,
    };
    is_wrong && is_compound(name) && !is_changelog(project.path(mention.file))
}
