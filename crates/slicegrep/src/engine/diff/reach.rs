//! Follows changed definitions to their uses, and from there to tests.
//!
//! Names are resolved in the project as it was before the change. There a removed or renamed
//! definition still exists, and so does every line outside the change.

use std::collections::BTreeMap;

use super::runnable::{holds_tests, is_runnable};
use super::versions::{Line, Versions};
use crate::change::{DefinitionChange, FileChange, Status};
use crate::engine::change_reader::ChangeReader;
use crate::files::{Class, FileId, is_changelog};
use crate::languages::Language;
use crate::layout::symbol;
use crate::rank::related::{Reached, ReachingTest, Way};
use crate::symbols::layout::folder;
use crate::symbols::rules::Packages;
use crate::symbols::{
    Bounds, Direction, Form, Link, Occurrence, References, Source, Step, Subject, Symbol,
};
use crate::syntax::facts::UseKind;
use crate::syntax::{Definition, Kind, Outline};
use crate::text::{count, is_among, is_compound};

/// The files that may have been resolved, in all, when the walk takes up a definition that may
/// break its uses, another changed one, or a caller on the way to a test.
const FILES_FOR_BREAKING: usize = 3000;
const FILES_FOR_CHANGED: usize = 300;
const FILES_FOR_CALLERS: usize = 60;
const MOST_CALLERS_BETWEEN: usize = 2;
const BOUNDS: Bounds<Lead> = Bounds {
    depth: 6,
    steps: 200,
    files: |step| match step.state.distance {
        0 if step.state.may_break() => FILES_FOR_BREAKING,
        0 => FILES_FOR_CHANGED,
        _ => FILES_FOR_CALLERS,
    },
};
/// What a possible use counts, beside a certain one.
const POSSIBLE_WEIGHT: f32 = 0.3;

#[derive(Default)]
pub(super) struct Reach {
    pub uses: Vec<KeptUse>,
    /// By searched file.
    pub files: BTreeMap<FileId, Reached>,
    not_followed: Vec<String>,
}

/// A line that the change left alone, and that uses a changed definition.
pub(super) struct KeptUse {
    /// Before the change.
    pub occurrence: Occurrence,
    pub now: Line,
    pub of: Lead,
}

/// Why a definition's uses are sought.
#[derive(Clone)]
pub(super) struct Lead {
    pub qualified: String,
    pub status: Status,
    pub only_gains_parameters: bool,
    /// The calls between it and the change. An alias is none.
    distance: usize,
    /// It is a caller with a line that the change may have broken.
    is_at_risk: bool,
    /// Where only its spelling is known: the family of its language.
    family: Option<&'static str>,
}

struct Follower<'a, 'v, 'r> {
    versions: &'a Versions<'v>,
    references: &'a References<'r>,
    reader: &'a ChangeReader<'a>,
    reach: Reach,
}

/// A line that uses what a step is about.
struct Site<'a> {
    occurrence: &'a Occurrence,
    outline: &'a Outline,
    /// The searched file that it is in now.
    now: FileId,
    kept: Option<Line>,
    is_certain: bool,
    is_test: bool,
}

impl Lead {
    fn new(qualified: String, status: Status) -> Lead {
        Lead {
            qualified,
            status,
            only_gains_parameters: false,
            distance: 0,
            is_at_risk: false,
            family: None,
        }
    }

    pub fn may_break(&self) -> bool {
        self.status.may_break_uses()
    }
}

impl Reach {
    pub fn note(&self) -> Option<String> {
        let (first, all) =
            (self.not_followed.first()?, count(self.not_followed.len(), "definition"));
        Some(format!(
            "the uses of {all} were not sought, as that is too much work; ask for each, as in --uses {first}"
        ))
    }
}

/// `references` are those of the project before the change.
pub(super) fn follow(
    versions: &Versions,
    references: &References,
    reader: &ChangeReader,
    changes: &[DefinitionChange],
) -> Reach {
    let _span = tracing::debug_span!("reach").entered();
    let mut follower = Follower { versions, references, reader, reach: Reach::default() };
    let mut starts: Vec<Step<Lead>> =
        changes.iter().filter_map(|change| follower.start(change)).collect();
    starts
        .extend((0..versions.files.len()).flat_map(|position| follower.moved_with_file(position)));
    starts.sort_by_key(|step| step.state.status);
    references.walk(Direction::Callers, starts, &BOUNDS, |step, links| {
        let is_lost = links.is_none() && step.state.distance == 0;
        follower.reach.not_followed.extend(is_lost.then(|| step.state.qualified.clone()));
        links.map_or_else(Vec::new, |links| follower.visit(step, links))
    });
    follower.reach
}

impl Follower<'_, '_, '_> {
    /// `None` for what is new, and for a test.
    fn start(&self, change: &DefinitionChange) -> Option<Step<Lead>> {
        let (version, old) = change.before(self.versions.files).filter(|(version, old)| {
            old.is_symbol() && !(old.test && is_runnable(&version.path, old))
        })?;
        let mut lead = Lead::new(symbol(old).into_owned(), change.status);
        lead.only_gains_parameters =
            change.status == Status::Signature && change.only_gains_parameters(self.versions.files);
        let is_helper = old.kind == Kind::Function && !is_runnable(&version.path, old);
        if (old.test || Class::of(&version.path) == Class::Test) && !lead.may_break() && !is_helper
        {
            return None;
        }
        let id = change.old?;
        let subject = match self
            .references
            .of_definition(self.versions.before.numbers[id.file]?, id.definition)
        {
            Some(symbol) => self.references.subject(symbol),
            None => {
                lead.family = Some(Language::of(&version.path, version.text.as_str()).family());
                Subject { name: old.name.clone(), symbols: Vec::new() }
            }
        };
        Some(Step { subject, depth: 0, state: lead })
    }

    /// Where files share a package, what a file defines moves with it to another folder.
    fn moved_with_file(&self, position: usize) -> Vec<Step<Lead>> {
        let (FileChange { path, old, .. }, file) =
            (&self.versions.files[position], self.versions.before.numbers[position]);
        let has_packages =
            Language::of_path(path).rules.is_some_and(|rules| rules.packages != Packages::None);
        let is_moved = old.as_ref().is_some_and(|old| folder(&old.path) != folder(path));
        let Some((old, file)) = old
            .as_ref()
            .zip(file)
            .filter(|_| is_moved && has_packages && Class::of(path) != Class::Test)
        else {
            return Vec::new();
        };
        let step = |(at, definition): (usize, &Definition)| {
            let own = self.references.of_definition(file, at).filter(|&own| {
                !self.references.resolver.is_member(own) && !self.references.resolver.is_local(own)
            })?;
            let state = Lead::new(symbol(definition).into_owned(), Status::Moved);
            (definition.kind != Kind::Module).then(|| Step {
                subject: self.references.subject(own),
                depth: 0,
                state,
            })
        };
        old.outline.definitions.iter().enumerate().filter_map(step).collect()
    }

    /// Returns the aliases and helpers to go on to, and the callers if no test was reached.
    fn visit(&mut self, step: &Step<Lead>, links: Vec<Link>) -> Vec<(Symbol, Lead)> {
        let links = self.one_for_each_line(step, [links, self.overridden(step)].concat());
        let spread = links.chunk_by(|a, b| a.occurrence.file == b.occurrence.file).count();
        let (mut onward, mut callers, mut is_tested) = (Vec::new(), Vec::new(), false);
        for Link { occurrence, symbol } in &links {
            let outline = self.versions.before.project.outline(occurrence.file);
            let Some(site) = self.site(step, occurrence, &outline) else { continue };
            let kept = site.kept.filter(|_| step.state.distance == 0);
            self.reach.uses.extend(kept.map(|now| KeptUse {
                occurrence: occurrence.clone(),
                now,
                of: step.state.clone(),
            }));
            if occurrence.kind == UseKind::Text {
                continue;
            }
            let is_at_risk = self.note_reached(step, &site, spread);
            let Some(caller) = symbol.filter(|_| site.is_certain) else {
                is_tested |= site.is_test && site.is_certain;
                continue;
            };
            let name = self.references.resolver.name(caller).to_owned();
            let lead = Lead {
                distance: step.state.distance + 1,
                is_at_risk,
                ..Lead::new(name, Status::Modified)
            };
            if self.references.constant_of(occurrence).is_some() {
                let status = if step.state.status == Status::Signature {
                    Status::Signature
                } else {
                    Status::Modified
                };
                onward.push((caller, Lead { status, ..step.state.clone() }));
            } else if self.references.resolver.declaration(caller).is_fixture {
                onward.push((caller, lead));
            } else if site.is_test {
                is_tested = true;
            } else if lead.distance <= MOST_CALLERS_BETWEEN {
                callers.push((caller, lead));
            }
        }
        callers.sort_by_key(|(_, lead)| !lead.is_at_risk);
        onward.extend(callers.into_iter().filter(|_| !is_tested));
        onward
    }

    /// What a redeclared member overrides or implements, which must still agree with it.
    fn overridden(&self, step: &Step<Lead>) -> Vec<Link> {
        let resolver = &self.references.resolver;
        let is_redeclared =
            step.depth == 0 && matches!(step.state.status, Status::Signature | Status::Renamed);
        let Some(&own) =
            step.subject.symbols.first().filter(|&&own| is_redeclared && resolver.is_member(own))
        else {
            return Vec::new();
        };
        // A base is listed, but is no caller to go on from.
        self.references
            .overridden(own)
            .into_iter()
            .map(|link| Link { symbol: None, ..link })
            .collect()
    }

    /// The surest use on each line, or else a mention that is out of date.
    fn one_for_each_line(&self, step: &Step<Lead>, mut links: Vec<Link>) -> Vec<Link> {
        let project = &self.versions.before.project;
        links.retain(|Link { occurrence, .. }| match occurrence.kind {
            UseKind::Text => is_outdated(project, step, occurrence),
            _ => {
                let can_refer = |family| is_among(family, project.families(occurrence.file));
                occurrence.is_use()
                    && occurrence.form != Form::Declaration
                    && step.state.family.is_none_or(can_refer)
            }
        });
        links.sort_by_key(|Link { occurrence, .. }| {
            (occurrence.file, occurrence.line, occurrence.verdict.certainty(), occurrence.kind)
        });
        links.dedup_by_key(|link| (link.occurrence.file, link.occurrence.line));
        links
    }

    /// `None` for a definition that is only spelled alike, and in a file that is gone.
    fn site<'s>(
        &self,
        step: &Step<Lead>,
        occurrence: &'s Occurrence,
        outline: &'s Outline,
    ) -> Option<Site<'s>> {
        let (&Occurrence { file, line, .. }, project) = (occurrence, &self.versions.before.project);
        let is_namesake = |definition: &Definition| {
            definition.line == line && definition.name == step.subject.name
        };
        if step.subject.symbols.is_empty() && outline.around(line).any(is_namesake) {
            return None;
        }
        Some(Site {
            now: self.versions.change_of(file).map_or(Some(file), |change| {
                self.reader.file(&change.path).or(self.reader.file(project.path(file)))
            })?,
            kept: self.versions.kept(file, line),
            is_certain: self.references.surely_reaches(occurrence, &step.subject),
            is_test: project.is_test_at(file, line),
            occurrence,
            outline,
        })
    }

    /// `spread` is the number of files with a use. Returns whether the line is at risk.
    fn note_reached(&mut self, step: &Step<Lead>, site: &Site, spread: usize) -> bool {
        let (path, change) = (
            self.versions.before.project.path(site.occurrence.file),
            self.versions.change_of(site.occurrence.file),
        );
        let way = Way {
            is_doubtful: !site.is_certain,
            depth: step.state.distance,
            name: step.state.qualified.clone(),
        };
        let reached = self.reach.files.entry(site.now).or_default();
        let weight = if site.is_certain { 1.0 } else { POSSIBLE_WEIGHT } / (spread as f32).sqrt();
        *if step.state.distance == 0 { &mut reached.direct } else { &mut reached.indirect } +=
            weight;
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
}

fn line_of<'a>(project: &'a impl Source, occurrence: &Occurrence) -> &'a str {
    let text = project.text(occurrence.file).unwrap_or("");
    let start = text[..occurrence.range.start as usize].rfind('\n').map_or(0, |feed| feed + 1);
    text[start..].lines().next().unwrap_or("")
}

/// Whether a comment or a doc is likely to be wrong now: it has a name that is gone, or shows a call
/// of a function with a new signature. A plain word could mean anything.
fn is_outdated(project: &impl Source, step: &Step<Lead>, mention: &Occurrence) -> bool {
    let name = &step.subject.name;
    let is_wrong = match step.state.status {
        Status::Removed | Status::Renamed => true,
        Status::Signature => line_of(project, mention).contains(&format!("{name}(")),
        _ => false,
    };
    is_wrong && is_compound(name) && !is_changelog(project.path(mention.file))
}
