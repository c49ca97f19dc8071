//! Splits a question or a pasted report into passages that count for what they are.

/// What a passage is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Title,
    Prose,
    /// Between backticks in a sentence.
    Quoted,
    Code,
    Error,
}

/// A single line has its title in its first sentence, or else in about this many bytes.
const TITLE_BYTES: usize = 80;
/// Form labels and lines about the reporter's machine.
const FORM_LINES: &[&str] = &[
    "actual behavio", "additional context", "browser", "checklist", "describe the bug",
    "description", "environment", "expected behavio", "expected result", "os", "operating system",
    "platform", "python version", "screenshots", "steps to reproduce", "to reproduce",
    "traceback (most recent", "version", "signed-off-by", "co-authored-by",
];

/// Boilerplate, and the lines numbered in `frames`, are in no passage.
pub(super) fn passages<'a>(text: &'a str, frames: &[usize]) -> Vec<(Field, &'a str)> {
    let mut passages = Vec::new();
    if !text.contains('\n') {
        let reach = text.floor_char_boundary(TITLE_BYTES);
        let end = text[..reach]
            .find(". ")
            .or(text[reach..].find(' ').map(|at| reach + at))
            .unwrap_or(text.len());
        push_sentence(&mut passages, Field::Title, &text[..end]);
        push_sentence(&mut passages, Field::Prose, &text[end..]);
        return passages;
    }
    let (mut in_fence, mut in_comment) = (false, false);
    for (number, line) in text.lines().enumerate() {
        let mut bare = line.trim();
        if in_comment || (!in_fence && bare.starts_with("<!--")) {
            in_comment = !bare.contains("-->");
            bare = bare.split_once("-->").map_or("", |(_, after)| after);
        }
        if bare.starts_with("```") || bare.starts_with("~~~") {
            in_fence = !in_fence;
        } else if bare.is_empty()
            || frames.binary_search(&number).is_ok()
            || is_form_line(bare)
            || is_banner(bare)
        {
            // Counts for nothing.
        } else if is_error(bare) {
            passages.push((Field::Error, bare));
        } else if in_fence
            || line.starts_with("    ")
            || line.starts_with('\t')
            || bare.starts_with(">>>")
        {
            passages.push((Field::Code, bare));
        } else if number == 0 {
            push_sentence(&mut passages, Field::Title, bare);
        } else if !is_template_line(bare) {
            push_sentence(&mut passages, Field::Prose, bare);
        }
    }
    passages
}

fn push_sentence<'a>(passages: &mut Vec<(Field, &'a str)>, field: Field, sentence: &'a str) {
    for (number, piece) in sentence.split('`').enumerate() {
        let field = if number % 2 == 1 && field == Field::Prose { Field::Quoted } else { field };
        let mut rest = piece;
        // An address says nothing, unless it leads to a file: `frames` and `paths` read those.
        while let Some((before, address)) =
            rest.split_once("https://").or(rest.split_once("http://"))
        {
            passages.push((field, before));
            rest = address.split_once(' ').map_or("", |(_, after)| after);
        }
        passages.push((field, rest));
    }
}

/// A label from an issue form, alone or with a short value.
fn is_form_line(line: &str) -> bool {
    let line = line.trim_start_matches(['-', '*', '#', ' ']);
    let (label, value) = line.split_once(':').unwrap_or((line, ""));
    let label = label.trim_end_matches('*').to_lowercase();
    let is_label = |known: &&str| {
        label
            .strip_prefix(known)
            .is_some_and(|rest| rest.len() <= 12 && (known.len() > 8 || rest.is_empty()))
    };
    (FORM_LINES.iter().any(is_label) || (label.ends_with(" version") && label.len() < 30))
        && value.split_whitespace().count() <= 4
}

/// What an interactive shell prints when it starts.
fn is_banner(line: &str) -> bool {
    let has_version = |name: &&str| {
        line.strip_prefix(*name).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    (["Python ", "IPython "].iter().any(has_version)
        && (line.contains("(default") || line.contains("(main") || line.contains(" -- ")))
        || (line.starts_with("Type ")
            && line.ends_with(['.', 'n'])
            && line.contains("for more information"))
        || (line.contains(" -> ")
            && ["? ", "%quickref", "help ", "object?"].iter().any(|start| line.starts_with(start)))
        || line.starts_with("Welcome to Node.js")
}

fn is_template_line(line: &str) -> bool {
    let is_heading = (line.starts_with('#') || (line.starts_with("**") && line.ends_with("**")))
        && line.len() < 60;
    is_heading
        || ["- [ ]", "- [x]", "- [X]", "* [ ]", "* [x]", "_No response_", "<details", "</details"]
            .iter()
            .any(|start| line.starts_with(start))
}

/// `ValueError: bad value`, `panic: ...`, `error[E0308]: ...`
fn is_error(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(label, _)| {
        let kind = label.rsplit(' ').next().unwrap_or(label);
        label.len() < 120
            && (["Error", "Exception", "Warning"].iter().any(|end| kind.ends_with(end))
                || ["panic", "error", "fatal"].contains(&kind))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_counts_for_nothing() {
        let report = "Cart forgets items\n<!-- Please search\nfirst -->\n### What happened?\n- [x] I have read the guide\n\
                      See https://example.com/a for `add`\n```py\ncart.add(1)\nKeyError: 'sku'\n```\n**Expected behavior**\n- OS: Arch Linux";
        let found: Vec<_> =
            passages(report, &[]).into_iter().filter(|(_, text)| !text.is_empty()).collect();
        let expected = [
            (Field::Title, "Cart forgets items"),
            (Field::Prose, "See "),
            (Field::Prose, "for "),
            (Field::Quoted, "add"),
            (Field::Code, "cart.add(1)"),
            (Field::Error, "KeyError: 'sku'"),
        ];
        assert_eq!(found, expected);
    }
}
