//! The tests of a change, named as their runner takes them.

use foldhash::HashMap;

use super::reach::Reach;
use super::runnable::{holds_tests, is_runnable};
use crate::change::{DefinitionChange, FileChange};
use crate::engine::corpus::Corpus;
use crate::files::Class;
use crate::languages::{Language, is_code};
use crate::rank::related::{Reached, RelatedFile};
use crate::report::{Test, TestRow};
use crate::syntax::Definition;

/// A file with more such tests is better run whole.
const MOST_NAMED: usize = 6;

/// The tests that the change itself touches, and then the `likely` files.
pub(super) fn rows(
    corpus: &Corpus,
    files: &[FileChange],
    changes: &[DefinitionChange],
    reach: &Reach,
    likely: Vec<RelatedFile>,
    path: &dyn Fn(&str) -> String,
) -> Vec<TestRow> {
    let mut rows = Vec::new();
    let by_path: HashMap<String, &Reached> = reach
        .files
        .iter()
        .map(|(&file, reached)| (corpus.tree.project_path(file), reached))
        .collect();
    let reaching = |project_path: &str| {
        let mut tests: Vec<_> =
            by_path.get(project_path).into_iter().flat_map(|reached| &reached.tests).collect();
        tests.sort_by_key(|test| (&test.way, test.definition.line));
        tests.into_iter().map(|test| &test.definition)
    };
    for (number, file) in
        files.iter().enumerate().filter(|(_, file)| file.new.is_some() && is_code(&file.path))
    {
        let own = changes
            .iter()
            .filter(|change| change.file == number)
            .filter_map(|change| Some(change.after(files)?.1));
        let is_test_file = Class::of(&file.path) == Class::Test;
        let own: Vec<&Definition> =
            own.filter(|definition| is_test_file || definition.test).collect();
        let reason = if is_test_file || !own.is_empty() { "changed" } else { "inline tests" };
        let tests: Vec<&Definition> = own.into_iter().chain(reaching(&file.path)).collect();
        let is_helper = file.new.as_ref().is_some_and(|new| !holds_tests(&new.path, &new.outline));
        if (is_test_file || !tests.is_empty()) && !is_helper {
            rows.push(row(path(&file.path), tests, reason.into()));
        }
    }
    for RelatedFile { file, reason, .. } in likely {
        let project_path = corpus.tree.project_path(file);
        rows.push(row(path(&project_path), reaching(&project_path).collect(), reason));
    }
    rows
}

fn row(file: String, definitions: Vec<&Definition>, reason: String) -> TestRow {
    let mut tests: Vec<Test> = Vec::new();
    for definition in definitions.iter().filter(|definition| is_runnable(&file, definition)) {
        let (name, symbol) = (
            Some((Language::of_path(&file).test_name)(&file, definition)),
            Some(definition.qualified.clone()),
        );
        let test = Test { file: file.clone(), symbol, name };
        if !tests.contains(&test) && tests.len() <= MOST_NAMED {
            tests.push(test);
        }
    }
    if tests.is_empty() || tests.len() > MOST_NAMED {
        tests = vec![Test { file, symbol: None, name: None }];
    }
    TestRow { tests, reason }
}
