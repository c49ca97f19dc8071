//! Text that would abort, hang or exhaust a parser.

use super::FIXTURES;
use crate::languages;
use crate::syntax::Outline;
use crate::syntax::outline::{MAX_DEPTH, MAX_NAME};

fn outline(path: &str, text: &str) -> Outline {
    let outline = languages::parse(path, text).outline();
    outline.assert_invariants(path, text);
    outline
}

/// Whether the outline is from a tree. There is a sound outline either way.
fn is_parsed(path: &str, text: &str) -> bool {
    outline(path, text);
    let parse = languages::parse(path, text);
    parse.outline();
    parse.into_tree().is_some()
}

fn nested_functions(depth: usize) -> String {
    (0..depth).map(|level| format!("{}def f():\n", " ".repeat(level))).collect()
}

#[test]
fn python_with_hundreds_of_indents_is_not_parsed() {
    assert!(!is_parsed("a.py", &format!("{}{}'a'\n", nested_functions(520), " ".repeat(520))));
    assert!(is_parsed("a.py", &nested_functions(50)));
}

#[test]
fn python_indents_count_across_escaped_line_breaks() {
    let indent = |n: usize| format!("{}\\\n{}", " ".repeat(n / 30 * 30), " ".repeat(n % 30));
    let text: String = (0..520).map(|level| indent(level) + "if 'a':\n").collect();
    assert!(!is_parsed("a.py", &text));
}

#[test]
fn python_survives_nested_f_strings_at_the_deepest_indent_allowed() {
    let strings = format!("{}1{}", "f'{".repeat(300), "}'".repeat(300));
    outline("a.py", &format!("{}{}{strings}\n", nested_functions(298), " ".repeat(298)));
}

#[test]
fn ruby_with_a_long_heredoc_name_is_not_parsed() {
    let heredoc = |name: String| format!("x = <<~{name}\ntext\n{name}\n");
    assert!(is_parsed("a.rb", &heredoc("A".repeat(255))));
    assert!(!is_parsed("a.rb", &heredoc("A".repeat(256))));
    assert!(!is_parsed("a.rb", &heredoc(format!("'{}'", "a\n".repeat(128)))));
}

#[test]
fn ruby_with_many_open_heredocs_is_not_parsed() {
    assert!(!is_parsed("a.rb", &format!("f({})\n", "<<ABCDEFG, ".repeat(93))));
}

#[test]
fn ruby_with_a_heredoc_in_deep_interpolation_is_not_parsed() {
    assert!(!is_parsed("a.rb", &format!("{}<<ABCD\n", "\"#{".repeat(203))));
}

#[test]
fn kotlin_ending_in_an_annotation_does_not_hang() {
    for text in ["class A\n@B", "val a = 1\n@B(", "class A {\n  val a: Int\n  @B"] {
        outline("a.kt", text);
    }
}

#[test]
fn scanners_without_a_guard_survive_a_full_state() {
    outline("a.cs", &format!("var a = {};", "$\"{\n".repeat(300)));
    outline("a.php", &format!("<?php $a = {}", "<<<A\n{$a[".repeat(300)));
    outline("a.php", &format!("<?php $a = <<<{0}\nb\n{0};\n", "A".repeat(300)));
    outline("a.cpp", &format!("auto a = R\"{0}(b){0}\";", "x".repeat(300)));
    outline("a.rs", &format!("const A: &str = r{0}\"b\"{0};", "#".repeat(300)));
    outline("a.swift", &format!("let a = {0}\"b\"{0}", "#".repeat(300)));
    outline("a.rb", &"\"#{\n".repeat(300));
}

#[test]
fn huge_and_minified_files_are_not_parsed() {
    assert!(!is_parsed("a.js", &format!("// {}\n", "a".repeat(100)).repeat(11_000)));
    assert!(!is_parsed("a.js", &"var a=1;".repeat(1000)));
    assert!(is_parsed("a.js", "var a = '\0';"));
    assert!(is_parsed("a.py", &"a = '\\x1b[0m'\n".repeat(500)));
}

#[test]
fn a_scanner_that_keeps_reading_ahead_is_stopped_and_the_parser_recovers() {
    assert!(!is_parsed("a.py", &format!("def f():\n  a\n{}  b\n", "  # c\n".repeat(5000))));
    assert_eq!(outline("a.py", "a, b = c\n").definitions.len(), 2);
}

#[test]
fn a_deep_unfinished_nest_is_not_parsed() {
    assert!(!is_parsed("a.py", &"/* /* /* /*\n".repeat(120)));
    assert!(!is_parsed("a.java", &"a<a<a<a<\n".repeat(120)));
    assert!(is_parsed("a.c", &"int a = -b < *c;\n".repeat(500)));
}

#[test]
fn deep_nesting_fits_a_small_stack() {
    let run = || {
        for (path, _) in FIXTURES {
            for (open, close) in [("(\n", ")\n"), ("class A {\n", "}\n")] {
                outline(path, &format!("{}a{}", open.repeat(390), close.repeat(390)));
            }
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn depth_and_names_are_bounded() {
    assert_eq!(outline("a.py", &nested_functions(100)).definitions.len(), MAX_DEPTH);
    let long = outline("a.py", &format!("def {}(): pass\n", "é".repeat(150)));
    assert_eq!(long.definitions[0].name.len(), MAX_NAME);
}

#[test]
fn prose_under_a_language_s_suffix_is_given_up() {
    let prose =
        "The kiln (as they say) is for all who use it, and \"not\" for one or two\n".repeat(14_000);
    assert!(!is_parsed("a.cs", &prose));
}

#[test]
fn every_grammar_survives_long_names_and_deep_strings() {
    let long = "A".repeat(1100);
    let texts = [
        format!("a <<{long}\nb\n{long}\n"),
        format!("a = <<{long}\nb\n{long}\n"),
        format!("cat {}\n", "<<ABCDEFG ".repeat(120)),
        "a <<B\n$(\n".repeat(120),
        format!("a = {}", "\"${\n".repeat(300)),
        format!("a = {}", "<<B\n${\n".repeat(150)),
        format!("a = {}", "\"#{\n".repeat(300)),
        format!("a = [{0}[b]{0}]", "=".repeat(1100)) + &"\n".repeat(9),
        (0..600).map(|level| format!("{}object A:\n", " ".repeat(level))).collect(),
    ];
    for (path, _) in FIXTURES {
        texts.iter().for_each(|text| drop(outline(path, text)));
    }
}
