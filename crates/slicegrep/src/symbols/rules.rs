//! The rules by which a language ties names to declarations. Lists of names are separated by spaces.

use super::layout::{Layout, Located};
use crate::syntax::Table;
use crate::syntax::facts::{ByteRange, Declaration, Shorthand};

/// The name under which a constructor is declared, where it is spelled like its type or by a keyword.
pub(crate) const CONSTRUCTOR: &str = "<new>";
/// The same for what makes a value callable, for its subscript, and for its `->`.
pub(crate) const CALL: &str = "()";
pub(crate) const INDEX: &str = "[]";
pub(crate) const ARROW: &str = "->";

pub(crate) struct Rules {
    pub packages: Packages,
    /// The module that the file `from` names as `import`.
    pub find_module: fn(&Layout, from: &str, import: &str) -> Located,
    /// The module `inner` of the installed package at `root`, whose files the layout has.
    pub find_entry: fn(&Layout, root: &str, inner: &str) -> Located,
    /// The module `name` below the file or folder `parent`.
    pub find_submodule: fn(&Layout, parent: &str, name: &str) -> Located,
    /// The module that a name stands for with no import.
    pub find_global: fn(&Layout, from: &str, name: &str) -> Located,
    /// The package from which `text` passes `name` on, in a way that its facts may lack.
    pub passed_on_from: for<'t> fn(text: &'t str, name: &str) -> Option<&'t str>,
    /// A dependency is named with no import.
    pub has_global_packages: bool,
    /// The path of a constant says which dependency declares it.
    pub names_packages_by_constants: bool,
    /// A module's name may qualify what it declares, and only the build says what that name is.
    pub has_unread_modules: bool,
    /// The name of the package whose main file is at `path`.
    pub package_name: fn(&Layout, path: &str) -> Option<String>,
    /// The files that may hold a test's fixtures, the nearest first.
    pub find_fixtures: fn(&Layout, from: &str) -> Vec<usize>,
    /// A path without what tells a module from the file that declares its types.
    pub module_stem: fn(&str) -> &str,
    pub bare_members: BareMembers,
    /// A bare name means an inherited member only if no scope around has it.
    pub inherits_last: bool,
    pub typing: Typing,
    /// Whether, in the file at this path, a call with too few or too many arguments is an error.
    pub counts_arguments: fn(&str) -> bool,
    /// Functions of one name are different functions.
    pub has_overloads: bool,
    /// The names of their parameters tell them apart too.
    pub has_labels: bool,
    /// A type whose body has this text may be converted without a cast, or made of another.
    pub conversion_mark: Option<&'static str>,
    /// A field overrides a member of its name without saying so.
    pub overrides_fields: bool,
    /// A field and a method of one name are different things.
    pub separates_members: bool,
    /// The body of a class is code that runs with the class as its receiver, and has local variables.
    /// No method of the class can be called on an instance.
    pub runs_class_bodies: bool,
    /// The methods that run a block with another `self`.
    pub evaluators: &'static str,
    /// What starts the name of a field, and so tells it from a method. An accessor has both names.
    pub field_mark: Option<char>,
    /// A variable can be called.
    pub calls_variables: bool,
    /// Whether other files include the one at this path, and so see what is private to it.
    pub is_header: fn(&str) -> bool,
    /// The path that a line includes.
    pub included: fn(&str) -> Option<&str>,
    /// What starts an import that holds for all files. The reader puts those in the package of this name.
    pub global_import: Option<&'static str>,
    /// What a file defines is its own, if it is a type and the file is no header, or if the file is a program.
    pub compiles_files_apart: bool,
    /// Only a constructor may have the name of its type.
    pub reserves_type_name: bool,
    /// Functions and types may be written in any case.
    pub ignores_case: bool,
    /// A type may be declared again, to add to it.
    pub reopens_types: bool,
    /// Templates of one name in one place are special cases of one thing, whatever their type parameters.
    pub specializes: bool,
    /// The operator with which a macro joins words into a name.
    pub joins_names: Option<&'static str>,
    /// What joins the names of fields in a keyword argument, as in Django's `author__age__gt`.
    pub joins_fields: Option<&'static str>,
    /// A regex for a call of a method by a name that is not written. It ends in an ASCII character, and its group `own`
    /// takes part if the method is the caller's own.
    pub computed_call: Option<&'static str>,
    /// A method may be declared outside its type.
    pub has_extensions: bool,
    /// A file that does so has one of these texts. Empty if nothing marks it.
    pub extension_marks: &'static [&'static str],
    /// If a package holds only types: the suffix of the file that is named after each of the public ones.
    pub type_file_suffix: Option<&'static str>,
    /// What starts a block that can give a type further bases.
    pub extension_keyword: Option<&'static str>,
    pub constructor: &'static str,
    /// What may be written for a type's name in a call of its constructor.
    pub constructor_words: &'static str,
    /// The method by which a class may have a construction give an object of another class.
    pub factory: Option<&'static str>,
    /// `#if` always means that some builds leave the code out. In C it may only guard a header.
    pub has_build_conditions: bool,
    /// The members that call a value, take a subscript, and enter a `with` statement.
    pub call_member: &'static str,
    pub index_member: &'static str,
    pub enter_member: &'static str,
    /// The names under which to seek a member that a type lacks, as a getter's for a property.
    pub other_members: fn(&str) -> Vec<String>,
    /// How the names of types end that a compiler makes of the project's files.
    pub generated_suffix: Option<&'static str>,
    /// The names of types that tools make with the members of a project's type, which `*` stands for.
    pub generated_types: &'static str,
    /// A word in the names of macros that open a namespace, whose own name is then not seen.
    pub namespace_macro: Option<&'static str>,
    pub spellings: &'static [Spelling],
    /// Functions that a program's runtime calls by name.
    pub entry_points: &'static str,
    /// Writes out the shorthand `at` in a text, so that one `side` of it has a `new` name.
    pub spell_out: fn(text: &str, at: ByteRange, side: Shorthand, new: &str) -> Edit,
    /// A name is seen from other folders only if it starts with a capital.
    pub exports_by_case: bool,
    /// A file has the name of the type at its top.
    pub names_files: bool,
    /// For a file that only declares types, the path of the code that it describes.
    pub described: fn(path: &str) -> Option<String>,
    /// What nothing can be named.
    pub keywords: &'static str,
    /// Besides letters, digits and `_`.
    pub name_marks: &'static str,
    pub library: Library,
}

/// Another way to write a name, such as `[Audit]` for `AuditAttribute`.
pub(crate) struct Spelling {
    pub derive: fn(&str) -> Option<String>,
    pub applies: fn(&Declaration) -> bool,
    /// The endings of the files that may write it so. Empty for all.
    pub endings: &'static str,
}

/// A text in the place of another.
pub(crate) struct Edit {
    pub range: ByteRange,
    pub text: String,
}

/// For a name that stands for `name: name`.
pub(crate) fn spell_out(text: &str, at: ByteRange, side: Shorthand, new: &str) -> Edit {
    let old = at.of(text);
    Edit {
        range: at,
        text: if side == Shorthand::Key {
            format!("{new}: {old}")
        } else {
            format!("{old}: {new}")
        },
    }
}

/// How files share their top-level names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packages {
    /// Only through imports.
    None,
    /// With the files of their folder.
    ByFolder,
    /// With the scopes that have the same path.
    ByPath,
}

/// Where a member can be named without a receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BareMembers {
    Nowhere,
    /// In the type's body, but not in its methods.
    InBody,
    Everywhere,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// A type is a subtype only of what it names.
    Nominal,
    /// A type with the methods of an interface is one of it. What it embeds gives it members, the nearest first.
    ByMethods,
    /// Any value of the right shape will do.
    ByShape,
    /// Nothing is checked, so a declared type is only a hint.
    Dynamic,
}

/// What is known of the standard library.
pub(crate) struct Library {
    /// Names that need no import.
    pub globals: &'static str,
    /// Names that a project declares at the top only to add to the library's own, or to stand in for it.
    pub reserved: &'static str,
    /// Its outermost namespace. What a project declares there stands in for the library's own.
    pub namespace: &'static str,
    /// Members that every value has, or that the language calls by name.
    pub protocol: &'static str,
    /// The same, for a type that has all members of one of these lists. One with `()` must be a method without parameters.
    pub protocol_sets: &'static [&'static str],
    /// Members that it finds by name only if they are private. Otherwise these are ordinary names.
    pub private_protocol: &'static str,
    /// Types that say nothing of a value.
    pub any: &'static str,
    /// Bases that ask nothing of their subtypes.
    pub markers: &'static str,
    /// Interfaces that have no bases of their own.
    pub roots: &'static str,
    /// Types that every value has.
    pub top: &'static str,
    /// Types whose last argument is what awaiting them gives.
    pub futures: &'static str,
    /// Types that stand for their first argument.
    pub pointers: &'static str,
    /// Types with several arguments, the first of which is that of what they hold.
    pub holders: &'static str,
    /// Types whose arguments are those of their keys and of their values.
    pub maps: &'static str,
    /// A loop over a map yields only its keys.
    pub loops_over_keys: bool,
    /// Types whose arguments are those of a function's parameters, and then perhaps of its result.
    pub functions: &'static str,
    /// Each converts to those behind it. Names with `/` between them count as one type.
    pub numbers: &'static str,
    /// A number also converts to a narrower type, and other types may convert too.
    pub narrows_numbers: bool,
    /// A number whose type starts with a small letter cannot be null.
    pub has_primitives: bool,
    /// Types that have no subtypes, but for the numbers. The first is that of strings.
    pub closed: &'static str,
    /// What the members of its values give.
    pub methods: Table<Gives>,
    /// What its functions give for their first argument.
    pub helpers: Table<Gives>,
    /// Methods that call their argument with what their receiver holds.
    pub callbacks: &'static str,
    /// They get the parts of a pair as two arguments.
    pub spreads_pairs: bool,
    /// Methods that are given what their receiver holds.
    pub adders: &'static str,
}

/// What a member of the standard library gives, in terms of its receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gives {
    /// The receiver's type, whatever that is.
    Itself,
    /// The same, for a collection or a wrapper.
    Same,
    /// What a subscript would.
    Item,
    /// That, in a wrapper.
    WrappedItem,
    /// A sequence of what a loop would yield.
    Sequence,
    /// A sequence of the receiver and of its like.
    SequenceOfIt,
    Keys,
    Values,
    /// A sequence of pairs of a key and its value.
    Entries,
    /// A sequence of pairs of a position and what a loop would yield.
    Numbered,
    /// A part of a pair.
    First,
    Second,
    /// A sequence of what its argument returns.
    Mapped,
    /// What its argument returns.
    Returned,
    /// Its type argument.
    Argument,
    /// A value of this type.
    Type(&'static str),
    /// Calls its argument with any receiver, as a parameter or as `this`. Gives one or the other's result.
    Visits {
        as_this: bool,
        gives_itself: bool,
    },
}

impl Rules {
    pub const DEFAULT: Rules = Rules {
        packages: Packages::None,
        find_module: |_, _, _| Located::Unknown,
        find_entry: |_, _, _| Located::Unknown,
        passed_on_from: |_, _| None,
        has_global_packages: false,
        names_packages_by_constants: false,
        has_unread_modules: false,
        find_submodule: |_, _, _| Located::Unknown,
        find_global: |_, _, _| Located::Unknown,
        package_name: |_, _| None,
        find_fixtures: |_, _| Vec::new(),
        module_stem: |path| path,
        bare_members: BareMembers::Nowhere,
        inherits_last: false,
        typing: Typing::Nominal,
        counts_arguments: |_| true,
        has_overloads: false,
        has_labels: false,
        conversion_mark: None,
        overrides_fields: false,
        separates_members: false,
        field_mark: None,
        calls_variables: true,
        is_header: |_| false,
        included: |_| None,
        global_import: None,
        compiles_files_apart: false,
        reserves_type_name: false,
        ignores_case: false,
        reopens_types: false,
        specializes: false,
        joins_names: None,
        joins_fields: None,
        computed_call: None,
        runs_class_bodies: false,
        evaluators: "",
        has_extensions: false,
        extension_marks: &[],
        type_file_suffix: None,
        extension_keyword: None,
        constructor: CONSTRUCTOR,
        constructor_words: "",
        factory: None,
        has_build_conditions: false,
        call_member: CALL,
        index_member: INDEX,
        enter_member: "",
        other_members: |_| Vec::new(),
        generated_suffix: None,
        generated_types: "",
        namespace_macro: None,
        spellings: &[],
        entry_points: "main",
        spell_out,
        exports_by_case: false,
        names_files: false,
        described: |_| None,
        keywords: "",
        name_marks: "",
        library: Library::EMPTY,
    };
}

impl Library {
    pub const EMPTY: Library = Library {
        globals: "",
        reserved: "",
        namespace: "",
        protocol: "",
        protocol_sets: &[],
        private_protocol: "",
        any: "",
        markers: "",
        roots: "",
        top: "",
        futures: "",
        pointers: "",
        holders: "",
        maps: "",
        loops_over_keys: false,
        functions: "",
        numbers: "",
        narrows_numbers: false,
        has_primitives: false,
        closed: "",
        methods: &[],
        helpers: &[],
        callbacks: "",
        spreads_pairs: false,
        adders: "",
    };
}
