//! Shell scripts.

use crate::languages::language::Language;
use crate::syntax::Kind::{Function, Value};
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::{DOUBLE, Functions, HASH, Lexicon, Quote, SINGLE};
use crate::syntax::outline::LineClass::{Comment, Docstring, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf};
use crate::syntax::outline::names::{self, Names, Site};
use crate::syntax::{Grammar, Syntax, Table};

pub(super) static LANGUAGES: [Language; 2] = [
    Language {
        interpreters: "sh",
        ..Language::code("sh bash zsh ksh bats", Syntax::Grammar(&LEXICON, &GRAMMAR))
    },
    Language::code("fish", Syntax::Layout(&LEXICON)),
];

const LEXICON: Lexicon = Lexicon {
    quotes: &[HASH, DOUBLE, Quote { escapes: false, ..SINGLE }],
    imports: &["source ", ". "],
    functions: Functions::Bare,
    ..super::ruby::LEXICON
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_bash::LANGUAGE.into(), &[OUTLINE], &[ROLES])
    .guarded_by(has_small_heredocs);

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("word variable_name", Role::Name),
    ("comment heredoc_content raw_string string_content", Role::Text),
    ("command_name simple_expansion", Role::Uses),
    ("variable_assignment", Role::UsesIn("value")),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("function_definition", Define(Function, |site| site.found_whole(site.field("name")))),
    ("variable_assignment", Define(Value, variable)),
    ("command", IsIf(Import, |node, text| names::starts_with(node, text, &["source ", ". "]))),
];

/// Not one that is set for a single command.
fn variable<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    site.found_whole(
        site.field("name")
            .filter(|name| name.kind() == "variable_name" && site.parent.kind() != "command"),
    )
}

/// The shell saves the name of each heredoc that is open, with seven bytes more. Those of one line
/// are open at once, and so are those that never end.
fn has_small_heredocs(text: &str) -> bool {
    const MAX_STATE: usize = 900;
    let (mut open, mut state) = (Vec::new(), 0);
    for line in text.lines() {
        if let Some((_, size)) = open.pop_if(|(name, _)| *name == line.trim()) {
            state -= size;
        }
        for rest in line.split("<<").skip(1).filter(|rest| !rest.starts_with('<')) {
            let rest = rest.trim_start_matches(['-', ' ', '\t']);
            let name = match rest.chars().next() {
                Some(quote @ ('\'' | '"')) => rest[1..].split(quote).next(),
                _ => rest.split_ascii_whitespace().next(),
            };
            let name = name.unwrap_or("");
            open.push((
                name.trim_start_matches('\\').trim_end_matches([';', ')']),
                name.len() + 12,
            ));
            state += name.len() + 12;
            if state > MAX_STATE {
                return false;
            }
        }
    }
    true
}
