//! Style sheets.

use crate::languages::language::Language;
use crate::syntax::Kind::Type;
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::{DOUBLE, Lexicon, SINGLE, STARS};
use crate::syntax::nodes::child_where;
use crate::syntax::outline::LineClass::{Comment, Import};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is};
use crate::syntax::outline::names::{Names, Site};
use crate::syntax::{Grammar, Kind, Syntax, Table};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("css scss less", Syntax::Grammar(&LEXICON, &GRAMMAR))];

const LEXICON: Lexicon =
    Lexicon { quotes: &[STARS, DOUBLE, SINGLE], imports: &["@import ", "@use "], ..Lexicon::BARE };

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_css::LANGUAGE.into(), &[OUTLINE], &[ROLES]).with_bodies("block");

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("plain_value", Role::Name),
    ("comment js_comment string_content", Role::Text),
    ("arguments", Role::Uses),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", Is(Comment)),
    ("rule_set keyframes_statement declaration", Define(Type, rule)),
    ("import_statement", Is(Import)),
];

/// A rule goes by its first class or id, or else by its selectors. A custom property is a value.
fn rule<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let first = site.node.named_child(0);
    if site.node.kind() == "declaration" {
        let custom = first.filter(|name| site.text(*name).starts_with("--"));
        return Site { kind: Kind::Value, ..site }.found_whole(custom);
    }
    let mut all = site.found_whole(first);
    for found in &mut all {
        let own = found
            .name
            .strip_prefix(['.', '#'])
            .map(|rest| rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        (found.owns, found.body) = (false, child_where(site.node, |kind| kind.contains("block")));
        match own.and_then(|mut parts| parts.next()) {
            Some(name) => found.name = name,
            None if site.node.kind() == "rule_set" => found.kind = Kind::Block,
            None => {}
        }
    }
    all
}
