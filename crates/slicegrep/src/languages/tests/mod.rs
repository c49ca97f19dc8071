mod limits;
mod names;
mod snapshots;

use super::{is_code, is_prose};
use crate::languages;
use crate::syntax::{Syntax, defined_name};

const FIXTURES: &[(&str, &str)] = &[
    ("a.py", include_str!("fixtures/python.txt")),
    ("a.js", include_str!("fixtures/javascript.txt")),
    ("a.ts", include_str!("fixtures/typescript.txt")),
    ("a.tsx", include_str!("fixtures/tsx.txt")),
    ("a.rs", include_str!("fixtures/rust.txt")),
    ("a.go", include_str!("fixtures/go.txt")),
    ("a.java", include_str!("fixtures/java.txt")),
    ("a.c", include_str!("fixtures/c.txt")),
    ("a.cpp", include_str!("fixtures/cpp.txt")),
    ("a.cs", include_str!("fixtures/c_sharp.txt")),
    ("a.rb", include_str!("fixtures/ruby.txt")),
    ("a.php", include_str!("fixtures/php.txt")),
    ("a.kt", include_str!("fixtures/kotlin.txt")),
    ("a.swift", include_str!("fixtures/swift.txt")),
    ("a.sh", include_str!("fixtures/shell.txt")),
    ("a.lua", include_str!("fixtures/lua.txt")),
    ("a.pl", include_str!("fixtures/perl.txt")),
    ("a.scala", include_str!("fixtures/scala.txt")),
    ("a.zig", include_str!("fixtures/zig.txt")),
    ("a.ex", include_str!("fixtures/elixir.txt")),
    ("a.dart", include_str!("fixtures/dart.txt")),
    ("a.tf", include_str!("fixtures/hcl.txt")),
    ("a.m", include_str!("fixtures/objective_c.txt")),
    ("a.ps1", include_str!("fixtures/powershell.txt")),
    ("a.css", include_str!("fixtures/css.txt")),
    ("a.sql", include_str!("fixtures/sql.txt")),
    ("a.vue", include_str!("fixtures/vue.txt")),
    ("a.md", include_str!("fixtures/markdown.txt")),
    ("a.rst", include_str!("fixtures/restructured.txt")),
];

fn mutate(text: &str, rng: &mut fastrand::Rng) -> String {
    const PIECES: &[&str] = &[
        "\n", "\n\n", "\r", "\t", "    ", "{", "}", "(", ")", "[", "<", ">", "\"", "'", "`",
        "\"\"\"", "/*", "*/", "//", "#", "\\", "@", "$", "::", "=", ";", "é", "\u{feff}",
        "\u{2028}", "<<A\n",
    ];
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..6) {
        let mut place = || text.floor_char_boundary(rng.usize(..=text.len()));
        let (at, other) = (place(), place());
        let end = text.floor_char_boundary(at + rng.usize(..60));
        match rng.u8(..8) {
            0 => text.truncate(at),
            1 | 2 => text.replace_range(at..end, ""),
            3 | 4 => text.insert_str(other, &text.clone()[at..end]),
            _ => text.insert_str(at, PIECES[rng.usize(..PIECES.len())]),
        }
    }
    text
}

#[test]
fn invariants_hold_for_any_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        for &(path, own) in FIXTURES {
            let foreign = FIXTURES[rng.usize(..FIXTURES.len())].1;
            let text = mutate(if round % 8 == 0 { foreign } else { own }, &mut rng);
            languages::parse(path, &text).outline().assert_invariants(path, &text);
            languages::parse(path, &text).rough_outline().assert_invariants(path, &text);
            for line in text.split('\n') {
                let name = defined_name(line).map(|name| line.get(name));
                assert!(!matches!(name, Some(None | Some(""))), "{line:?}");
            }
        }
    }
}

#[test]
fn a_callee_may_have_any_letters() {
    assert_eq!(languages::parse("a.js", "functioné();\n").outline().definitions, []);
}

#[test]
fn data_and_plain_text_define_nothing() {
    for path in ["a.json", "a.yaml", "Cargo.lock", "notes.txt", "LICENSE"] {
        assert_eq!(
            languages::parse(path, "def a():\n  b\nclass C {\n}\n").outline().definitions,
            []
        );
    }
}

#[test]
fn a_script_without_a_suffix_is_known_by_its_interpreter() {
    let outline =
        languages::parse("bin/run", "#!/usr/bin/env python3\ndef main():\n    pass\n").outline();
    assert_eq!(outline.definitions[0].name, "main");
}

#[test]
fn paths_are_code_prose_or_neither() {
    let class = |path| (is_code(path), is_prose(path));
    for path in ["src/a.rs", "a.R", "a.d.ts", "Rakefile", "CMakeLists.txt"] {
        assert_eq!(class(path), (true, false), "{path}");
    }
    for path in ["README", "docs/a.md", "a.rst", "a.txt"] {
        assert_eq!(class(path), (false, true), "{path}");
    }
    for path in ["a.json", "a.rs/data", "requirements.txt", ""] {
        assert_eq!(class(path), (false, false), "{path}");
    }
}

#[test]
fn a_routine_ends_where_its_dialect_says() {
    for (text, end) in [
        ("CREATE PROC [dbo].[a] AS\nSELECT 1;\nSELECT 2;\nGO\nSELECT 3;\n", 3),
        ("DELIMITER $$\nCREATE PROCEDURE a()\nBEGIN\nSELECT 1;\nEND$$\nDELIMITER ;\n", 5),
        ("CREATE FUNCTION a RETURN INT IS\nb INT;\nBEGIN\nRETURN b;\nEND;\nSELECT 3;\n", 5),
    ] {
        let found = &languages::parse("a.sql", text).outline().definitions[0];
        assert_eq!((&*found.name, found.span.end), ("a", end), "{text}");
    }
}

#[test]
fn both_sides_of_a_conditional_are_outlined() {
    let text = "#if FAST\nint quick() {\n#else\nint steady() {\n#endif\n}\nint last() {}\n";
    let outline = languages::parse("a.c", text).outline();
    let found: Vec<_> = outline
        .definitions
        .iter()
        .map(|definition| (&*definition.qualified, definition.span.end))
        .collect();
    assert_eq!(found, [("quick", 6), ("steady", 6), ("last", 7)]);

    let text = "class A {\n#if FAST\nvoid B()\n{\n#else\nvoid C()\n{\n#endif\n}\n}\n";
    let outline = languages::parse("a.cs", text).outline();
    let found: Vec<_> =
        outline.definitions.iter().map(|definition| &*definition.qualified).collect();
    assert_eq!(found, ["A", "A.B", "A.C"]);
}

#[test]
fn no_two_languages_have_one_suffix() {
    let mut seen = std::collections::HashSet::new();
    for suffix in super::detect::all().flat_map(|language| language.suffixes.split_whitespace()) {
        assert!(seen.insert(suffix), "{suffix}");
    }
}

#[test]
fn every_kind_of_node_in_a_table_is_in_a_grammar_of_its_module() {
    let mut unknown = Vec::new();
    for module in super::ALL {
        let grammars = module.iter().filter_map(|language| match language.syntax {
            Syntax::Grammar(_, grammar) => Some((language, grammar)),
            _ => None,
        });
        // Markup borrows its grammar.
        let own = grammars.clone().filter(|(language, _)| language.scripts.is_none());
        for (language, grammar) in own {
            let is_known = |kind: &&str| {
                grammars.clone().any(|(_, related)| {
                    (related.language)()
                        .id_for_node_kind(kind.trim_matches('\''), !kind.starts_with('\''))
                        != 0
                })
            };
            unknown.extend(
                grammar
                    .named_kinds()
                    .filter(|kind| !is_known(kind))
                    .map(|kind| (language.suffixes, kind)),
            );
        }
    }
    assert_eq!(unknown, []);
}
