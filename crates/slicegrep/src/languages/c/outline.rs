//! What the nodes of its grammar mean for an outline.

use tree_sitter::Node;

use crate::syntax::Kind::{Function, Macro, Module, Type, Value};
use crate::syntax::nodes::{child, child_where};
use crate::syntax::outline::LineClass::{Comment, Decorator, Import};
use crate::syntax::outline::NodeRule::{Define, Is, Scope, Wrapper};
use crate::syntax::outline::names::{self, MAX_STEPS, NameNode, Names, Site};
use crate::syntax::outline::{NodeRule, is_statement};
use crate::syntax::{Kind, Table};

pub(super) const RULES: Table<NodeRule> = &[
    ("comment", Is(Comment)),
    ("function_definition", Define(Function, declarators)),
    ("declaration field_declaration", Define(Value, declarators)),
    ("type_definition", Define(Type, declarators)),
    ("struct_specifier union_specifier enum_specifier", Define(Type, with_body)),
    ("class_specifier", Define(Type, with_body)),
    ("alias_declaration concept_definition", Define(Type, names::named)),
    ("namespace_definition", Define(Module, names::named)),
    ("enumerator", Define(Value, names::constant)),
    ("preproc_def preproc_function_def", Define(Macro, names::named)),
    ("template_declaration", Wrapper),
    ("compound_statement friend_declaration", Scope),
    ("attribute_declaration", Is(Decorator)),
    ("preproc_include using_declaration module_import", Is(Import)),
];

pub(super) const OBJECTIVE_C: Table<NodeRule> = &[
    ("class_interface class_implementation protocol_declaration", Define(Type, objective_c)),
    ("method_declaration method_definition", Define(Function, objective_c)),
    ("struct_declarator", Define(Value, objective_c)),
];

/// `struct name` only defines when a body follows.
fn with_body<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    site.field("body").map_or_else(Vec::new, |_| names::named(site))
}

/// The names in a declaration's declarators.
fn declarators<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let tag = site.field("type").filter(|at| at.child_by_field_name("body").is_some());
    let tag = tag.and_then(|at| at.child_by_field_name("name")).map(|at| site.text(at));
    // A parse that lost its way takes `return name;` for a declaration.
    if site.text(site.node).starts_with("return ") {
        return Vec::new();
    }
    let external = site.text(site.node).starts_with("extern ");
    let read = |declarator: Node<'t>| {
        let (at, callable) = declared(declarator)?;
        let mut found = site.found(behind_macro(site, at).unwrap_or(at));
        // A test macro's last argument names the function: `TEST(name) {`, `TEST(Suite, name) {`.
        let headed = declarator.kind() == "parenthesized_declarator";
        if found.name.starts_with("TEST") && site.field("type").is_none() {
            let arguments = declarator.child_by_field_name("parameters");
            let last = arguments.and_then(|list| list.named_children(&mut list.walk()).last());
            found.name = last.map_or(found.name, |last| site.text(last));
        }
        if site.kind == Kind::Value {
            found.kind = if callable { Kind::Function } else { Kind::Value };
            found.declaration = callable || external;
        } else if site.kind == Kind::Function && !callable && !headed {
            return None;
        }
        // The members of `typedef struct a { ... } b;` belong to `a`.
        found.owns = tag.is_none();
        found.is_named_last = site.kind == Kind::Type;
        // In a function, what parses as one is a loop macro or a constructed variable.
        let misread = found.kind == Kind::Function && site.local;
        (!misread && !is_statement(found.name.as_bytes()) && tag != Some(found.name))
            .then_some(found)
    };
    site.node.children_by_field_name("declarator", &mut site.node.walk()).filter_map(read).collect()
}

/// In `int EXPORT heat = 1;` the grammar takes the macro for the name, and the name for an error.
fn behind_macro<'t>(site: Site<'t, '_>, at: Node<'t>) -> Option<Node<'t>> {
    let is_macro = !site.text(at).contains(char::is_lowercase);
    let error = is_macro.then(|| at.next_sibling()).flatten().filter(Node::is_error)?;
    child(error, "identifier").filter(|_| error.child_count() == 1)
}

/// The name in a declarator, and whether it is a function's rather than a pointer's to one.
fn declared(mut node: Node) -> Option<(Node, bool)> {
    let mut callable = false;
    for _ in 0..MAX_STEPS {
        match node.kind() {
            "function_declarator" => callable = true,
            "pointer_declarator" | "reference_declarator" | "array_declarator" => callable = false,
            "structured_binding_declarator" => return None,
            kind if kind.ends_with("_declarator") => {}
            _ => return Some((node, callable)),
        }
        node = node.child_by_field_name("declarator").or_else(|| {
            child_where(node, |kind| kind.ends_with("_declarator") || kind.ends_with("identifier"))
                .or_else(|| child(node, "operator_name"))
        })?;
    }
    None
}

fn objective_c<'t, 'a>(site: Site<'t, 'a>) -> Names<'t, 'a> {
    let inner = |node: &Node<'t>| {
        child_where(*node, |kind| kind.ends_with("identifier") || kind.ends_with("_declarator"))
    };
    let name = std::iter::successors(inner(&site.node), inner).take(4).last();
    let (body, declaration) = (
        child(site.node, "compound_statement"),
        matches!(site.node.kind(), "method_declaration" | "class_interface"),
    );
    name.map(|at| NameNode { body, declaration, ..site.found(at) }).into_iter().collect()
}
