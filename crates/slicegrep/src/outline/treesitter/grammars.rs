//! The grammars, and what the kinds of node in each mean for an outline.

use std::sync::OnceLock;

use tree_sitter::{Language, Node};

use self::NodeRule::{Define, Hides, Is, IsIf, Scope, Wrapper};
use super::guards;
use super::more_readers as more;
use super::readers::{self as read, Reader};
use crate::outline::Kind::{self, Block, Function, Macro, Module, Type, Value};
use crate::outline::builder::LineClass::{self, Comment, Decorator, Docstring, Import};

#[derive(Clone, Copy)]
pub(crate) enum NodeRule {
    /// Defines whatever the reader finds.
    Define(Kind, Reader),
    Is(LineClass),
    IsIf(LineClass, fn(Node, &str) -> bool),
    /// Is the beginning of the first definition in it, like `export` or `template <...>`.
    Wrapper,
    /// Makes the variables in it local.
    Scope,
    /// May hold definitions that the grammar leaves unparsed.
    Hides,
}

/// Kinds of node, separated by spaces, and their rule.
type Rules = &'static [(&'static str, NodeRule)];

pub(crate) struct Grammar {
    pub language: fn() -> Language,
    /// Whether a text is safe to parse.
    pub guard: fn(&str) -> bool,
    rules: Rules,
    node_rules: OnceLock<Vec<Vec<NodeRule>>>,
}

impl Grammar {
    const fn new(language: fn() -> Language, rules: Rules) -> Grammar {
        Grammar::guarded(language, |_| true, rules)
    }

    const fn guarded(language: fn() -> Language, guard: fn(&str) -> bool, rules: Rules) -> Grammar {
        Grammar { language, guard, rules, node_rules: OnceLock::new() }
    }

    /// The node_rules of each kind of node, by its id.
    pub fn node_rules(&self) -> &[Vec<NodeRule>] {
        self.node_rules.get_or_init(|| {
            let language = (self.language)();
            let mut node_rules = vec![Vec::new(); language.node_kind_count()];
            for &(kinds, rule) in COMMENTS.iter().chain(self.rules) {
                // Id 0 stands for a kind that this grammar lacks, as rules are shared.
                let ids = kinds.split(' ').map(|kind| language.id_for_node_kind(kind, true));
                for id in ids.filter(|&id| id != 0) {
                    node_rules[usize::from(id)].push(rule);
                }
            }
            node_rules
        })
    }
}

const COMMENTS: Rules = &[
    ("line_comment block_comment comment", IsIf(Docstring, read::is_inner_comment)),
    ("comment line_comment block_comment multiline_comment documentation_comment", Is(Comment)),
];

pub(crate) static PYTHON: Grammar = Grammar::guarded(
    || tree_sitter_python::LANGUAGE.into(),
    guards::python,
    &[
        ("function_definition", Define(Function, read::named)),
        ("class_definition", Define(Type, read::named)),
        ("type_alias_statement", Define(Type, read::assigned)),
        ("assignment", Define(Value, read::assigned)),
        ("assignment", Define(Value, read::field)),
        ("expression_statement", IsIf(Docstring, read::is_lone_string)),
        ("decorator", Is(Decorator)),
        ("import_statement import_from_statement future_import_statement", Is(Import)),
    ],
);

const SCRIPT: Rules = &[
    ("function_declaration generator_function_declaration", Define(Function, read::named)),
    ("method_definition function_signature", Define(Function, read::named)),
    ("method_signature abstract_method_signature", Define(Function, read::named)),
    ("class_declaration abstract_class_declaration", Define(Type, read::named)),
    ("interface_declaration enum_declaration type_alias_declaration", Define(Type, read::named)),
    ("internal_module module", Define(Module, read::named)),
    ("variable_declarator field_definition public_field_definition", Define(Value, read::bound)),
    ("property_signature enum_assignment", Define(Value, read::named)),
    ("property_identifier", Define(Value, read::bare_enum_member)),
    ("pair assignment_expression", Define(Value, read::attached)),
    ("assignment_expression required_parameter optional_parameter", Define(Value, read::field)),
    ("export_statement", Define(Value, read::renamed)),
    ("function_expression", Define(Function, read::function_expression)),
    ("call_expression", Define(Block, read::test_call)),
    ("import_statement", Is(Import)),
    ("export_statement lexical_declaration variable_declaration", IsIf(Import, read::loads_module)),
    ("export_statement lexical_declaration variable_declaration", Wrapper),
    ("statement_block for_statement formal_parameters type_arguments type_parameters", Scope),
    ("arguments arrow_function type_annotation as_expression satisfies_expression", Scope),
    ("decorator", Is(Decorator)),
];

pub(crate) static JAVASCRIPT: Grammar =
    Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), SCRIPT);
pub(crate) static TYPESCRIPT: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), SCRIPT);
pub(crate) static TSX: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), SCRIPT);

pub(crate) static RUST: Grammar = Grammar::new(
    || tree_sitter_rust::LANGUAGE.into(),
    &[
        ("function_item function_signature_item", Define(Function, read::named)),
        ("struct_item enum_item union_item trait_item", Define(Type, read::named)),
        ("type_item associated_type", Define(Type, read::named)),
        ("mod_item", Define(Module, read::named)),
        ("impl_item", Define(Block, read::rust_impl)),
        ("const_item static_item", Define(Value, read::constant)),
        ("field_declaration enum_variant", Define(Value, read::named)),
        ("macro_definition", Define(Macro, read::named)),
        ("macro_definition macro_invocation", Hides),
        ("attribute_item", Is(Decorator)),
        ("use_declaration", Define(Value, read::renamed)),
        ("use_declaration extern_crate_declaration", Is(Import)),
    ],
);

pub(crate) static GO: Grammar = Grammar::new(
    || tree_sitter_go::LANGUAGE.into(),
    &[
        ("function_declaration method_elem", Define(Function, read::named)),
        ("method_declaration", Define(Function, read::go_method)),
        ("type_spec type_alias", Define(Type, read::named)),
        ("const_spec", Define(Value, read::constant)),
        ("var_spec field_declaration", Define(Value, read::named)),
        ("func_literal composite_literal", Scope),
        ("import_declaration package_clause", Is(Import)),
    ],
);

pub(crate) static JAVA: Grammar = Grammar::new(
    || tree_sitter_java::LANGUAGE.into(),
    &[
        ("method_declaration annotation_type_element_declaration", Define(Function, read::named)),
        ("constructor_declaration compact_constructor_declaration", Define(Function, read::named)),
        ("class_declaration interface_declaration enum_declaration", Define(Type, read::named)),
        ("record_declaration annotation_type_declaration", Define(Type, read::named)),
        ("module_declaration", Define(Module, read::named)),
        ("variable_declarator enum_constant", Define(Value, read::named)),
        ("formal_parameters", Define(Value, read::record_components)),
        ("field_declaration constant_declaration", Wrapper),
        ("block", Scope),
        ("annotation marker_annotation", Is(Decorator)),
        ("import_declaration package_declaration", Is(Import)),
    ],
);

const C_FAMILY: Rules = &[
    ("function_definition", Define(Function, read::declarators)),
    ("declaration field_declaration", Define(Value, read::declarators)),
    ("type_definition", Define(Type, read::declarators)),
    ("struct_specifier union_specifier enum_specifier", Define(Type, read::with_body)),
    ("class_specifier", Define(Type, read::with_body)),
    ("alias_declaration concept_definition", Define(Type, read::named)),
    ("namespace_definition", Define(Module, read::named)),
    ("enumerator", Define(Value, read::constant)),
    ("preproc_def preproc_function_def", Define(Macro, read::named)),
    ("template_declaration", Wrapper),
    ("compound_statement friend_declaration", Scope),
    ("attribute_declaration", Is(Decorator)),
    ("preproc_include using_declaration module_import", Is(Import)),
    // Objective-C.
    ("class_interface class_implementation protocol_declaration", Define(Type, more::objective_c)),
    ("method_declaration method_definition", Define(Function, more::objective_c)),
    ("struct_declarator", Define(Value, more::objective_c)),
];

pub(crate) static C: Grammar = Grammar::new(|| tree_sitter_c::LANGUAGE.into(), C_FAMILY);
pub(crate) static CPP: Grammar = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into(), C_FAMILY);

pub(crate) static C_SHARP: Grammar = Grammar::new(
    || tree_sitter_c_sharp::LANGUAGE.into(),
    &[
        ("method_declaration local_function_statement", Define(Function, read::named)),
        ("constructor_declaration destructor_declaration", Define(Function, read::named)),
        ("operator_declaration indexer_declaration", Define(Function, read::keyword)),
        ("class_declaration struct_declaration record_declaration", Define(Type, read::named)),
        ("interface_declaration enum_declaration delegate_declaration", Define(Type, read::named)),
        ("namespace_declaration file_scoped_namespace_declaration", Define(Module, read::named)),
        ("property_declaration event_declaration", Define(Value, read::named)),
        ("variable_declarator enum_member_declaration", Define(Value, read::named)),
        ("field_declaration event_field_declaration variable_declaration", Wrapper),
        ("block", Scope),
        ("attribute_list", Is(Decorator)),
        ("parameter_list", Define(Value, read::record_components)),
        ("using_directive", Is(Import)),
    ],
);

pub(crate) static RUBY: Grammar = Grammar::guarded(
    || tree_sitter_ruby::LANGUAGE.into(),
    guards::ruby,
    &[
        ("method singleton_method", Define(Function, read::ruby_method)),
        ("class", Define(Type, read::named)),
        ("module", Define(Module, read::ruby_method)),
        ("assignment", Define(Value, read::assigned)),
        ("call", IsIf(Import, read::is_require)),
        ("call alias", Define(Function, read::ruby_accessors)),
        ("call", Define(Block, read::test_block)),
        ("block do_block", Scope),
    ],
);

pub(crate) static PHP: Grammar = Grammar::new(
    || tree_sitter_php::LANGUAGE_PHP.into(),
    &[
        ("function_definition method_declaration", Define(Function, read::named)),
        ("class_declaration interface_declaration", Define(Type, read::named)),
        ("trait_declaration enum_declaration", Define(Type, read::named)),
        ("namespace_definition", Define(Module, read::named)),
        ("const_element property_element enum_case", Define(Value, read::first_child)),
        ("property_promotion_parameter", Define(Value, read::field)),
        ("const_declaration property_declaration", Wrapper),
        ("attribute_list", Is(Decorator)),
        ("namespace_use_declaration", Is(Import)),
        ("expression_statement", IsIf(Import, read::is_require)),
    ],
);

pub(crate) static KOTLIN: Grammar = Grammar::new(
    || tree_sitter_kotlin_ng::LANGUAGE.into(),
    &[
        ("function_declaration", Define(Function, read::kotlin_function)),
        ("secondary_constructor", Define(Function, read::keyword)),
        ("class_declaration object_declaration companion_object", Define(Type, read::named)),
        ("type_alias", Define(Type, read::first_child)),
        ("property_declaration enum_entry class_parameter", Define(Value, read::first_child)),
        ("block lambda_literal", Scope),
        ("annotation", Is(Decorator)),
        ("import package_header", Is(Import)),
    ],
);

pub(crate) static SWIFT: Grammar = Grammar::new(
    || tree_sitter_swift::LANGUAGE.into(),
    &[
        ("function_declaration protocol_function_declaration", Define(Function, read::named)),
        ("init_declaration deinit_declaration", Define(Function, read::keyword)),
        ("subscript_declaration", Define(Function, read::keyword)),
        ("class_declaration", Define(Type, read::swift_type)),
        ("protocol_declaration typealias_declaration", Define(Type, read::named)),
        ("associatedtype_declaration", Define(Type, read::named)),
        ("property_declaration protocol_property_declaration", Define(Value, read::named)),
        ("enum_entry", Define(Value, read::named)),
        ("statements", Scope),
        ("attribute", Is(Decorator)),
        ("import_declaration", Is(Import)),
    ],
);

pub(crate) static OBJECTIVE_C: Grammar =
    Grammar::new(|| tree_sitter_objc::LANGUAGE.into(), C_FAMILY);

pub(crate) static SHELL: Grammar = Grammar::guarded(
    || tree_sitter_bash::LANGUAGE.into(),
    guards::shell,
    &[
        ("function_definition", Define(Function, more::whole_name)),
        ("variable_assignment", Define(Value, more::shell_variable)),
        ("command", IsIf(Import, more::is_source)),
    ],
);

pub(crate) static LUA: Grammar = Grammar::new(
    || tree_sitter_lua::LANGUAGE.into(),
    &[
        ("function_declaration", Define(Function, read::ruby_method)),
        ("assignment_statement field", Define(Value, more::lua_value)),
        ("variable_declaration", Wrapper),
        ("block", Scope),
    ],
);

pub(crate) static ELIXIR: Grammar = Grammar::new(
    || tree_sitter_elixir::LANGUAGE.into(),
    &[
        ("unary_operator", IsIf(Decorator, more::is_elixir_annotation)),
        ("call", IsIf(Import, more::is_elixir_import)),
        ("call", Define(Function, more::elixir)),
        ("call", Define(Block, read::test_block)),
    ],
);

pub(crate) static SCALA: Grammar = Grammar::guarded(
    || tree_sitter_scala::LANGUAGE.into(),
    guards::python,
    &[
        (
            "function_definition function_declaration given_definition",
            Define(Function, read::named),
        ),
        ("class_definition object_definition trait_definition", Define(Type, read::named)),
        ("enum_definition type_definition full_enum_case", Define(Type, read::named)),
        ("package_object", Define(Module, read::named)),
        ("val_definition var_definition val_declaration", Define(Value, read::first_child)),
        ("simple_enum_case class_parameter", Define(Value, read::named)),
        ("block lambda_expression", Scope),
        ("annotation", Is(Decorator)),
        ("import_declaration", Is(Import)),
    ],
);

pub(crate) static DART: Grammar = Grammar::new(
    || tree_sitter_dart::LANGUAGE.into(),
    &[
        (
            "function_declaration method_declaration local_function_declaration",
            Define(Function, more::dart_function),
        ),
        (
            "getter_declaration setter_declaration declaration",
            Define(Function, more::dart_function),
        ),
        ("class_declaration mixin_declaration enum_declaration", Define(Type, read::named)),
        ("extension_type_declaration", Define(Type, read::named)),
        ("extension_declaration", Define(Block, read::named)),
        ("type_alias", Define(Type, read::first_child)),
        ("static_final_declaration initialized_identifier enum_entry", Define(Value, read::named)),
        ("block", Scope),
        ("annotation", Is(Decorator)),
        ("import_or_export", Is(Import)),
    ],
);

pub(crate) static HCL: Grammar = Grammar::guarded(
    || tree_sitter_hcl::LANGUAGE.into(),
    guards::hcl,
    &[("block", Define(Type, more::hcl_block)), ("attribute", Define(Value, more::hcl_attribute))],
);

pub(crate) static POWERSHELL: Grammar = Grammar::new(
    || tree_sitter_powershell::LANGUAGE.into(),
    &[
        ("function_statement class_method_definition", Define(Function, more::powershell)),
        ("class_statement enum_statement", Define(Type, more::powershell)),
        (
            "class_property_definition enum_member assignment_expression",
            Define(Value, more::powershell),
        ),
        ("statement_block script_block", Scope),
    ],
);

pub(crate) static CSS: Grammar = Grammar::new(
    || tree_sitter_css::LANGUAGE.into(),
    &[
        ("rule_set keyframes_statement declaration", Define(Type, more::css)),
        ("import_statement", Is(Import)),
    ],
);
