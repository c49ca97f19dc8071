//! Named places under `auto`: whole, folded or by their block; and the keys of settings.

use super::project::{Project, code};
use crate::{Report, View};

fn read(project: &Project, places: &[&str]) -> Report {
    project.search_with(places[0], "", |options| {
        (options.auto_budget, options.paths) = (true, places[1..].iter().map(Into::into).collect());
    })
}

fn lines(report: &Report) -> Vec<(usize, usize)> {
    report.chunks.iter().map(|chunk| (chunk.line_start, chunk.line_end)).collect()
}

/// Each takes 50 lines, with the blank one after it.
fn long_functions(count: usize) -> Project {
    let body: String = (0..48)
        .map(|shelf| format!("    total = measure(pot, shelf={shelf}, tolerance=0.5)\n"))
        .collect();
    Project::new(&format!(
        "--- a.py\n{}",
        (0..count).map(|number| format!("def throw_{number}(pot):\n{body}\n")).collect::<String>()
    ))
}

#[test]
fn named_places_are_whole_beyond_the_usual_cap() {
    let project = long_functions(8);
    let report = read(&project, &["a.py:1-149", "a.py#throw_4", "a.py#throw_6"]);
    assert_eq!(lines(&report), [(1, 149), (201, 249), (301, 349)]);
    assert!((2001..=report.budget).contains(&report.total_tokens));
    assert_eq!(read(&project, &["a.py#throw_4"]).budget, 2000);
}

#[test]
fn a_long_range_is_folded_and_each_fold_names_its_lines() {
    let project = long_functions(40);
    let report = read(&project, &["a.py:1-1899", "a.py#throw_39"]);
    let text = report.render();
    assert!(text.contains("## a.py:1-1899 folded\ndef throw_0(pot):\n    total"), "{text}");
    assert!(text.contains("def throw_30(pot):\n… lines 1502-1550\ndef throw_31"), "{text}");
    assert!(lines(&report).contains(&(1951, 1999)) && text.len() < 12_000, "{text}");
    let mut all = lines(&report);
    all.extend(report.omitted.iter().map(|fold| (fold.line_start, fold.line_end)));
    assert_eq!(all.iter().map(|(first, last)| last + 1 - first).sum::<usize>(), 1899 + 49);
}

#[test]
fn a_client_with_short_replies_gets_folds_sooner() {
    let report = long_functions(8).search_with("a.py:1-399", "", |options| {
        (options.auto_budget, options.has_short_replies) = (true, true)
    });
    assert!(report.render().contains("throw_7") && report.render().chars().count() <= 8000);
}

#[test]
fn a_file_is_found_by_the_end_of_its_path() {
    let project = Project::new(
        "--- src/studio/kiln.py\ndef fire(): ...\n--- src/shed/kiln.py\ndef cool(): ...\n--- src/old_shed/kiln.py\n1",
    );
    assert_eq!(read(&project, &["shed/kiln.py#cool"]).chunks[0].file, "src/shed/kiln.py");
    let error = project.error("kiln.py:1", "", |_| {});
    assert!(
        error.contains("3 paths end in 'kiln.py'") && error.contains("src/studio/kiln.py"),
        "{error}"
    );
    let uses = project.search_with(".", "studio/kiln.py#fire", |options| options.view = View::Uses);
    assert!(uses.render().contains("uses of fire (src/studio/kiln.py:1)"));
}

#[test]
fn a_line_of_a_long_definition_gives_its_block() {
    let entry = |number| {
        format!(
            "    Glaze(\n{}        cone={number},\n    ),\n",
            "        colour='a shade of blue',\n".repeat(17)
        )
    };
    let project =
        Project::new(&format!("--- a.py\nGLAZES = (\n{})", (0..60).map(entry).collect::<String>()));
    assert_eq!(lines(&read(&project, &["a.py:210"])), [(202, 221)]);
}

#[test]
fn an_outline_has_the_blocks_of_a_very_long_function() {
    let steps = "\t\tstep()\n".repeat(100);
    let project = Project::new(&format!(
        "--- a.go\npackage a\nfunc fire() {{\n\tif raku {{\n{steps}\t}} else {{\n{steps}\t}}\n}}"
    ));
    let text = project.search_with("a.go", "", |options| options.view = View::Outline).render();
    assert!(text.ends_with("  3-103 if raku {\n  104-205 } else {\n"), "{text}");
}

#[test]
fn the_keys_of_settings_are_read_with_their_values() {
    let files = [
        (
            "a.yml",
            "name: é\njobs:\n  build:\n    run: |\n      make\n  # Style.\n  'lint':\n  - {a: 1}\n  - b\n\nempty:\nlast: [\n  1\n  ]\n",
        ),
        (
            "a.toml",
            "top.name = 'é'\n[jobs.build]\nrun = [\n  1,\n]\n\n# Style.\n[jobs.lint]\nbuild = 1\n",
        ),
        (
            "a.json",
            "{\n \"é\": 1, // one\n \"jobs\": {\n  \"build\": [\n   1],\n  \"lint\": null\n }\n}\n",
        ),
    ];
    for ending in ["\n", "\r\n"] {
        let project = Project::new("--- b.py\n1");
        files.iter().for_each(|(path, text)| {
            project.write(path, format!("\u{feff}{}", text.replace('\n', ending)))
        });
        for (place, span) in [
            ("a.yml#jobs", (2, 9)),
            ("a.yml#jobs.build", (3, 5)),
            ("a.yml#lint", (6, 9)),
            ("a.yml#empty", (11, 11)),
            ("a.yml#last", (12, 14)),
            ("a.toml#top.name", (1, 1)),
            ("a.toml#jobs.build", (2, 5)),
            ("a.toml#build.run", (3, 5)),
            ("a.toml#lint", (7, 9)),
            ("a.json#jobs", (3, 7)),
            ("a.json#jobs.build", (4, 5)),
            ("a.json#lint", (6, 6)),
        ] {
            assert_eq!(lines(&read(&project, &[place])), [span], "{place}");
        }
    }
}

#[test]
fn settings_that_are_broken_or_deep_have_no_keys_and_end_no_search() {
    let project = Project::new("--- broken.yml\na: 1\nb: {{ x }} y: [");
    for (path, opening) in [("a.yml", "a: "), ("a.toml", "a = "), ("a.json", "")] {
        project.write(path, format!("{opening}{}\n", "[".repeat(100_000)));
    }
    for path in ["broken.yml", "a.yml", "a.toml", "a.json"] {
        assert!(
            project
                .search_with(path, "", |options| options.view = View::Outline)
                .outline
                .is_empty(),
            "{path}"
        );
    }
}

#[test]
fn a_key_is_no_definition_of_a_name() {
    let project = Project::new("--- a.yml\nfire:\n  hot: true\n--- z.py\ndef fire(): ...");
    assert_eq!(project.search("fire", 500).chunks[0].file, "z.py");
    let uses = project.search_with(".", "fire", |options| options.view = View::Uses).uses;
    assert!(uses.iter().all(|row| row.kind == crate::UseKind::Text));
}

#[test]
fn other_spellings_of_a_query_are_found() {
    let project = Project::new(
        "--- a.m\n@implementation Wheel\n- (void)spinAt:(int)speed forTurns:(int)turns {\n}\n@end
--- a.py\nsame = left.equals(right)\ndef close(door):\n    'The command that will close a kiln.'
--- a.js\nexport default (pot) => {\n  return pot;\n};
--- tests/test_a.py\n# kiln close command",
    );
    assert!(code(&project.search("spinAt:forTurns:", 500)).contains("(void)spinAt"));
    assert!(project.search(r"\.equals(", 500).matched);
    assert_eq!(lines(&read(&project, &["a.js#default"])), [(1, 3)]);
    assert!(
        code(&project.search_with(".", "kiln close command", |options| options.no_tests = true))
            .contains("def close")
    );
}

#[test]
fn only_the_longest_range_is_folded_if_that_is_enough() {
    let report = read(&long_functions(14), &["a.py:1-149", "a.py:201-449", "a.py:501-649"]);
    assert!(lines(&report).contains(&(1, 149)) && lines(&report).contains(&(501, 649)));
    assert!(report.render().contains("a.py:201-449 folded"));
}

#[test]
fn a_range_that_is_too_large_to_hold_says_where_the_reading_ended() {
    let project = Project::new("--- a.py\n1");
    project.write("big.txt", format!("{}\n", "glaze ".repeat(100)).repeat(9000));
    let report = read(&project, &["big.txt:1-9000"]);
    let last = report.chunks.last().unwrap().line_end;
    assert!(
        last < 9000 && report.notes[0].contains(&format!("lines after {last} were not read")),
        "{:?}",
        report.notes
    );
}

#[test]
fn a_key_without_an_outline_is_sought_behind_its_owner() {
    let project = Project::new("--- ci.yml\nlint:\n  run: a\ntest:\n  run: b\n}{ not valid");
    let report = read(&project, &["ci.yml#test.run"]);
    assert_eq!(report.notes, ["the outline has no 'test.run', but line 4 may define it"]);
}

#[test]
fn a_file_among_locations_is_read_whole() {
    let project = Project::new("--- a.py\nA = 1\nB = 2\n--- b.py\nC = 1\nD = 2\nE = 3");
    project.write("empty.py", "");
    assert_eq!(lines(&read(&project, &["a.py:2-2", "b.py"])), [(2, 2), (1, 3)]);
    assert_eq!(lines(&read(&project, &["b.py", "empty.py", "a.py:2-2"])), [(1, 3), (2, 2)]);
}
