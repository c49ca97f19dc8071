//! A function's signature in a form that only a real change alters.

use super::FileVersion;
use crate::languages::{Colon, Language};
use crate::syntax::{Definition, LineKind};

pub(super) fn signature(version: &FileVersion, definition: &Definition) -> String {
    let lines = definition
        .signature
        .lines()
        .filter(|&line| version.outline.lines[line] != LineKind::Comment);
    let text: String = lines
        .flat_map(|line| version.text.line(line).chars())
        .filter(|letter| !letter.is_whitespace())
        .collect();
    let end = body_start(&text, Language::of(&version.path, version.text.as_str()).colon);
    // A formatter may add a comma.
    text[..end].replace(",)", ")").trim_end_matches(',').to_owned()
}

/// Whether the `new` signature is the `old` with further parameters behind its own.
pub(super) fn is_extended(old: &str, new: &str) -> bool {
    old.match_indices(')').any(|(at, _)| {
        let added = new.strip_prefix(&old[..at]).and_then(|rest| rest.strip_suffix(&old[at..]));
        added.is_some_and(|added| added.starts_with(',') || old[..at].ends_with('('))
    })
}

/// A body may start on the signature's line. `text` has no spaces.
fn body_start(text: &str, colon: Colon) -> usize {
    let (mut depth, mut angles, mut has_parameters) = (0usize, 0usize, false);
    for (at, sign) in text.char_indices() {
        let before = &text[..at];
        let starts_body = match sign {
            '{' => !["interface", "struct", ":", "|", "&"].iter().any(|end| before.ends_with(end)),
            ':' if colon == Colon::Body => true,
            ':' => before.ends_with(')') && colon == Colon::Initializers,
            _ => sign == '=',
        };
        match sign {
            _ if starts_body && has_parameters && depth + angles == 0 => return at,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '<' if has_parameters && depth == 0 && !text[at..].starts_with("<-") => angles += 1,
            '>' if depth == 0 && !before.ends_with(['-', '=']) => angles = angles.saturating_sub(1),
            _ => {}
        }
        has_parameters |= sign == ')';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::body_start;

    #[test]
    fn a_signature_ends_where_its_body_starts() {
        for (suffix, signature, body) in [
            ("go", "func (r *T) F(a interface{}, b int) (interface{}, error)", "{ return }"),
            ("go", "func F() map[string]struct{}", "{"),
            ("go", "func F() <-chan int", "{ return c }"),
            ("py", "def f(a=g(), b={}, c=lambda: 1) -> int", ": return 1"),
            ("ts", "f(a = g(), { b }: Bag): Promise<{ c: number }>", "{ return 1 }"),
            ("ts", "const f = (a: number): string", "=> `${a}`"),
            ("kt", "fun f(a: Int = 1): List<Int>", "= listOf(a)"),
            ("php", "function f($a): ?int", "{"),
            ("rs", "fn f(a: u8) -> impl Iterator<Item = u8>", "{ a..9 }"),
            ("cpp", "Kiln::Kiln(int heat)", ": heat_(heat) {}"),
        ] {
            let [signature, body] = [signature, body].map(|part| part.replace(' ', ""));
            let text = format!("{signature}{body}");
            assert_eq!(
                &text[..body_start(&text, super::Language::of_path(&format!("a.{suffix}")).colon)],
                signature
            );
        }
    }
}
