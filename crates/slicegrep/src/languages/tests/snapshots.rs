//! One outline for each language. `UPDATE_EXPECT=1` rewrites them.

use std::fmt::Write;

use expect_test::{Expect, expect};

use crate::languages;
use crate::span::Span;
use crate::syntax::{Definition, LineKind, Outline};

/// The line kinds come first. `-` marks what the heuristic outline lacks, `+` what only it has.
fn check(path: &str, text: &str, expected: Expect) {
    let (parsed, heuristic) =
        (languages::parse(path, text).outline(), languages::parse(path, text).rough_outline());
    parsed.assert_invariants(path, text);
    heuristic.assert_invariants(path, text);
    let (parsed, heuristic) = (describe(&parsed), describe(&heuristic));
    let mut shown = String::new();
    for row in &parsed {
        writeln!(shown, "{} {row}", if heuristic.contains(row) { '=' } else { '-' }).unwrap();
    }
    for row in heuristic.iter().filter(|row| !parsed.contains(row)) {
        writeln!(shown, "+ {row}").unwrap();
    }
    expected.assert_eq(&shown);
}

fn describe(outline: &Outline) -> Vec<String> {
    let kinds = outline.lines.iter().map(|kind| match kind {
        LineKind::Blank => '_',
        LineKind::Code => '.',
        LineKind::Comment => '#',
        LineKind::Import => 'i',
    });
    let lines = |span: Span| format!("{}-{}", span.start + 1, span.end);
    let row = |d: &Definition| {
        let doc = if d.doc.is_empty() { String::new() } else { format!(" doc {}", lines(d.doc)) };
        let declaration = if d.declaration { " declaration" } else { "" };
        let test = if d.test { " test" } else { "" };
        let (span, signature) = (lines(d.span), lines(d.signature));
        format!("{:?} {} {span} signature {signature}{doc}{declaration}{test}", d.kind, d.qualified)
    };
    [kinds.collect()].into_iter().chain(outline.definitions.iter().map(row)).collect()
}

#[test]
fn python() {
    check(
        "a.py",
        include_str!("fixtures/python.txt"),
        expect![[r#"
        = #iii_..__#....#_##._.._.........
        = Value LIMIT 6-6 signature 6-6
        - Value a 7-7 signature 7-7
        - Value b 7-7 signature 7-7
        = Type Walk 10-32 signature 14-14 doc 15-18
        = Value Walk.depth 19-19 signature 19-19
        = Function Walk.step 21-22 signature 22-22 declaration
        = Function Walk.step 24-32 signature 24-27
        = Function Walk.step.inner 31-32 signature 31-31
    "#]],
    );
}

#[test]
fn javascript() {
    check(
        "a.js",
        include_str!("fixtures/javascript.txt"),
        expect![[r#"
        = iiii_###...._..._......_........_.....
        = Function add 6-12 signature 9-9 doc 6-8
        = Function Walk.step 14-16 signature 14-14
        = Function Walk.step.inner 15-15 signature 15-15
        = Value api 18-23 signature 18-18
        = Function api.get 19-21 signature 19-19
        = Function api.put 22-22 signature 22-22
        = Type View 25-32 signature 25-25
        = Value View.size 26-26 signature 26-26
        = Function View.render 27-31 signature 27-27
        = Block a view 34-38 signature 34-34 test
        = Block draws a.b 35-37 signature 35-35 test
    "#]],
    );
}

#[test]
fn typescript() {
    check(
        "a.ts",
        include_str!("fixtures/typescript.txt"),
        expect![[r#"
        = i_...._._...._......._..._..._#.....
        = Type Shape 3-6 signature 3-3
        = Value Shape.sides 4-4 signature 4-4
        = Function Shape.area 5-5 signature 5-5 declaration
        = Type Id 8-8 signature 8-8
        = Type Color 10-13 signature 10-10
        = Value Color.Red 11-11 signature 11-11
        = Value Color.Green 12-12 signature 12-12
        = Function parse 15-15 signature 15-15 declaration
        = Function parse 16-21 signature 16-19
        = Module Util 23-25 signature 23-23
        = Value Util.LIMIT 24-24 signature 24-24
        = Type Box 27-36 signature 28-28
        = Value Box.items 29-29 signature 29-29
        = Function Box.open 31-35 signature 33-33 doc 31-31
    "#]],
    );
}

#[test]
fn tsx() {
    check(
        "a.tsx",
        include_str!("fixtures/tsx.txt"),
        expect![[r#"
        = ........
        = Function Button 1-8 signature 1-3
        = Function Button.click 4-6 signature 4-4
    "#]],
    );
}

#[test]
fn rust() {
    check(
        "a.rs",
        include_str!("fixtures/rust.txt"),
        expect![[r#"
        = #iii_#...._._..........._..._....._..._....
        = Type Walk 6-10 signature 8-8 doc 6-6
        = Value Walk.root 9-9 signature 9-9
        = Type Step 12-12 signature 12-12
        - Value Step.Up 12-12 signature 12-12
        - Value Step.Down 12-12 signature 12-12
        = Block Walk 14-24 signature 14-14
        = Function Walk.fmt 15-23 signature 15-18
        = Value Walk.fmt.LIMIT 19-19 signature 19-19
        = Type Visit 26-28 signature 26-26
        = Function Visit.visit 27-27 signature 27-27 declaration
        = Function hidden 32-32 signature 32-32
        = Macro twice 36-38 signature 36-36
        = Module tests 40-43 signature 41-41 test
        = Function tests.helper 42-42 signature 42-42 test
    "#]],
    );
}

#[test]
fn go() {
    check(
        "a.go",
        include_str!("fixtures/go.txt"),
        expect![[r#"
        = i_iii_.#..._._#..._..._#.......
        = Value Up 8-9 signature 9-9 doc 8-8
        = Value Down 10-10 signature 10-10
        = Value root 13-13 signature 13-13
        = Type Walk 15-18 signature 16-16 doc 15-15
        = Value Walk.depth 17-17 signature 17-17
        = Type Visitor 20-22 signature 20-20
        = Function Visitor.Visit 21-21 signature 21-21 declaration
        = Function Walk.Step 24-31 signature 25-27 doc 24-24
    "#]],
    );
}

#[test]
fn java() {
    check(
        "a.java",
        include_str!("fixtures/java.txt"),
        expect![[r#"
        = i_i_#......_..._....._..._.....
        = Type Walk 5-31 signature 9-9 doc 5-5
        = Value Walk.LIMIT 10-10 signature 10-10
        = Value Walk.items 11-11 signature 11-11
        = Function Walk.Walk 13-15 signature 13-13
        = Function Walk.step 17-21 signature 18-19 test
        = Type Walk.Visitor 23-25 signature 23-23
        = Function Walk.Visitor.visit 24-24 signature 24-24 declaration
        = Type Walk.Step 27-30 signature 27-27
        = Value Walk.Step.UP 28-28 signature 28-28
        = Value Walk.Step.DOWN 29-29 signature 29-29
    "#]],
    );
}

#[test]
fn c() {
    check(
        "a.c",
        include_str!("fixtures/c.txt"),
        expect![[r#"
        = i_.._...._..._..._##.........._.........._...
        = Macro TWICE 3-4 signature 3-3
        = Type walk_t 6-9 signature 6-6
        = Value walk_t.depth 7-7 signature 7-7
        = Value walk_t.visit 8-8 signature 8-8
        = Type node 11-13 signature 11-11
        = Value node.next 12-12 signature 12-12
        = Type compare_fn 15-15 signature 15-15
        = Value count 16-16 signature 16-16
        = Function walk_step 17-17 signature 17-17 declaration
        = Function step 19-30 signature 21-23 doc 19-20
        = Function split 32-41 signature 32-32
        = Function after 43-45 signature 43-43
    "#]],
    );
}

#[test]
fn cpp() {
    check(
        "a.cpp",
        include_str!("fixtures/cpp.txt"),
        expect![[r#"
        = i_._#......_..._.._....._..._.
        = Module walk 3-30 signature 3-3
        = Type walk.Box 5-15 signature 6-7 doc 5-5
        = Function walk.Box.Box 9-9 signature 9-9 declaration
        = Function walk.Box.~Box 10-10 signature 10-10
        = Function walk.Box.get 11-11 signature 11-11
        = Value walk.Box.item_ 14-14 signature 14-14
        = Type walk.Step 17-17 signature 17-17
        - Value walk.Step.Up 17-17 signature 17-17
        - Value walk.Step.Down 17-17 signature 17-17
        = Type walk.Id 18-18 signature 18-18
        = Function walk.Box.Box 20-24 signature 20-22
        = Function walk.Walk.operator< 26-28 signature 26-26
    "#]],
    );
}

#[test]
fn c_sharp() {
    check(
        "a.cs",
        include_str!("fixtures/c_sharp.txt"),
        expect![[r#"
        = i_..#...._........_.....
        = Module App.Walks 3-24 signature 3-4
        = Type App.Walks.Walk 5-18 signature 6-7 doc 5-5
        = Value App.Walks.Walk.Limit 8-8 signature 8-8
        = Value App.Walks.Walk.Depth 9-9 signature 9-9
        = Function App.Walks.Walk.Step 11-17 signature 12-13 test
        - Function App.Walks.Walk.Step.Inner 15-15 signature 15-15 test
        = Type App.Walks.IVisitor 20-23 signature 20-21
        = Function App.Walks.IVisitor.Visit 22-22 signature 22-22 declaration
    "#]],
    );
}

#[test]
fn ruby() {
    check(
        "a.rb",
        include_str!("fixtures/ruby.txt"),
        expect![[r#"
        = i_.._#........_....
        = Module Walks 3-19 signature 3-3
        = Value Walks.LIMIT 4-4 signature 4-4
        = Type Walks.Walk 6-18 signature 7-7 doc 6-6
        = Function Walks.Walk.build 8-14 signature 8-8
        = Function Walks.Walk.empty? 16-17 signature 16-16
    "#]],
    );
}

#[test]
fn php() {
    check(
        "a.php",
        include_str!("fixtures/php.txt"),
        expect![[r#"
        = .._i_#...._........_.
        = Module App.Walks 2-2 signature 2-2 declaration
        = Type Walk 6-19 signature 7-8 doc 6-6
        = Value Walk.LIMIT 9-9 signature 9-9
        = Value Walk.depth 10-10 signature 10-10
        = Function Walk.step 12-18 signature 13-14 test
        = Function helper 21-21 signature 21-21
    "#]],
    );
}

#[test]
fn kotlin() {
    check(
        "a.kt",
        include_str!("fixtures/kotlin.txt"),
        expect![[r#"
        = i_i_.._#.._....._...._._....
        = Value LIMIT 5-5 signature 5-5
        = Type Id 6-6 signature 6-6
        = Type Walk 8-21 signature 9-9 doc 8-8
        - Value Walk.root 9-9 signature 9-9
        = Value Walk.count 10-10 signature 10-10
        = Function Walk.step 12-16 signature 13-13 test
        = Function Walk.build 19-19 signature 19-19
        = Function String.shout 23-23 signature 23-23
        = Type Step 25-28 signature 25-25
        = Value Step.UP 26-26 signature 26-26
        = Value Step.DOWN 27-27 signature 27-27
    "#]],
    );
}

#[test]
fn swift() {
    check(
        "a.swift",
        include_str!("fixtures/swift.txt"),
        expect![[r#"
        = i_._#.._..._....._..._..._...
        = Value limit 3-3 signature 3-3
        = Type Walk 5-17 signature 6-6 doc 5-5
        = Value Walk.depth 7-7 signature 7-7
        = Function Walk.init 9-11 signature 9-9
        = Function Walk.step 13-16 signature 14-14
        = Block Walk 19-21 signature 19-19
        = Function Walk.build 20-20 signature 20-20
        = Type Visitor 23-25 signature 23-23
        - Function Visitor.visit 24-24 signature 24-24 declaration
        = Type Step 27-29 signature 27-27
        - Value Step.up 28-28 signature 28-28
        - Value Step.down 28-28 signature 28-28
        + Function Visitor.visit 24-24 signature 24-24
    "#]],
    );
}

#[test]
fn shell() {
    check(
        "a.sh",
        include_str!("fixtures/shell.txt"),
        expect![[r#"
            = #._#........_..._.....i.
            = Value ROOT 2-2 signature 2-2
            = Function build 4-12 signature 5-5 doc 4-4
            = Function clean-up 14-16 signature 14-14
            - Function fire-kiln 18-22 signature 18-18
            = Value HEAT 24-24 signature 24-24
        "#]],
    );
}

#[test]
fn lua() {
    check(
        "a.lua",
        include_str!("fixtures/lua.txt"),
        expect![[r#"
            = ._##....._.._._.....
            = Value M 1-1 signature 1-1
            = Function M.step 3-9 signature 5-5 doc 3-4
            = Function helper 11-12 signature 11-11
            = Function M.stop 14-14 signature 14-14
            - Function ignite 17-19 signature 17-17
        "#]],
    );
}

#[test]
fn perl() {
    check(
        "a.pl",
        include_str!("fixtures/perl.txt"),
        expect![[r#"
        = i_._...
        = Value LIMIT 3-3 signature 3-3
        = Function step 5-7 signature 5-5
    "#]],
    );
}

#[test]
fn scala() {
    check(
        "a.scala",
        include_str!("fixtures/scala.txt"),
        expect![[r#"
            = ...._..._i...
            = Type Walk 1-4 signature 1-1
            - Value Walk.root 1-1 signature 1-1
            = Function Walk.step 2-3 signature 2-2
            = Type Walk 6-8 signature 6-6
            = Value Walk.Limit 7-7 signature 7-7
            = Type Road 11-11 signature 11-11
            - Function Road.length 11-11 signature 11-11 declaration
            - Type Road.Id 11-11 signature 11-11
            = Type Pace 12-13 signature 12-12
            - Value Pace.Slow 13-13 signature 13-13
            - Value Pace.Fast 13-13 signature 13-13
        "#]],
    );
}

#[test]
fn zig() {
    check(
        "a.zig",
        include_str!("fixtures/zig.txt"),
        expect![[r#"
        = .....
        = Type Walk 1-5 signature 1-1
        = Function Walk.step 2-4 signature 2-2
    "#]],
    );
}

#[test]
fn elixir() {
    check(
        "a.ex",
        include_str!("fixtures/elixir.txt"),
        expect![[r#"
            = .i._......_.._....
            = Module App.Walk 1-18 signature 1-1
            - Value App.Walk.limit 3-3 signature 3-3
            = Function App.Walk.step 5-10 signature 8-8
            = Function App.Walk.empty? 12-12 signature 12-12
            - Macro App.Walk.twice 13-13 signature 13-13
            - Block App.Walk.it steps 15-17 signature 15-15 test
        "#]],
    );
}

#[test]
fn markdown() {
    check(
        "a.md",
        include_str!("fixtures/markdown.txt"),
        expect![[r#"
        = ...._._..._._..._
        = Heading Guide 4-16 signature 4-4
        = Heading Guide.Use C# 6-12 signature 6-6
        = Heading Guide.Use C#.Deep 12-12 signature 12-12
        = Heading Guide.Underlined 14-16 signature 14-15
    "#]],
    );
}

#[test]
fn restructured() {
    check(
        "a.rst",
        include_str!("fixtures/restructured.txt"),
        expect![[r#"
        = ..._.._._.._.._...
        = Heading Guide 1-18 signature 1-3
        = Heading Guide.Use 5-14 signature 5-6
        = Heading Guide.Use.Deep 13-14 signature 13-14
        = Heading Guide.More 16-18 signature 16-17
    "#]],
    );
}

#[test]
fn dart() {
    check(
        "a.dart",
        include_str!("fixtures/dart.txt"),
        expect![[r#"
        = i_.._#....._....._.......
        = Value limit 3-3 signature 3-3
        = Type Visit 4-4 signature 4-4
        = Type Walk 6-17 signature 7-7 doc 6-6
        = Value Walk.depth 8-8 signature 8-8
        = Function Walk.Walk 9-9 signature 9-9 declaration
        - Function Walk.empty 10-10 signature 10-10 declaration
        - Function Walk.length 11-11 signature 11-11
        = Function Walk.step 13-16 signature 14-14
        = Type Pace 19-19 signature 19-19
        - Value Pace.slow 19-19 signature 19-19
        - Value Pace.fast 19-19 signature 19-19
        = Type Timed 20-20 signature 20-20
        - Block Twice 21-23 signature 21-21
        - Function Twice.twice 22-22 signature 22-22
        = Function main 24-25 signature 24-24
        + Value Walk.empty 10-10 signature 10-10
        + Value Walk.length 11-11 signature 11-11
    "#]],
    );
}

#[test]
fn hcl() {
    check(
        "a.tf",
        include_str!("fixtures/hcl.txt"),
        expect![[r#"
        = #..._....._...
        - Type kiln_count 1-4 signature 2-2 doc 1-1
        - Type aws_instance.kiln 6-10 signature 6-6
        - Block locals 12-14 signature 12-12
        - Value heat 13-13 signature 13-13
    "#]],
    );
}

#[test]
fn objective_c() {
    check(
        "a.m",
        include_str!("fixtures/objective_c.txt"),
        expect![[r#"
        = i_..._...._....._...
        - Type Road 3-5 signature 3-3
        - Function Road.length 4-4 signature 4-4 declaration
        - Type Walk 7-10 signature 7-7 declaration
        - Value Walk.root 8-8 signature 8-8
        - Function Walk.step 9-9 signature 9-9 declaration
        - Type Walk 12-16 signature 12-12
        - Function Walk.step 13-15 signature 13-13
        = Function main 18-20 signature 18-18
        + Function length 4-4 signature 4-4 declaration
        + Type Walk 7-7 signature 7-7
        + Function step 9-9 signature 9-9 declaration
        + Function step 13-15 signature 13-13
    "#]],
    );
}

#[test]
fn powershell() {
    check(
        "a.ps1",
        include_str!("fixtures/powershell.txt"),
        expect![[r#"
        - ._#...._........
        - Value Limit 1-1 signature 1-1
        - Function Start-Walk 3-7 signature 4-4 doc 3-3
        = Type Walk 9-13 signature 9-9
        - Value Walk.Depth 10-10 signature 10-10
        - Function Walk.Step 11-12 signature 11-11
        = Type Pace 14-16 signature 14-14
        - Value Pace.Slow 15-15 signature 15-15
        + ._....._........
        + Value $Limit 1-1 signature 1-1
        + Function Start-Walk 4-7 signature 4-4
    "#]],
    );
}

#[test]
fn css() {
    check(
        "a.css",
        include_str!("fixtures/css.txt"),
        expect![[r#"
        = i_..._#..._..._...
        - Block :root 3-5 signature 3-3
        - Value --gap 4-4 signature 4-4
        - Type card 7-10 signature 8-8 doc 7-7
        - Type shelf 13-13 signature 13-13
        - Type fade 16-18 signature 16-16
    "#]],
    );
}

#[test]
fn sql() {
    check(
        "a.sql",
        include_str!("fixtures/sql.txt"),
        expect![[r#"
            = #......_._....._....._.
            = Function total_weight 1-7 signature 2-2 doc 1-1
            = Type pots 11-15 signature 11-11
            = Value pots.id 12-12 signature 12-12
            = Value pots.grams 13-13 signature 13-13
            = Function fire 17-21 signature 17-17
            = Type by_grams 23-23 signature 23-23
        "#]],
    );
}

#[test]
fn vue() {
    check(
        "Walk.vue",
        include_str!("fixtures/vue.txt"),
        expect![[r#"
        = ..._.i.....
        = Module Walk 1-11 signature 1-1
        = Value limit 7-7 signature 7-7
        = Function step 8-10 signature 8-8
    "#]],
    );
}
