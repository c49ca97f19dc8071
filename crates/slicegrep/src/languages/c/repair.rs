//! Blanks what only the preprocessor understands, and that keeps the grammar from reading a file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::facts::reader::Reader;
use crate::syntax::facts::{ByteRange, UseKind, Wanted};
use crate::text::{for_each_word, is_among, lines};

/// Blanks the macros that stand where C has only keywords, such as those that export a function.
pub(super) fn without_marks(text: &str) -> Option<String> {
    static MARKS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let patterns = [
            r"\b(?:class|struct|union)[ \t]+(MARK(?:\([^()\n]*\))?)[ \t]+[A-Za-z_][\w:]*\s*(?:final\s*)?[:{]",
            r"\benum[ \t]+(MARK)[ \t]+[A-Za-z_]\w*\s*(?::\s*[a-z][\w: ]*)?\{",
            r"\bclass[ \t]+(MARK(?:\([^()\n]*\))?)[ \t]+[A-Za-z_]\w*;",
            // `struct POINT corner;` is a variable, so here the macro has to say what it is.
            r"\b(?:struct|union)[ \t]+(\w*(?:API|EXPORT|IMPORT|PUBLIC|VISIBLE|VISIBILITY|DECLSPEC))[ \t]+[A-Za-z_]\w*;",
            r"(?m)^[ \t]*(?:(?:static|extern|inline)[ \t]+)*(MARK)[ \t]+[a-zA-Z_][\w:<>]*[ \t*&]+[a-zA-Z_]",
            r"(?m)^[ \t]*(?:[a-zA-Z_]\w*[ \t*]+)+(MARK)[ \t]+\*?[a-zA-Z_]\w*[ \t]*\(",
            r"(?m)^[ \t]*(?:[\w:<>,*&]+[ \t]+){2,}(MARK\([^()\n]*\));",
            r"(?m)^(?:[ \t]*[\w:<>,*&~]+[ \t]+)+[\w:*&]+\([^()]*\)(?:\s+const)?\s+(MARK(?:\([^()\n]*\))?)\s*[;{]",
            r#"(?m)^(#[ \t]*if.*__cplusplus.*\n[ \t]*(?:extern "C" \{|\}).*\n#[ \t]*endif)"#,
        ];
        let compile = |pattern: &&str| {
            Regex::new(
                &pattern
                    .replace("MARK", "_*[A-Z][A-Z0-9_]{3,}")
                    .replace(r"\w", "[[:word:]]")
                    .replace(r"\b", r"(?-u:\b)"),
            )
        };
        patterns.iter().map(compile).collect::<Result<_, _>>().expect("valid patterns")
    });
    let mut code = text.to_owned();
    let odd = [
        lone_macros(text),
        misplaced(text),
        before_variables(text),
        labels_before_directives(text),
        conditions_in_expressions(text),
    ];
    odd.into_iter().flatten().for_each(|range| blank(&mut code, range));
    for pattern in MARKS.iter() {
        let mut from = 0;
        while let Some(mark) =
            pattern.captures_at(&code, from).and_then(|found| found.get(1)).map(|mark| mark.range())
        {
            from = mark.end;
            blank(&mut code, mark);
        }
    }
    (code != text).then_some(code)
}

/// Notes the macros that are blanked in `code` as uses.
pub(super) fn read_marks(reader: &mut Reader, code: &str) {
    let text = reader.whole_text();
    if text == code {
        return;
    }
    for_each_word(text, |start, word| {
        if code.as_bytes()[start] == b' ' && !word.contains(char::is_lowercase) {
            let at = ByteRange::new(start, word.len());
            // What stands between a macro's brackets may be anything.
            if text[..start].rsplit('\n').next().is_some_and(|before| before.contains(['(', '#'])) {
                return;
            }
            let named = reader.name_at(at, at.into());
            reader.mark(named, UseKind::Read, Wanted::Any);
        }
    });
}

fn blank(code: &mut String, range: Range<usize>) {
    let spaces: String =
        code[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    code.replace_range(range, &spaces);
}

/// Macros that have a line to themselves where a declaration or a statement could start.
fn lone_macros(text: &str) -> Vec<Range<usize>> {
    static LONE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^_*[A-Z][A-Z0-9]*_[A-Z0-9_]+(?:\([^;{}]*\))?$").expect("a valid pattern")
    });
    let filled: Vec<(usize, &str)> =
        lines(text).filter(|(_, line)| !line.trim().is_empty()).collect();
    let (mut found, mut is_at_start) = (Vec::new(), true);
    for (position, &(start, line)) in filled.iter().enumerate() {
        let code = code_of(line);
        let next = filled.get(position + 1).map_or("", |(_, next)| next.trim_start());
        // A body or an operator behind it makes it a part of something else.
        let goes_on =
            next.starts_with(['{', '(', ')', '=', '<', '.', '|', '&', '?', ':', '"', ',', ';']);
        let is_lone = is_at_start
            && !goes_on
            && code.matches('(').count() == code.matches(')').count()
            && LONE.is_match(code);
        found.extend(is_lone.then(|| start..start + line.find(code).unwrap_or(0) + code.len()));
        let is_comment = code.is_empty() || code.starts_with('*');
        if !is_comment && !is_lone {
            is_at_start = code.ends_with([';', '{', '}', ':'])
                || (code.starts_with('#') && !code.ends_with('\\'));
        }
    }
    found
}

/// The grammar wants a statement behind a label, and takes the condition of an `#ifdef` there for a type.
fn labels_before_directives(text: &str) -> Vec<Range<usize>> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*([[:word:]]+:)(?:\s|/\*[^*]*\*/|//.*\n)*#")
            .expect("a valid pattern")
    });
    let labels = LABEL.captures_iter(text).filter_map(|found| found.get(1));
    let is_label =
        |label: &regex::Match| !is_among(label.as_str(), "default: public: protected: private:");
    labels.filter(is_label).map(|label| label.range()).collect()
}

/// `line` without its comment and the space around.
fn code_of(line: &str) -> &str {
    line.split("/*").next().and_then(|code| code.split("//").next()).unwrap_or("").trim()
}

/// The directives of each `#if` inside an expression or a list, where the grammar allows none. All branches stay.
fn conditions_in_expressions(text: &str) -> Vec<Range<usize>> {
    let code = |(start, line): (usize, &str)| {
        let start = start + line.len() - line.trim_start().len();
        start..start + code_of(line).len()
    };
    let mut filled = lines(text).map(code).filter(|code| !code.is_empty()).peekable();
    let (mut found, mut open, mut before, mut is_in_enum) = (Vec::new(), Vec::new(), "", false);
    while let Some(range) = filled.next() {
        let code = &text[range.clone()];
        let Some(directive) = code.strip_prefix('#').map(str::trim_start) else {
            is_in_enum = (is_in_enum || code.split(' ').any(|word| word == "enum"))
                && !code.contains([';', '}']);
            before = code;
            continue;
        };
        if directive.starts_with("if") {
            let next = filled.peek().map_or("", |next| &text[next.clone()]);
            open.push(!is_in_enum && is_joined(before, next));
        }
        let is_condition = ["if", "el", "endif"].iter().any(|word| directive.starts_with(word));
        found.extend((is_condition && open.last() == Some(&true)).then_some(range));
        if directive.starts_with("endif") {
            open.pop();
        }
    }
    found
}

/// Whether two lines of code are parts of one expression or list.
fn is_joined(before: &str, next: &str) -> bool {
    before.ends_with([',', '(', '=', '|', '&', '?'])
        || before == ":"
        || before.ends_with(") :")
        || (next.starts_with([',', ':', '|', '&', '?']) && !next.starts_with("::"))
}

/// Directives among the constants of an enumeration, and comments inside a macro of several lines.
fn misplaced(text: &str) -> Vec<Range<usize>> {
    static PLACES: LazyLock<[[Regex; 2]; 2]> = LazyLock::new(|| {
        let patterns = [
            [
                r"(?-u:\b)enum[[:word:] ]*\{[^{}]*\}",
                r"(?m)^[ \t]*#[ \t]*(?:define|undef)(?:.*\\\n)*.*",
            ],
            [r"(?m)^[ \t]*#[ \t]*define(?:.*\\\n)+.*", r"/\*.*?\*/"],
        ];
        patterns.map(|pair| pair.map(|pattern| Regex::new(pattern).expect("a valid pattern")))
    });
    let mut found = Vec::new();
    for [around, inner] in PLACES.iter() {
        for whole in around.find_iter(text) {
            found.extend(
                inner
                    .find_iter(whole.as_str())
                    .map(|part| whole.start() + part.start()..whole.start() + part.end()),
            );
        }
    }
    found
}

/// Macros between the type and the name of a file's variable.
fn before_variables(text: &str) -> Vec<Range<usize>> {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)^(?:\w+[ *]+)*?(\w+)[ *]+([A-Z][A-Z0-9_]{3,}) +\*?[a-z_]\w* *[\[=;]")
            .expect("a valid pattern")
    });
    // Behind these words, or another macro, what looks like a macro may be the type.
    let is_type = |word: &str| {
        word.contains(char::is_lowercase)
            && !is_among(
                word,
                "class const constexpr enum extern inline register static struct typedef union unsigned volatile",
            )
    };
    let variables = VARIABLE.captures_iter(text).filter(|variable| is_type(&variable[1]));
    variables.filter_map(|variable| Some(variable.get(2)?.range())).collect()
}
