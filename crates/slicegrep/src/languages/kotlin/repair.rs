//! Rewrites what its grammar misreads, so that every offset stays.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Words that the grammar takes for keywords, even where a statement starts with a variable of their name.
const MODIFIERS: &str =
    "abstract|external|final|infix|inline|internal|open|override|private|protected|public|sealed";

struct Repair {
    pattern: Regex,
    rewrite: fn(&Captures) -> String,
}

static REPAIRS: LazyLock<[Repair; 4]> = LazyLock::new(|| {
    let repair = |pattern: &str, rewrite| Repair {
        pattern: Regex::new(pattern).expect("a valid pattern"),
        rewrite,
    };
    [
        // A line must end between a class's last member and its closing brace.
        repair(
            r#"(?m)^([^/"\n]*\b(?:class|object|interface)\b.*\{.*\S) (\}\)*[ \t]*)$"#,
            |found| format!("{}\n{}", &found[1], &found[2]),
        ),
        // None may end between a class's name and its constructor.
        repair(
            r#"(?m)^[^/"*\n]*\bclass\b[^{(\n]*\n(?:[ \t]*@.*\n)*[ \t]*(?:@\S+ )*(?:\w+ )*constructor\b"#,
            |found| found[0].replace('\n', " "),
        ),
        // An accessor may have no annotation.
        repair(r"(?m)^([ \t]*@\w+(?:\([^()\n]*\))?)(\s+(?:get\(\)|set\(\w+\)))", |found| {
            " ".repeat(found[1].len()) + &found[2]
        }),
        repair(
            &format!(
                r"(?m)(^[ \t]*|\{{ )((?:{MODIFIERS}|get|set|by|where)(?: [-+]?= |\.|\[)|(?:{MODIFIERS})\(|get\(\w|(?:in|as)\d)"
            ),
            |found| format!("{}x{}", &found[1], &found[2][1..]),
        ),
    ]
});

pub(super) fn repaired(text: &str) -> Option<String> {
    let mut code = Cow::from(text);
    for Repair { pattern, rewrite } in REPAIRS.iter() {
        if let Cow::Owned(changed) = pattern.replace_all(&code, rewrite) {
            code = changed.into();
        }
    }
    (code != text).then(|| code.into_owned())
}
