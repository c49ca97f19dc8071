//! HCL, Terraform's language.

use tree_sitter::Node;

use crate::languages::language::Language;
use crate::syntax::Kind::{Type, Value};
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::outline::LineClass::{Comment, Docstring};
use crate::syntax::outline::NodeRule::{Define, Is, IsIf};
use crate::syntax::outline::names::{self, NameNode, Names, Site};
use crate::syntax::outline::{NodeRule, is_word};
use crate::syntax::{Grammar, Kind, Syntax, Table};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("tf tfvars hcl", Syntax::Grammar(&Lexicon::HASHES, &GRAMMAR))];

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_hcl::LANGUAGE.into(), &[OUTLINE], &[ROLES])
    .guarded_by(is_shallow)
    .with_bodies("block");

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("identifier", Role::Name),
    ("comment template_literal", Role::Text),
    ("function_call get_attr variable_expr", Role::Uses),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("block", Define(Type, block)),
    ("attribute", Define(Value, attribute)),
];

/// `resource "kind" "name"` is `kind.name`, as references write it.
fn block<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let mut cursor = site.node.walk();
    let labels: Vec<Node> =
        site.node.named_children(&mut cursor).filter(|part| part.kind() == "string_lit").collect();
    match labels[..] {
        [.., owner, name] => {
            vec![NameNode { owner: site.text(owner).trim_matches('"'), ..site.found(name) }]
        }
        [name] => vec![site.found(name)],
        [] => {
            let is_top = site.node.start_position().column == 0;
            let found = |at| NameNode { kind: Kind::Block, owns: false, ..site.found(at) };
            site.node.named_child(0).filter(|_| is_top).map(found).into_iter().collect()
        }
    }
}

/// A local value, or a variable's at the top of a file.
fn attribute<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let before = site.text[..site.parent.start_byte()].trim_end();
    let is_local = before.strip_suffix('{').is_some_and(|head| head.trim_end().ends_with("locals"));
    site.found_whole(
        site.node.named_child(0).filter(|_| is_local || site.node.start_position().column == 0),
    )
}

/// HCL saves eight bytes for each open string or interpolation, and a heredoc's name.
fn is_shallow(text: &str) -> bool {
    const MAX_DEPTH: usize = 20;
    let mut depth = 0_usize;
    let is_shallow = text.bytes().all(|byte| {
        depth = (depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        depth <= MAX_DEPTH
    });
    is_shallow
        && text
            .split("<<")
            .skip(1)
            .all(|rest| rest.bytes().take_while(|&byte| is_word(byte) || byte == b'-').count() < 30)
}
