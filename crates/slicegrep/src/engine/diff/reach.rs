//! Follows changed definitions to their uses, and from there to tests.
//!
//! Names are resolved in the project as it was before the change. There a removed or renamed
//! definition still exists, and so does every line outside the change.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};

use super::runnable::holds_tests;
use crate::change::{DefinitionChange, FileChange, Status};
use crate::engine::change_reader::ChangeReader;
use crate::engine::corpus::Corpus;
use crate::engine::uses::{Project, Relations};
use crate::error::Result;
use crate::files::{Class, FileId, is_changelog};
use crate::layout::{ShownLine, symbol};
use crate::rank::related::{Reached, ReachingTest, Way};
use crate::report::{Use, UseRow};
use crate::symbols::{Resolver, Source, Symbol, UseKind, Verdict};
use crate::syntax::Definition;
use crate::syntax::outline::is_constructor;
use crate::text::{count, is_compound};

/// The files that may be resolved, in all: for a definition that may break its uses, for another
/// changed one, and for a caller on the way to a test.
const FILES: [usize; 3] = [3000, 300, 60];
const MOST_FOLLOWED: usize = 200;
const DEEPEST: usize = 3;
const LONGEST_LINE: usize = 200;

#[derive(Default)]
pub(super) struct Reach {
    /// Outside the change, the most urgent first.
    pub uses: Vec<UseRow>,
    /// By searched file.
    pub files: BTreeMap<FileId, Reached>,
    not_followed: Vec<String>,
}

/// A definition whose uses are sought.
struct Step {
    symbol: Option<Symbol>,
    name: String,
    qualified: String,
    status: Status,
    depth: usize,
    /// It is a caller with a line that the change may have broken.
    is_at_risk: bool,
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
    path: &(dyn Fn(&str) -> String + Sync),
) -> Result<Reach> {
    let _span = tracing::debug_span!("reach").entered();
    let (mut project, mut changed) = (Project::new(corpus), HashMap::default());
    let mut ids = vec![None; files.len()];
    for (number, file) in files.iter().enumerate().filter(|(_, it)| it.skip_reason.is_none()) {
        if let Some(new) = reader
            .file(&file.path)
            .filter(|_| matches!(file.status, Status::Added | Status::Renamed))
        {
            project.replace(Some(new), &file.path, None);
        }
        if let Some(old) = &file.old {
            let id = project.replace(
                reader.file(&old.path),
                &old.path,
                (!old.is_partial).then(|| old.text.as_str()),
            );
            ids[number] = Some(id);
            changed.insert(id, file);
        }
    }
    let resolver = Resolver::new(&project);
    let relations = Relations { project: &project, resolver: &resolver };
    let first_step = |change: &DefinitionChange| {
        let (version, old) = change.before(files).filter(|it| it.1.is_symbol() && !it.1.test)?;
        let file = ids[change.old?.file].filter(|_| {
            Class::of(&version.path) != Class::Test || change.status < Status::Modified
        })?;
        // A constructor is called by the name of its class.
        let named = old
            .parent
            .filter(|_| is_constructor(&old.name) && old.name != "new")
            .map_or(old, |it| &version.outline.definitions[it]);
        let symbol = resolver
            .named(file, &named.name)
            .into_iter()
            .find(|it| resolver.declaration(*it).line as usize == named.line);
        Some(Step {
            symbol,
            name: named.name.clone(),
            qualified: self::symbol(old).into_owned(),
            status: change.status,
            depth: 0,
            is_at_risk: false,
        })
    };
    let mut steps: Vec<Step> = changes.iter().filter_map(first_step).collect();
    steps.sort_by_key(|it| it.status);
    let mut seen: HashSet<Symbol> = steps.iter().filter_map(|it| it.symbol).collect();
    let (mut steps, mut reach) = (VecDeque::from(steps), Reach::default());
    let (mut resolved, mut listed, mut followed) = (HashSet::default(), HashSet::default(), 0);
    while let Some(step) = steps.pop_front() {
        corpus.request.files.cancel.check()?;
        let may_break = step.status < Status::Modified;
        let allowed = FILES[if step.depth > 0 { 2 } else { usize::from(!may_break) }];
        followed += 1;
        let has_room = followed <= MOST_FOLLOWED && (step.depth == 0 || resolved.len() < allowed);
        let holders = has_room.then(|| project.scan(&step.name));
        let fits = |all: &Vec<FileId>| {
            resolved.len() + all.iter().filter(|it| !resolved.contains(*it)).count() <= allowed
        };
        let Some(holders) = holders.filter(fits) else {
            reach.not_followed.extend((step.depth == 0).then_some(step.qualified));
            continue;
        };
        resolved.extend(holders);
        let mut lines = relations.uses(&step.name, step.symbol);
        lines.retain(|&(file, line), &mut (verdict, kind)| {
            verdict != Verdict::Other
                && (kind != UseKind::Text || is_outdated(&project, &step, file, line))
        });
        let spread = lines.keys().map(|it| it.0).collect::<HashSet<_>>().len() as f32;
        let (mut callers, mut is_tested) = (Vec::new(), false);
        for (&(file, line), &(verdict, kind)) in &lines {
            let (outline, certain) = (project.outline(file), verdict == Verdict::Certain);
            if step.symbol.is_none()
                && outline.around(line).any(|it| it.line == line && it.name == step.name)
            {
                continue;
            }
            let class = Class::of(&project.paths()[file]);
            let is_test = class == Class::Test || outline.around(line).any(|it| it.test);
            let now = changed.get(&file).map_or(Some(file), |it| {
                reader.file(&it.path).or(reader.file(&project.paths()[file]))
            });
            let Some(now) = now else { continue };
            if kind != UseKind::Text {
                let way =
                    Way { is_doubtful: !certain, depth: step.depth, name: step.qualified.clone() };
                let reached = reach.files.entry(now).or_default();
                let weight = if certain { 1.0 } else { 0.3 } / spread.sqrt();
                *if step.depth == 0 { &mut reached.direct } else { &mut reached.indirect } +=
                    weight;
                let remains = |test: &&Definition| {
                    changed.get(&file).is_none_or(|change| {
                        let mut all = change.new.iter().flat_map(|it| &it.outline.definitions);
                        all.any(|it| it.qualified == test.qualified)
                    })
                };
                let test = outline.owner(line).filter(|_| is_test).filter(remains);
                reached.tests.extend(
                    test.map(|it| ReachingTest { way: way.clone(), definition: it.clone() }),
                );
                reached.way = Some(reached.way.take().map_or(way.clone(), |it| it.min(way)));
                is_tested |= is_test && certain;
                let is_left_alone = changed.get(&file).is_none_or(|it| it.kept(line).is_some());
                let is_at_risk = certain && (step.is_at_risk || (may_break && is_left_alone));
                reached.may_break |= is_at_risk;
                reached.is_helper =
                    class == Class::Test && !holds_tests(&project.paths()[file], &outline);
                let caller = (certain && !is_test).then(|| relations.caller_at(file, line));
                callers.extend(caller.flatten().map(|it| (it, is_at_risk)));
            }
            let is_listed = step.depth == 0
                && (may_break || !(is_test || kind == UseKind::Import))
                && !(is_test && corpus.request.counting.no_tests);
            // A patch that is not applied has left the lines where they were.
            let is_unapplied = || corpus.whole_text(now).as_deref() == project.text(file);
            let place = changed.get(&file).map_or(Some(line), |it| {
                it.kept(line).map(|new| if is_unapplied() { line } else { new })
            });
            if let Some(place) = place.filter(|&it| is_listed && listed.insert((now, it))) {
                let text = project.text(file).and_then(|it| it.lines().nth(line)).unwrap_or("");
                let found = text.find(&step.name).map(|at| at..at + step.name.len());
                let symbol = outline.owner(line).map(|it| symbol(it).into_owned());
                reach.uses.push(UseRow {
                    usage: Use {
                        file: path(&corpus.tree.project_path(now)),
                        line: place + 1,
                        symbol,
                        certain,
                        kind,
                    },
                    text: ShownLine::excerpt(text, found, LONGEST_LINE, LONGEST_LINE / 3)
                        .text
                        .trim()
                        .to_owned(),
                    of: step.qualified.clone(),
                    status: step.status,
                    is_test,
                });
            }
        }
        callers.sort_by_key(|it| !it.1);
        for (caller, is_at_risk) in callers
            .into_iter()
            .filter(|it| !is_tested && step.depth + 1 < DEEPEST && seen.insert(it.0))
        {
            let name = resolver.name(caller).to_owned();
            steps.push_back(Step {
                symbol: Some(caller),
                qualified: name.clone(),
                name,
                status: Status::Modified,
                depth: step.depth + 1,
                is_at_risk,
            });
        }
    }
    reach.uses.sort_by_key(|it| {
        (
            it.status >= Status::Modified,
            it.usage.kind == UseKind::Text,
            !it.usage.certain,
            it.is_test,
        )
    });
    Ok(reach)
}

/// Whether a comment or a doc is likely to be wrong now: it has a name that is gone, or shows a call
/// of a function with a new signature. A plain word could mean anything.
fn is_outdated(project: &Project, step: &Step, file: FileId, line: usize) -> bool {
    let shows_a_call = || {
        let text = project.text(file).and_then(|it| it.lines().nth(line));
        text.is_some_and(|it| it.contains(&format!("{}(", step.name)))
    };
    is_compound(&step.name)
        && !is_changelog(&project.paths()[file])
        && match step.status {
            Status::Removed | Status::Renamed => true,
            Status::Signature => shows_a_call(),
            _ => false,
        }
}
