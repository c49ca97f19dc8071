//! Where a node of a syntax tree keeps the names that it defines.

use tree_sitter::Node;

use crate::outline::Kind;
use crate::outline::builder::MAX_NAME;
use crate::outline::line_classifier::cursor::is_word;
use crate::outline::line_classifier::is_statement;

/// How far a name is followed into nested declarators and types.
const MAX_STEPS: usize = 16;

/// A node that may define something.
#[derive(Clone, Copy)]
pub(crate) struct Site<'t, 'a> {
    pub node: Node<'t>,
    /// Kept here because a node finds its own parent by searching from the root.
    pub parent: Node<'t>,
    pub text: &'a str,
    /// What the grammar's rule expects.
    pub kind: Kind,
    /// Inside a function or a block.
    pub local: bool,
}

pub(crate) struct NameNode<'t, 'a> {
    /// The node that holds the name.
    pub at: Node<'t>,
    pub name: &'a str,
    pub owner: &'a str,
    pub kind: Kind,
    pub body: Option<Node<'t>>,
    pub declaration: bool,
    /// Counts even inside a function.
    pub constant: bool,
    pub owns: bool,
    pub test: bool,
    pub is_field: bool,
}

pub(crate) type Reader = for<'t, 'a> fn(Site<'t, 'a>) -> Vec<NameNode<'t, 'a>>;

impl<'t, 'a> Site<'t, 'a> {
    pub fn text(self, node: Node) -> &'a str {
        source(node, self.text)
    }

    pub fn field(self, name: &str) -> Option<Node<'t>> {
        self.node.child_by_field_name(name)
    }

    /// The definition that `at` names, perhaps behind owners: `A::b`, `a.b`.
    pub fn found(self, at: Node<'t>) -> NameNode<'t, 'a> {
        let path = self.text(at);
        let (owner, name) = unquoted(path).map_or_else(|| split_path(path), |name| ("", name));
        let body = self.field("body").or_else(|| child(self.node, is_body));
        NameNode {
            at,
            name,
            owner,
            kind: self.kind,
            body,
            declaration: body.is_none() && matches!(self.kind, Kind::Function | Kind::Module),
            constant: false,
            owns: true,
            test: false,
            is_field: false,
        }
    }

    /// The definition of `at` as `value`, which may make it a function or a class.
    fn holding(self, at: Node<'t>, value: Option<Node<'t>>) -> NameNode<'t, 'a> {
        // In `a = b = function`, `a` is a function too, and encloses `b` without owning it.
        let is_chain = |value: &Node| value.kind() == "assignment_expression";
        let owns = !value.is_some_and(|value| is_chain(&value));
        let next =
            |value: &Node<'t>| value.child_by_field_name("right").filter(|_| is_chain(value));
        let value = std::iter::successors(value, next).take(MAX_STEPS).last();
        // `useCallback(() => {...})` and `memo(function () {...})` still make a function.
        let wrapped = |call: &Node<'t>| {
            let callee =
                call.child_by_field_name("function").map(|it| self.text(it)).unwrap_or_default();
            let is_wrapper = ["useCallback", "memo", "forwardRef", "debounce", "throttle"]
                .iter()
                .any(|it| callee.rsplit('.').next() == Some(it));
            call.child_by_field_name("arguments").filter(|_| is_wrapper)?.named_child(0)
        };
        let value = value.as_ref().and_then(wrapped).or(value);
        let kind = match value.map(|value| value.kind()) {
            Some("arrow_function" | "function_expression" | "generator_function") => Kind::Function,
            Some("class") => Kind::Type,
            _ => return self.found(at),
        };
        NameNode {
            kind,
            owns,
            body: value.and_then(|v| v.child_by_field_name("body")),
            ..self.found(at)
        }
    }
}

pub(super) fn source<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or("")
}

pub(super) fn child<'t>(node: Node<'t>, wanted: impl Fn(&str) -> bool) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| wanted(child.kind()))
}

/// For the grammars that have no field for it.
fn is_body(kind: &str) -> bool {
    matches!(kind, "function_body" | "class_body" | "enum_class_body" | "block")
        || matches!(kind, "accessor_list" | "computed_property" | "arrow_expression_clause")
}

fn unquoted(text: &str) -> Option<&str> {
    ['"', '\'', '`'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

fn split_path(path: &str) -> (&str, &str) {
    let path = path.strip_prefix("r#").unwrap_or(path);
    // Only plain words are cut off: `operator<` and `[Symbol.iterator]` stay whole.
    let end = path.find("operator").unwrap_or(path.len());
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth <= 0 && matches!(c, '.' | ':' | '\\')
    };
    let cut = path[..end].rfind(is_separator).filter(|_| !path.starts_with('['));
    let (owner, name) = cut.map_or(("", path), |at| (&path[..at], &path[at + 1..]));
    let generic = name.find('<').filter(|&at| at > 0 && end == path.len());
    (owner, name[..generic.unwrap_or(name.len())].trim())
}

/// Follows the first of `fields` that each node has, down to one that has none.
fn innermost<'t>(node: Node<'t>, fields: &[&str]) -> Node<'t> {
    let inner = |node: &Node<'t>| match node.kind() {
        "pointer_type" if node.child_by_field_name("type").is_none() => node.named_child(0),
        _ => fields.iter().find_map(|field| node.child_by_field_name(field)),
    };
    std::iter::successors(Some(node), inner).take(MAX_STEPS).last().unwrap_or(node)
}

pub(crate) fn named<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    if site.kind != Kind::Value {
        return site.field("name").map(|at| site.found(at)).into_iter().collect();
    }
    // Go lists several names, and Swift's fields of this name also hold types.
    let mut cursor = site.node.walk();
    let names = site.node.children_by_field_name("name", &mut cursor);
    names
        .filter(|at| at.is_named() && !at.kind().ends_with("_type"))
        .map(|at| site.found(innermost(at, &["bound_identifier"])))
        .collect()
}

pub(crate) fn constant<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    named(site).into_iter().map(|found| NameNode { constant: true, ..found }).collect()
}

/// C's `struct name` only defines when a body follows.
pub(crate) fn with_body<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    site.field("body").map_or_else(Vec::new, |_| named(site))
}

/// The name is the first child that looks like one.
pub(crate) fn first_child<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let node = site.node;
    if node.kind() == "class_parameter" && child(node, |k| k == "val" || k == "var").is_none() {
        return Vec::new();
    }
    let at = child(node, |kind| {
        matches!(
            kind,
            "identifier" | "name" | "variable_name" | "variable_declaration" | "type_identifier"
        )
    });
    let at = at.map(|at| child(at, |kind| kind == "identifier" || kind == "name").unwrap_or(at));
    at.map(|at| site.found(at)).into_iter().collect()
}

/// A keyword stands in for the name.
pub(crate) fn keyword<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let at = child(site.node, |kind| {
        matches!(kind, "init" | "deinit" | "subscript" | "constructor" | "operator" | "this")
    });
    at.map(|at| site.found(at)).into_iter().collect()
}

/// Python's and Ruby's `name = value` and `a, b = value`.
pub(crate) fn assigned<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let Some(left) = site.field("left") else { return Vec::new() };
    let is_name = |at: &Node| matches!(at.kind(), "identifier" | "constant" | "type");
    if matches!(
        left.kind(),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "left_assignment_list"
    ) {
        return unpacked(site, left);
    }
    let name = Some(left).filter(is_name).map(|at| site.found(at));
    // In `a = b = value`, `a` encloses `b` without owning it.
    let plain = |found: NameNode<'t, 'a>| NameNode {
        name: found.name.split('[').next().unwrap_or(found.name),
        owns: false,
        ..found
    };
    name.map(plain).into_iter().collect()
}

/// The names that a pattern binds.
fn unpacked<'t, 'a>(site: Site<'t, 'a>, pattern: Node<'t>) -> Vec<NameNode<'t, 'a>> {
    let (mut names, mut waiting) = (Vec::new(), vec![pattern]);
    while let Some(node) = waiting.pop() {
        match node.kind() {
            "identifier" | "constant" | "shorthand_property_identifier_pattern" => {
                names.push(site.found(node))
            }
            "pair_pattern" => waiting.extend(node.child_by_field_name("value")),
            "assignment_pattern" | "object_assignment_pattern" => {
                waiting.extend(node.child_by_field_name("left"))
            }
            kind if kind.contains("pattern") || kind.contains("assignment") => {
                waiting.extend(node.named_children(&mut node.walk()))
            }
            _ => {}
        }
    }
    names
}

/// `self.name = ...` in a constructor, and a constructor's parameter that declares a field.
pub(super) fn field<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let at = match site.field("left") {
        Some(left) => Some(left)
            .filter(|it| matches!(site.text(*it).rsplit_once('.'), Some(("self" | "this", _)))),
        None if site.node.kind() == "property_promotion_parameter" => {
            site.field("name").and_then(|it| it.named_child(0))
        }
        None => child(site.node, |kind| kind == "accessibility_modifier" || kind == "readonly")
            .and(site.field("pattern")),
    };
    let is_function = site.field("right").is_some_and(|it| it.kind().contains("function"));
    let found = |at| NameNode { constant: true, owns: false, is_field: true, ..site.found(at) };
    at.filter(|_| !is_function).map(found).into_iter().collect()
}

/// `export { a as b }` and `pub use a as b` give a name that is defined nowhere else.
pub(super) fn renamed<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let is_list = |kind: &str| {
        matches!(
            kind,
            "export_clause"
                | "export_specifier"
                | "namespace_export"
                | "use_as_clause"
                | "use_list"
                | "scoped_use_list"
        )
    };
    let is_public =
        site.node.kind() == "export_statement" || site.text(site.node).starts_with("pub");
    let (mut names, mut waiting) = (Vec::new(), Vec::from_iter(is_public.then_some(site.node)));
    while let Some(node) = waiting.pop() {
        let alias = if node.kind() == "namespace_export" {
            node.named_child(0)
        } else {
            node.child_by_field_name("alias")
        };
        names.extend(
            alias
                .filter(|it| site.text(*it) != "default")
                .map(|at| NameNode { declaration: true, ..site.found(at) }),
        );
        waiting.extend(node.named_children(&mut node.walk()).filter(|it| is_list(it.kind())));
    }
    names
}

pub(super) fn record_components<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    if site.parent.kind() != "record_declaration" {
        return Vec::new();
    }
    site.node
        .named_children(&mut site.node.walk())
        .filter_map(|it| Some(site.found(it.child_by_field_name("name")?)))
        .collect()
}

/// `attr_reader :a, :b`, `alias new old` and the like.
pub(super) fn ruby_accessors<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let most = match site.field("method").map_or("alias", |it| site.text(it)) {
        "attr_reader" | "attr_writer" | "attr_accessor" => usize::MAX,
        "alias" | "alias_method" | "define_method" | "scope" => 1,
        _ => return Vec::new(),
    };
    let list = site.field("arguments").unwrap_or(site.node);
    let is_name = |it: &Node| it.kind() == "simple_symbol" || site.node.kind() == "alias";
    let found = |at| NameNode { declaration: false, body: None, ..site.found(at) };
    list.named_children(&mut list.walk()).take(most).filter(is_name).map(found).collect()
}

/// `it "title" do ... end`, in Ruby and Elixir.
pub(super) fn test_block<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let callee = site.field("method").or(site.field("target")).map_or("", |it| site.text(it));
    if !["describe", "context", "it", "test", "specify", "feature", "scenario"].contains(&callee) {
        return Vec::new();
    }
    let title =
        child(site.node, |kind| kind.starts_with("argument")).and_then(|it| it.named_child(0));
    let body = child(site.node, |kind| kind.ends_with("block"));
    let block = |at| NameNode { owns: false, test: true, body: None, ..site.found(at) };
    body.and(title).map(block).into_iter().collect()
}

/// JavaScript's variables and fields.
pub(crate) fn bound<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let name = site.field("name").or_else(|| site.field("property"));
    if let Some(pattern) = name.filter(|at| at.kind().ends_with("_pattern")) {
        return unpacked(site, pattern);
    }
    name.map(|at| site.holding(at, site.field("value"))).into_iter().collect()
}

/// JavaScript's `key: function`, `a.b = function` and `exports.name = value`.
pub(crate) fn attached<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let value = site.field("value").or_else(|| site.field("right"));
    let name = site.field("key").or_else(|| site.field("left"));
    // The left of an assignment can be any expression, of any length.
    let name =
        name.filter(|at| at.kind() != "subscript_expression" && at.byte_range().len() <= MAX_NAME);
    let Some(mut found) = name.map(|at| site.holding(at, value)) else { return Vec::new() };
    if site.text(found.at) == "module.exports" {
        let own = value.and_then(|value| value.child_by_field_name("name"));
        found.name = own.map_or("", |own| site.text(own));
    }
    if !found.owner.bytes().all(|byte| is_word(byte) || byte == b'.') {
        found.owner = "";
    }
    let one_line = site.node.start_position().row == site.node.end_position().row;
    let wanted = match found.kind {
        Kind::Value => found.owner.ends_with("exports") || found.owner.ends_with("prototype"),
        // A short callback among a call's options is no method.
        _ => !(site.local && one_line && site.node.kind() == "pair"),
    };
    Some(found).filter(|found| wanted && !found.name.is_empty()).into_iter().collect()
}

/// A named function that is passed or returned. One that is assigned goes by that name.
pub(crate) fn function_expression<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    match site.parent.kind() {
        "variable_declarator" | "pair" | "assignment_expression" => Vec::new(),
        _ => named(site),
    }
}

pub(crate) fn bare_enum_member<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    (site.parent.kind() == "enum_body").then(|| site.found(site.node)).into_iter().collect()
}

/// `it("title", ...)`, also as `it.only(...)` and `it.each(...)(...)`.
pub(crate) fn test_call<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let code = site.text(site.node);
    let callee = &code.as_bytes()[..code.bytes().take(9).take_while(|&byte| is_word(byte)).count()];
    if !matches!(callee, b"describe" | b"it" | b"test" | b"suite") {
        return Vec::new();
    }
    let arguments = site.field("arguments").filter(|list| list.named_child_count() > 1);
    let title = arguments.and_then(|list| list.named_child(0));
    let title = title.filter(|at| matches!(at.kind(), "string" | "template_string"));
    let block = |at| NameNode { owns: false, test: true, ..site.found(at) };
    title.map(block).into_iter().collect()
}

pub(crate) fn rust_impl<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let name = site.field("type").map(|at| innermost(at, &["type", "name", "trait", "element"]));
    name.map(|at| site.found(at)).into_iter().collect()
}

pub(crate) fn go_method<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let receiver = site.field("receiver").and_then(|list| list.named_child(0));
    let owner = receiver.map_or("", |receiver| site.text(innermost(receiver, &["type"])));
    named(site).into_iter().map(|found| NameNode { owner, ..found }).collect()
}

/// An extension function is owned by the type that it extends.
pub(crate) fn kotlin_function<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let Some(found) = named(site).pop() else { return Vec::new() };
    let receiver = child(site.node, |kind| kind == "user_type");
    let receiver = receiver.filter(|at| at.start_byte() < found.at.start_byte());
    vec![NameNode { owner: receiver.map_or("", |at| site.text(at)), ..found }]
}

/// An empty method or module has no node for its body, yet is no declaration.
pub(crate) fn ruby_method<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    named(site).into_iter().map(|found| NameNode { declaration: false, ..found }).collect()
}

pub(crate) fn swift_type<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let extends = site.field("declaration_kind").is_some_and(|at| at.kind() == "extension");
    named(Site { kind: if extends { Kind::Block } else { site.kind }, ..site })
}

/// The names in C's and C++'s declarators.
pub(crate) fn declarators<'t, 'a>(site: Site<'t, 'a>) -> Vec<NameNode<'t, 'a>> {
    let tag = site.field("type").filter(|at| at.child_by_field_name("body").is_some());
    let tag = tag.and_then(|at| at.child_by_field_name("name")).map(|at| site.text(at));
    // A parse that lost its way takes `return name;` for a declaration.
    if site.text(site.node).starts_with("return ") {
        return Vec::new();
    }
    let external = site.text(site.node).starts_with("extern ");
    let read = |declarator: Node<'t>| {
        let (at, callable) = declared(declarator)?;
        let mut found = site.found(at);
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
        // In a function, what parses as one is a loop macro or a constructed variable.
        let misread = found.kind == Kind::Function && site.local;
        (!misread && !is_statement(found.name.as_bytes()) && tag != Some(found.name))
            .then_some(found)
    };
    site.node.children_by_field_name("declarator", &mut site.node.walk()).filter_map(read).collect()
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
            child(node, |kind| kind.ends_with("_declarator") || kind.ends_with("identifier"))
                .or_else(|| child(node, |kind| kind == "operator_name"))
        })?;
    }
    None
}

/// Rust's `//!` and a script's `#!` say nothing of the definition below them.
pub(crate) fn is_inner_comment(node: Node, text: &str) -> bool {
    let comment = source(node, text);
    comment.starts_with("#!") || (comment.starts_with("//!") && node.kind() == "line_comment")
}

pub(crate) fn is_lone_string(node: Node, _: &str) -> bool {
    node.child_count() == 1 && node.child(0).is_some_and(|child| child.kind() == "string")
}

pub(crate) fn is_require(node: Node, text: &str) -> bool {
    let code = source(node, text);
    ["require", "require_relative", "require_once", "include_once"]
        .iter()
        .any(|word| code.strip_prefix(word).is_some_and(|rest| rest.starts_with([' ', '('])))
}

/// JavaScript's `export ... from` and `const name = require(...)`.
pub(crate) fn loads_module(node: Node, text: &str) -> bool {
    let value = node.named_child(0).and_then(|first| first.child_by_field_name("value"));
    node.child_by_field_name("source").is_some() || value.is_some_and(|at| is_require(at, text))
}
