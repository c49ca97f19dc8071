//! What holds for any files, pattern and budget.

use std::collections::BTreeSet;

use crate::{Boundary, Report};
use fastrand::Rng;
use regex::Regex;

use super::project::Project;

const WORDS: &[&str] =
    &["load", "Load", "cache", "load_cache", "retry", "größe", "K", "值", "x1", "item", "items"];
const OPERATORS: &[&str] =
    &[r"\b", r"\w+", r"\s*", ".", "[a-k]", "^", "$", r"\(", "(?:e|s)?", r"\d", "[^a]", r"\W"];

pub fn random_text(rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(0..50) {
        let [a, b] = [(); 2].map(|()| *rng.choice(WORDS).unwrap());
        text += &match rng.usize(..8) {
            0 => format!("def {a}_{}({b}):", rng.u8(..4)),
            1 => format!("class {a}:"),
            2 => format!("    # {a} the {b}"),
            3 => String::new(),
            _ => format!("    {a} = {b}({})", rng.u16(..)),
        };
        text += if rng.u8(..9) == 0 { "\r\n" } else { "\n" };
    }
    text + if rng.bool() { "retry" } else { "" }
}

pub fn random_pattern(rng: &mut Rng) -> String {
    let mut alternative = || -> String {
        let mut parts = vec![*rng.choice(WORDS).unwrap()];
        for _ in 0..rng.usize(..3) {
            parts.insert(rng.usize(..=parts.len()), rng.choice(OPERATORS).unwrap());
        }
        parts.concat()
    };
    let alternatives = [alternative(), alternative(), alternative()];
    alternatives[..rng.usize(1..=3)].join("|")
}

struct Case {
    project: Project,
    files: Vec<(String, String)>,
    rng: Rng,
}

fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|seed| {
        let (mut rng, project) = (Rng::with_seed(seed), Project::new(""));
        let files = ["a.py", "b/c.txt", "tests/d.py", "e.md"]
            .map(|path| (path.to_owned(), random_text(&mut rng)))
            .to_vec();
        files.iter().for_each(|(path, text)| project.write(path, text));
        Case { project, files, rng }
    })
}

impl Case {
    /// The plain reference: each line tried by itself.
    fn matching(&self, pattern: &str) -> BTreeSet<(&str, usize)> {
        let regex = Regex::new(&format!("(?i){pattern}")).unwrap();
        let numbered = self
            .files
            .iter()
            .flat_map(|(path, text)| text.lines().zip(1..).map(move |(line, n)| (path, line, n)));
        numbered
            .filter(|(_, line, _)| regex.is_match(line))
            .map(|(path, _, n)| (path.as_str(), n))
            .collect()
    }

    fn any_report(&mut self) -> Report {
        let question = [(); 4].map(|()| *self.rng.choice(WORDS).unwrap()).join(" ");
        let pattern = if self.rng.u8(..4) == 0 { question } else { random_pattern(&mut self.rng) };
        self.project.search_with(".", &pattern, |options| {
            options.budget = *self.rng.choice(&[0, 90, 130, 200, 350, 800]).unwrap();
            options.boundary = self
                .rng
                .choice([Boundary::Auto, Boundary::Auto, Boundary::Function, Boundary::None])
                .unwrap();
            options.before = (self.rng.u8(..5) == 0).then(|| self.rng.usize(..4));
            options.line_numbers = self.rng.bool();
        })
    }
}

#[test]
fn matching_lines_agree_with_a_line_by_line_reference() {
    for mut case in cases(25) {
        for _ in 0..6 {
            let pattern = random_pattern(&mut case.rng);
            let report = case
                .project
                .search_with(".", &pattern, |o| (o.before, o.after) = (Some(0), Some(0)));
            let mut found = BTreeSet::new();
            for chunk in report.chunks.iter().filter(|chunk| chunk.exact) {
                found.extend((chunk.line_start..=chunk.line_end).map(|n| (chunk.file.as_str(), n)));
                found.extend(chunk.copies.iter().flat_map(|copy| {
                    (copy.line_start..=copy.line_end).map(|n| (copy.file.as_str(), n))
                }));
            }
            let expected = case.matching(&pattern);
            assert_eq!(
                (report.total_matches, report.matched),
                (expected.len(), !expected.is_empty()),
                "{pattern}"
            );
            assert_eq!(found, expected, "{pattern}");
        }
    }
}

#[test]
fn every_chunk_is_the_file_s_own_lines_and_no_line_repeats() {
    for mut case in cases(25) {
        for _ in 0..6 {
            let (report, mut seen) = (case.any_report(), BTreeSet::new());
            for chunk in &report.chunks {
                let text = &case.files.iter().find(|(path, _)| *path == chunk.file).unwrap().1;
                assert_eq!(
                    chunk.code,
                    text.lines().collect::<Vec<_>>()[chunk.line_start - 1..chunk.line_end]
                        .join("\n")
                );
                assert!(
                    (chunk.line_start..=chunk.line_end).all(|n| seen.insert((&chunk.file, n))),
                    "{:?}",
                    report.query
                );
            }
        }
    }
}

#[test]
fn no_report_exceeds_its_budget() {
    for mut case in cases(25) {
        for _ in 0..8 {
            let report = case.any_report();
            let text = report.render();
            if report.budget > 0 {
                assert!(
                    report.total_tokens <= report.budget
                        && text.chars().count() * 2 <= report.budget * 9,
                    "{text}"
                );
                assert!(
                    bpe_openai::o200k_base().count(&text) * 100 <= report.budget * 105,
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn not_found_is_said_of_exactly_what_is_absent() {
    for mut case in cases(25) {
        for budget in [0, 60, 300] {
            let report = case.project.search(&random_pattern(&mut case.rng), budget);
            for alternative in &report.query {
                let said = report
                    .negative_evidence
                    .contains(&format!("Pattern '{alternative}' not found in ."));
                assert_eq!(said, case.matching(alternative).is_empty(), "{alternative}");
            }
        }
    }
}
