//! How names are tied to declarations.

use crate::symbols::rules::{BareMembers, Edit, Gives, Library, Packages, Rules, Typing};
use crate::syntax::facts::ByteRange;

pub(super) static RULES: Rules = Rules {
    counts_arguments: |_| false,
    packages: Packages::ByPath,
    names_packages_by_constants: true,
    bare_members: BareMembers::Everywhere,
    typing: Typing::Dynamic,
    field_mark: Some('@'),
    calls_variables: false,
    reopens_types: true,
    runs_class_bodies: true,
    evaluators: "class_eval class_exec instance_eval instance_exec module_eval module_exec",
    factory: Some("new"),
    constructor: "initialize",
    constructor_words: "new super",
    call_member: "call",
    other_members: |name| Vec::from_iter(name.strip_suffix('=').map(str::to_owned)),
    computed_call: Some(r"(?:(?<own>[^.\w]|self\.)|\.)(?:send|public_send|__send__)[( ][a-z_@]"),
    keywords: "alias and begin break case class def defined? do else elsif end ensure false for if in module next nil
        not or redo rescue retry return self super then true undef unless until when while yield",
    name_marks: "?!",
    entry_points: "",
    // `heat:` stands for `heat: heat`.
    spell_out: |text, at, _, new| Edit { range: ByteRange { end: at.end + 1, ..at }, text: format!("{}: {new}", at.of(text)) },
    library: Library {
        globals: "Object String Symbol Array Hash Integer Float Struct File Dir StandardError Kernel Comparable Enumerable",
        reserved: "Array BasicObject Binding Class Comparable Complex Data Date DateTime Dir Enumerable Enumerator Exception
            FalseClass File FileUtils Float Hash IO Integer Kernel Math Method Module NilClass Numeric Object Pathname Proc
            Process Range Rational Regexp Set StandardError String Struct Symbol Thread Time TrueClass",
        protocol: "new allocate to_s inspect hash eql? each call to_a to_ary to_h to_hash to_i to_int to_io to_path to_sym
            to_str to_proc initialize_copy initialize_dup initialize_clone marshal_dump marshal_load deconstruct
            deconstruct_keys coerce method_missing respond_to_missing? const_missing const_added included extended
            prepended inherited append_features extend_object method_added singleton_method_added",
        closed: "String Array Hash Regexp Numeric",
        methods: &[
            ("dup clone freeze", Gives::Itself),
            ("tap", Gives::Visits { as_this: false, gives_itself: true }),
            ("select reject sort sort_by reverse uniq compact to_a", Gives::Same),
            ("find detect pop shift", Gives::Item),
            ("map collect", Gives::Mapped),
            ("to_s", Gives::Type("String")),
        ],
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};
