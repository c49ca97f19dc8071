//! Turns any bytes into a trial of one stage, which panics if the stage breaks an invariant.
//! `scripts/fuzz` drives these with libFuzzer.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::languages;
use crate::query::{LineMatcher, Message, PatternOptions, Query, Question};
use crate::{Boundary, Cache, Changes, Objective, Options, Report, View, search};

/// One for each grammar, and then for the other kinds of outline.
const SUFFIXES: &[&str] = &[
    "py", "js", "ts", "tsx", "rs", "go", "java", "c", "cpp", "cs", "rb", "php", "kt", "swift",
    "sh", "lua", "ex", "scala", "dart", "tf", "m", "ps1", "css", "vue", "sql", "md", "rst", "json",
    "yaml", "toml",
];
const PATTERNS: &[&str] = &[
    "run", "Job.run", "class Job", "a|e|run", r"\w+\(", "how does a job run", "rnu_job", "^", "é",
];

/// A trial, with whatever it keeps from one input to the next.
pub type Trial = Box<dyn FnMut(&[u8])>;

/// The trial of `query`, `outline`, `pack`, `cache`, `patch`, `uses`, `manifests` or `git-index`.
pub fn trial(stage: &str) -> Option<Trial> {
    match stage {
        "query" => Some(Box::new(query)),
        "outline" => Some(Box::new(outline)),
        "pack" => Some(pack()),
        "cache" => Some(cache()),
        "patch" => Some(patch()),
        "uses" => Some(uses()),
        "manifests" => Some(manifests()),
        "git-index" => Some(Box::new(git_index)),
        _ => None,
    }
}

/// Writes an index of the input's lines, which must be read back, and then reads it with damage.
fn git_index(input: &[u8]) {
    let [version, extended, place, byte, cut, text @ ..] = input else { return };
    let paths: Vec<Vec<u8>> =
        text.split(|byte| b"\n\0".contains(byte)).map(<[u8]>::to_vec).collect();
    let mut index = write_git_index(2 + u32::from(version % 3), extended % 2 == 1, &paths);
    assert_eq!(crate::files::indexed_paths(&index), (paths, true));
    let length = index.len();
    index[usize::from(*place) * length / 256] = *byte;
    index.truncate(if *cut < 128 { length } else { usize::from(cut - 128) * length / 128 });
    let (paths, _) = crate::files::indexed_paths(&index);
    // No entry is shorter than its metadata, blob and flags.
    assert!(paths.len() * 62 <= index.len());
}

fn write_git_index(version: u32, is_extended: bool, paths: &[Vec<u8>]) -> Vec<u8> {
    let mut index = [*b"DIRC", version.to_be_bytes(), (paths.len() as u32).to_be_bytes()].concat();
    let mut previous: &[u8] = &[];
    for path in paths {
        let start = index.len();
        index.extend([7; 60]);
        index.extend(if is_extended { &[0x40, 0, 0, 0][..] } else { &[0, 0] });
        if version < 4 {
            index.extend(path);
            index.resize(start + (index.len() + 1 - start).next_multiple_of(8), 0);
            continue;
        }
        let shared = previous.iter().zip(path).take_while(|(a, b)| a == b).count();
        // The bytes to drop, as git writes an offset.
        let (mut dropped, at) = (previous.len() - shared, index.len());
        index.push(dropped as u8 & 0x7f);
        while dropped >= 128 {
            dropped = dropped / 128 - 1;
            index.insert(at, dropped as u8 | 0x80);
        }
        index.extend(path[shared..].iter().chain(&[0]));
        previous = path;
    }
    index
}

fn query(input: &[u8]) {
    let [flags, text @ ..] = input else { return };
    let text = String::from_utf8_lossy(text);
    let [fixed_strings, whole_word, case_sensitive] = [1, 2, 4].map(|bit| flags & bit != 0);
    let options = PatternOptions {
        fixed_strings,
        whole_word,
        case_sensitive,
        multiline: flags & 8 != 0,
        ..PatternOptions::default()
    };
    let Ok(query) = Query::parse(&text, options) else { return };
    let check = |line_matcher: &dyn LineMatcher| {
        let lines: Vec<&str> = text.split('\n').collect();
        assert!(
            line_matcher
                .hits(&text)
                .into_iter()
                .all(|hit| lines[hit.line].get(hit.range).is_some())
        );
    };
    check(&Question::parse(query.text));
    Message::new(query.text).inspect(|message| check(message));
    if let Ok(Some(matcher)) = query.as_typed() {
        check(&matcher);
        assert!(
            matcher.hits(&text).is_empty() || crate::index::admits(&matcher, &text),
            "ruled out"
        );
        query
            .second_reading(&matcher, |_| true)
            .into_iter()
            .flatten()
            .for_each(|second| check(&second));
    }
}

/// The guards are about depth and length, so a part of the text may be repeated many times.
fn outline(input: &[u8]) {
    let [suffix, repeats, length, text @ ..] = input else { return };
    let (head, tail) = text.split_at(text.len().saturating_sub(usize::from(*length % 16)));
    let text = [head, &tail.repeat(1 + usize::from(repeats.saturating_sub(200)) * 12)].concat();
    let (path, text) = (format!("a.{}", pick(SUFFIXES, *suffix)), String::from_utf8_lossy(&text));
    languages::parse(&path, &text).outline().assert_invariants(&path, &text);
    languages::parse(&path, &text).rough_outline().assert_invariants(&path, &text);
}

fn pick<T: Copy>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte) % choices.len()]
}

fn options_in(scratch: &TempDir) -> Options {
    let project = scratch.path().join("project");
    fs::create_dir_all(&project).unwrap();
    Options { working_dir: Some(project), cache: Cache::Off, semantic: false, ..Options::default() }
}

fn pack() -> Trial {
    let scratch = TempDir::new().unwrap();
    Box::new(move |input| {
        let [suffix, pattern, budget, shape, page, text @ ..] = input else { return };
        let mut options = options_in(&scratch);
        let project = options.working_dir.clone().unwrap();
        let text = String::from_utf8_lossy(text).replace(['\0', '\r', '\u{feff}'], " ");
        let name = format!("a.{}", pick(SUFFIXES, *suffix));
        let files = [(name.as_str(), text.repeat(1 + usize::from(page / 64))), ("test_b.py", text)];
        files.iter().for_each(|(name, text)| fs::write(project.join(name), text).unwrap());
        options.budget = usize::from(*budget) * 3;
        options.boundary =
            pick(&[Boundary::Auto, Boundary::Auto, Boundary::Function, Boundary::None], *shape);
        options.objective = pick(&[Objective::Auto, Objective::Single], shape / 4);
        options.before = pick(&[None, None, None, Some(1)], shape / 8);
        options.view = pick(
            &[View::Slices, View::Slices, View::Slices, View::Outline, View::Files],
            shape / 32,
        );
        options.page = pick(&[1, 1, 2, 3], *page);
        let (path, pattern) = match pattern % 16 {
            0 => (format!("{name}:{}", pattern / 16), ""),
            1 => (format!("{name}:{}-{page}", pattern / 16), ""),
            2 => (name.clone(), pick(PATTERNS, pattern / 16)),
            _ => (".".to_owned(), pick(PATTERNS, *pattern)),
        };
        if let Ok(report) = search(path, pattern, &options) {
            check_report(&report, &files);
        }
        fs::remove_file(project.join(&name)).unwrap();
    })
}

/// Any text is a patch or an error, and the two halves of it are a change to review.
fn patch() -> Trial {
    let scratch = TempDir::new().unwrap();
    Box::new(move |input| {
        let [suffix, budget, text @ ..] = input else { return };
        let (name, text) =
            (format!("a.{}", pick(SUFFIXES, *suffix)), String::from_utf8_lossy(text));
        let mut options =
            Options { view: View::Diff, budget: usize::from(*budget) * 3, ..options_in(&scratch) };
        let lines: Vec<&str> = text.lines().collect();
        let (old, new) = lines.split_at(lines.len() / 2);
        let signed = |sign, lines: &[&str]| {
            lines.iter().map(|line| format!("{sign}{line}\n")).collect::<String>()
        };
        let header = format!("--- a/{name}\n+++ b/{name}\n");
        let whole = format!(
            "{header}@@ -1,{} +1,{} @@\n{}{}",
            old.len(),
            new.len(),
            signed("-", old),
            signed("+", new)
        );
        let file = scratch.path().join("project").join(&name);
        fs::write(&file, signed("", new)).unwrap();
        for (patch, is_valid) in [(text.to_string(), false), (header + &text, false), (whole, true)]
        {
            options.changes = Changes::Patch(patch);
            match search(".", "", &options) {
                Ok(report) => check_report(&report, &[]),
                Err(error) => assert!(!is_valid, "{error}"),
            }
        }
        fs::remove_file(file).unwrap();
    })
}

/// Two files of one text, so that whatever it imports or extends may lead in a circle.
fn uses() -> Trial {
    let scratch = TempDir::new().unwrap();
    Box::new(move |input| {
        let [suffix, word, text @ ..] = input else { return };
        let (options, text) = (options_in(&scratch), String::from_utf8_lossy(text));
        let files = ["a", "b"].map(|stem| {
            scratch.path().join(format!("project/{stem}.{}", pick(&SUFFIXES[..13], *suffix)))
        });
        files.iter().for_each(|file| fs::write(file, &*text).unwrap());
        let mut words = vec!["run"];
        crate::text::for_each_word(&text, |_, word| words.push(word));
        for (view, depth) in [(View::Uses, 2), (View::Calls, 2), (View::Implementations, 1)] {
            let report =
                search(".", pick(&words, *word), &Options { view, depth, ..options.clone() });
            assert!(
                report
                    .iter()
                    .flat_map(|found| &found.uses)
                    .all(|found| found.line <= text.split('\n').count())
            );
        }
        let (name, other) = (pick(&words, *word), pick(&words, word.wrapping_mul(7)));
        let flow = Options { view: View::Flow, ..options.clone() };
        let to = Options { to: Some(other.into()), ..options.clone() };
        for (query, options) in
            [(name, &flow), (name, &to), (&format!("how does {name} reach {other}"), &flow)]
        {
            let steps =
                search(".", query, options).into_iter().flat_map(|report| report.flows).flatten();
            assert!({ steps }.all(|step| step.line <= text.split('\n').count()));
        }
        let rename = Options { rename: Some("fresh_name".into()), ..options.clone() };
        let patch = search(".", name, &rename).ok().and_then(|report| report.patch);
        assert!(patch.is_none_or(|patch| crate::change::patch::parse(&patch).is_ok()));
        files.iter().for_each(|file| fs::remove_file(file).unwrap());
    })
}

/// Any text in the place of each file that tells where packages are installed.
fn manifests() -> Trial {
    const FILES: &[&str] = &[
        "package.json",
        "node_modules/left/package.json",
        "Cargo.toml",
        "Cargo.lock",
        ".cargo/config.toml",
        "go.mod",
        "go.work",
        "vendor/modules.txt",
        "pyproject.toml",
        ".venv/pyvenv.cfg",
        ".venv/lib/python3.12/site-packages/left.pth",
        ".venv/lib/python3.12/site-packages/left-1.dist-info/RECORD",
        ".venv/lib/python3.12/site-packages/left-1.dist-info/METADATA",
    ];
    const CODE: &[[&str; 2]] = &[
        ["a.py", "from left import pad"],
        ["a.ts", "import { pad } from 'left'"],
        ["src/lib.rs", "use left::pad;"],
        ["a.go", "package a\nimport \"x.y/left\"\nvar a = left.pad"],
    ];
    let scratch = TempDir::new().unwrap();
    Box::new(move |input| {
        let options = options_in(&scratch);
        let code = CODE.iter().map(|[path, text]| (path, text.as_bytes()));
        for (path, bytes) in FILES.iter().map(|path| (path, input)).chain(code) {
            let file = scratch.path().join("project").join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, bytes).unwrap();
        }
        assert!(search(".", "pad", &options).unwrap().matched);
        assert!(search(".", "pad", &Options { deps: true, ..options }).unwrap().matched);
    })
}

fn check_report(report: &Report, files: &[(&str, String)]) {
    // The least that is ever said is a verdict and a pointer.
    assert!(
        report.budget == 0 || report.total_tokens <= report.budget.max(75),
        "{}",
        report.render()
    );
    for chunk in report.chunks.iter().filter(|chunk| !chunk.line_cut) {
        let (_, text) = files.iter().find(|(name, _)| *name == chunk.file).unwrap();
        let lines: Vec<&str> = text.split('\n').collect();
        assert_eq!(lines[chunk.line_start - 1..chunk.line_end].join("\n"), chunk.code);
    }
    assert!(
        report.render_colored().starts_with("slicegrep: ") && report.to_json().starts_with('{')
    );
}

/// Damage changes no report. Damage that has been given right checksums at least causes no panic.
fn cache() -> Trial {
    let scratch = TempDir::new().unwrap();
    let (plain, home) =
        (Options { budget: 400, ..options_in(&scratch) }, scratch.path().join("cache"));
    for n in 0..6 {
        let text = format!("class Job:\n    def run_job(self, é):\n        return run(job_{n})\n")
            .repeat(1 + n * n / 2);
        fs::write(scratch.path().join(format!("project/{n}.py")), text).unwrap();
    }
    let expected: Vec<Report> =
        PATTERNS.iter().map(|pattern| search(".", pattern, &plain).unwrap()).collect();
    let options = Options { cache: Cache::At(home.clone()), ..plain };
    crate::engine::prepare(Path::new("."), &options, &|_| {}).unwrap();
    let entries: Vec<(PathBuf, Vec<u8>)> = files_below(&home)
        .into_iter()
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .filter(|(_, bytes)| bytes.len() > 100)
        .collect();
    Box::new(move |input| {
        let [pattern, entry, cut, edits @ ..] = input else { return };
        let _lives_with_the_trial = &scratch;
        let (path, whole) = &entries[usize::from(*entry) % entries.len()];
        let mut bytes = whole.clone();
        for &[high, low, value] in edits.as_chunks().0 {
            bytes[usize::from(u16::from_be_bytes([high, low])) % whole.len()] = value;
        }
        let is_forged = cut % 2 == 1 && path.parent().unwrap().ends_with("index");
        if is_forged {
            crate::cache::forge(&mut bytes, whole);
        }
        bytes.truncate(if *cut < 200 {
            usize::MAX
        } else {
            usize::from(cut - 200) * whole.len() / 56
        });
        fs::write(path, bytes).unwrap();
        let number = usize::from(*pattern) % PATTERNS.len();
        let report = search(".", PATTERNS[number], &options).unwrap();
        assert!(is_forged || report == expected[number]);
        fs::write(path, whole).unwrap();
    })
}

/// In path order.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path());
    let mut files: Vec<PathBuf> = children
        .flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

#[test]
fn each_stage_stands_random_input() {
    const PIECES: &[&str] = &[
        "def run", "class Job", "(", ")", ":\n", "    ", "|", "é", r"\w", "{", "}", " job ", "[",
        "*", "\n",
    ];
    let mut rng = fastrand::Rng::with_seed(8);
    for stage in ["query", "outline", "pack", "cache", "patch", "uses", "manifests", "git-index"] {
        let mut trial = trial(stage).unwrap();
        for _ in 0..60 {
            let mut input: Vec<u8> = (0..5).map(|_| rng.u8(..)).collect();
            (0..rng.usize(..40)).for_each(|_| input.extend(rng.choice(PIECES).unwrap().bytes()));
            trial(&input);
        }
    }
}
