//! Reads the frames of a stack trace: Python, JavaScript, Java, Go, Rust and Ruby.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::languages::is_code;

const MOST_FRAMES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StackFrame {
    /// With forward slashes. Only its end can be expected to fit the searched tree.
    pub path: String,
    /// From 1; 0 if the trace gives none.
    pub line: usize,
    pub function: Option<String>,
}

/// Python prints the innermost frame last.
static PYTHON: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:, in (?<function>[^ ]+))?"#,
        r"^(?:File )?(?<path>[^ ]+\.py)c?(?::(?<line>[0-9]+))?[:,]? in (?<function>[^ (]+)",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid regex"))
});
static JAVA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"at (?:[^ (]*/)?(?<package>(?:[^ .(]+\.)*)[^ .(]+\.(?<function>[^ .(]+)\((?<path>[^ :()]+):(?<line>[0-9]+)\)").expect("a valid regex")
});
/// A browser puts `function@` before a path, and a package's folder may have an `@` in it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<path>(?:[^ \t()@'"`:]*/[^ \t()'"`:]+|[^ \t()@'"`:]+)\.[A-Za-z]{1,6})(?::|#L)(?<line>[0-9]+)(?::in [`'](?<function>[^']+)')?"#).expect("a valid regex")
});

/// A compiler's `a.ts(392,7)`, and a test runner's `a.py::Class::test`.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<path>[^ \t()@'"`:]+\.[A-Za-z]{1,6})(?:\((?<line>[0-9]+),[0-9]+\)|::(?<function>[A-Za-z0-9_:]+))"#).expect("a valid regex")
});

/// The frames of `text`, innermost first, and the numbers of the lines that they took.
pub(super) fn frames(text: &str) -> (Vec<StackFrame>, Vec<usize>) {
    let (mut frames, mut taken, mut previous, mut is_python) = (Vec::new(), Vec::new(), "", false);
    for (number, line) in text.lines().enumerate().filter(|(_, line)| line.len() < 1000) {
        let line = line.trim();
        let may_be_python =
            line.contains("File \"") || (line.contains(".py") && line.contains(" in "));
        let has_place = line
            .match_indices([':', 'L'])
            .any(|(at, _)| line[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        let python =
            may_be_python.then(|| PYTHON.iter().find_map(|regex| regex.captures(line))).flatten();
        is_python |= python.is_some();
        let frame = python
            .map(|found| frame(&found))
            .or_else(|| has_place.then(|| other_frame(line, previous))?)
            .or_else(|| mention(line));
        if let Some(frame) = frame {
            frames.push(frame);
            // A line that opens with its place goes on with a message.
            taken.extend((!line.contains(": error") && !line.contains(" - ")).then_some(number));
        }
        previous = line;
    }
    if is_python {
        frames.reverse();
    }
    frames.dedup();
    frames.truncate(MOST_FRAMES);
    (frames, taken)
}

fn frame(found: &Captures) -> StackFrame {
    StackFrame {
        path: found["path"].replace('\\', "/"),
        line: found.name("line").and_then(|line| line.as_str().parse().ok()).unwrap_or(0),
        function: found.name("function").and_then(|function| last_name(function.as_str())),
    }
}

fn mention(line: &str) -> Option<StackFrame> {
    let found = (line.contains("::") || line.contains(')')).then(|| MENTION.captures(line))??;
    Some(frame(&found)).filter(|frame| is_code(&frame.path))
}

fn other_frame(line: &str, previous: &str) -> Option<StackFrame> {
    if let Some(found) = line.contains("at ").then(|| JAVA.captures(line)).flatten() {
        let frame = frame(&found);
        return Some(StackFrame {
            path: found["package"].replace('.', "/") + &frame.path,
            ..frame
        });
    }
    let found = PLACE.captures(line)?;
    let (frame, before) = (frame(&found), &line[..found.get_match().start()]);
    let function = match frame.path.rsplit('.').next() {
        _ if frame.function.is_some() => return Some(frame),
        // Go and Rust name the function on the line above.
        Some("go") if before.is_empty() => previous.rsplit_once('(').map(|(function, _)| function),
        Some("rs") if before == "at " => previous.split_once(": ").map(|(_, function)| function),
        _ => before
            .split_once('@')
            .or(before.split_once(" ("))
            .map(|(function, _)| function)
            .filter(|_| before.starts_with("at ") || before.contains('@')),
    };
    Some(StackFrame { function: function.and_then(last_name), ..frame })
}

/// `run` of `app::Job::run::{{closure}}`, `(*Job).run.func1` or `block in Job#run`.
fn last_name(function: &str) -> Option<String> {
    let is_synthetic = |part: &&str| {
        let is_number = |text: &str| text.bytes().all(|b| b.is_ascii_digit());
        let is_hash = |text: &str| text.len() >= 16 && text.bytes().all(|b| b.is_ascii_hexdigit());
        part.starts_with(['<', '{', '['])
            || part.ends_with(']')
            || *part == "lambda"
            || part.strip_prefix("func").is_some_and(is_number)
            || part.strip_prefix('h').is_some_and(is_hash)
            || is_number(part)
    };
    function
        .rsplit(['.', ':', '#', ' ', '$'])
        .find(|part| !is_synthetic(part))
        .filter(|name| *name != "at")
        .map(str::to_owned)
}

/// Whether `line` is a compiler's or a test runner's word about a place.
pub(super) fn is_diagnostic(line: &str) -> bool {
    line.contains(' ') && !line.contains(['\\', '|']) && mention(line).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(trace: &str) -> String {
        let show = |frame: &StackFrame| {
            format!("{}:{} {}", frame.path, frame.line, frame.function.as_deref().unwrap_or("-"))
        };
        frames(trace).0.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_language_reads_innermost_first() {
        for (trace, expected) in [
            (
                "  File \"a.py\", line 3, in <module>\n    go()\n  File \"C:\\x\\b.py\", line 9, in go",
                "C:/x/b.py:9 go, a.py:3 -",
            ),
            (
                "    at Cart.add (file:///srv/cart.js:12:5)\n    at /srv/app.js:3:1",
                "///srv/cart.js:12 add, /srv/app.js:3 -",
            ),
            ("\tat com.shop.Cart$Line.lambda$add$0(Cart.java:41)", "com/shop/Cart.java:41 add"),
            ("main.(*Cart).Add.func1(0xc0)\n\t/src/cart.go:27 +0x1d", "/src/cart.go:27 Add"),
            (
                "panicked at src/a.rs:4:9:\n  2: shop::Cart::add::{{closure}}\n      at ./src/b.rs:8:5",
                "src/a.rs:4 -, ./src/b.rs:8 add",
            ),
            (
                "lib/cart.rb:7:in 'block in Cart#add': no\n\tfrom app.rb:2:in `run'",
                "lib/cart.rb:7 add, app.rb:2 run",
            ),
        ] {
            assert_eq!(read(trace), expected);
        }
    }
}
