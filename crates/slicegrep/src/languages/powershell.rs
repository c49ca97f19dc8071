//! PowerShell.

use tree_sitter::Node;

use crate::languages::language::Language;
use crate::syntax::Kind::{Function, Type, Value};
use crate::syntax::facts::reader::Role;
use crate::syntax::lexicon::Lexicon;
use crate::syntax::nodes::{child, child_where};
use crate::syntax::outline::LineClass::{Comment, Docstring};
use crate::syntax::outline::NodeRule;
use crate::syntax::outline::NodeRule::{Define, Is, IsIf, Scope};
use crate::syntax::outline::names::{self, Names, Site};
use crate::syntax::{Grammar, Syntax, Table};

pub(super) static LANGUAGES: [Language; 1] =
    [Language::code("ps1 psm1", Syntax::Grammar(&Lexicon::HASHES, &GRAMMAR))];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_powershell::LANGUAGE.into(), &[OUTLINE], &[ROLES]);

/// Enough to tell a use of a name from what may define it.
const ROLES: Table<Role> = &[
    ("command_name type_identifier", Role::Name),
    ("comment", Role::Text),
    ("command type_name", Role::Uses),
];

const OUTLINE: Table<NodeRule> = &[
    ("comment", IsIf(Docstring, names::is_shebang)),
    ("comment", Is(Comment)),
    ("function_statement class_method_definition", Define(Function, definition)),
    ("class_statement enum_statement", Define(Type, definition)),
    ("class_property_definition enum_member assignment_expression", Define(Value, definition)),
    ("statement_block script_block", Scope),
];

fn definition<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let assigned = child(site.node, "left_assignment_expression");
    let is_variable =
        |node: &Node| site.text(*node).strip_prefix('$').is_some_and(crate::text::is_identifier);
    let name =
        child_where(site.node, |kind| matches!(kind, "function_name" | "simple_name" | "variable"));
    site.found_whole(name.or(assigned.filter(is_variable)))
}
