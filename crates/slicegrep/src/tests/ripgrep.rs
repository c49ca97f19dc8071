//! Generated patterns match the lines that ripgrep's own searcher does.

use std::collections::BTreeSet;

use fastrand::Rng;
use grep_regex::RegexMatcherBuilder;
use grep_searcher::{SearcherBuilder, sinks};

use super::project::Project;

const WORDS: &[&str] = &[
    "load", "Load", "load_all", "größe", "GRÖSSE", "item", "(", ")", " ", " ", "  ", "=", "42", ".",
];
const PIECES: &[&str] = &[
    "load", "Lo", "öß", "item", r"\w+", r"\s*", r"\b", ".", "^", "$", r"\(", "[a-l]", "(a|4)",
    "_?", " ",
];

fn some(rng: &mut Rng, from: &[&str], most: usize) -> String {
    (0..rng.usize(1..most)).map(|_| *rng.choice(from).unwrap()).collect()
}

#[test]
fn the_matching_lines_are_ripgrep_s() {
    let (mut rng, project, mut compared) = (Rng::with_seed(11), Project::new(""), 0);
    let names: Vec<String> = (0..6).map(|n| format!("{n}.txt")).collect();
    for name in &names {
        let lines = (0..12).map(|line| format!("{name}{line} {}\n", some(&mut rng, WORDS, 7)));
        project.write(name, lines.collect::<String>());
    }
    for _ in 0..120 {
        // The group keeps a pattern that is absent from being read as a question.
        let pattern = format!("(?:{}|{})", some(&mut rng, PIECES, 5), some(&mut rng, PIECES, 6));
        let (case_sensitive, whole_word) = (rng.bool(), rng.u8(..4) == 0);
        let matcher = RegexMatcherBuilder::new()
            .case_insensitive(!case_sensitive)
            .word(whole_word)
            .multi_line(true)
            .line_terminator(Some(b'\n'))
            .build(&pattern)
            .unwrap();
        let mut theirs = BTreeSet::new();
        for name in &names {
            let sink = sinks::UTF8(|line, _| Ok(theirs.insert((name.clone(), line as usize))));
            SearcherBuilder::new()
                .build()
                .search_path(&matcher, project.root().join(name), sink)
                .unwrap();
        }
        let report = project.search_with(".", &pattern, |options| {
            (options.case_sensitive, options.whole_word) = (case_sensitive, whole_word);
            (options.before, options.after, options.dedupe) = (Some(0), Some(0), false);
        });
        let ours = report.chunks.iter().flat_map(|chunk| {
            (chunk.line_start..=chunk.line_end).map(|line| (chunk.file.clone(), line))
        });
        assert_eq!(ours.collect::<BTreeSet<_>>(), theirs, "{pattern}");
        compared += theirs.len();
    }
    assert!(compared > 1000, "{compared}");
}
