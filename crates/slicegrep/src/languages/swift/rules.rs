//! How names are tied to declarations. Modules are not told apart: what is not private is seen everywhere.

use crate::symbols::rules::{BareMembers, Gives, Library, Packages, Rules, Spelling};

pub(super) static RULES: Rules = Rules {
    packages: Packages::ByPath,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    has_labels: true,
    has_unread_modules: true,
    has_extensions: true,
    extension_keyword: Some("extension"),
    // A property's wrapper, and what that projects.
    other_members: |name| Vec::from_iter(name.strip_prefix(['$', '_']).map(str::to_owned)),
    spellings: &[
        Spelling { derive: |name| Some(format!("${name}")), applies: |property| property.has_accessors, endings: "" },
        Spelling { derive: |name| Some(format!("_{name}")), applies: |property| property.has_accessors, endings: "" },
    ],
    constructor: "init",
    constructor_words: "Self",
    call_member: "callAsFunction",
    keywords: "as associatedtype break case catch class continue default defer deinit do else enum extension
        fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private
        protocol public repeat rethrows return self Self static struct subscript super switch throw throws true try
        typealias var where while",
    library: Library {
        globals: "Array Bool Character Dictionary Double Error Int Optional Set String Void print min max zip fatalError",
        protocol: "hash encode makeIterator next callAsFunction",
        any: "Any AnyObject",
        markers: "Sendable Equatable Hashable Int String",
        pointers: "Optional",
        protocol_sets: &["wrappedValue", "projectedValue wrappedValue"],
        holders: "AsyncThrowingStream Result",
        maps: "Dictionary",
        closed: "String Array Dictionary Set Bool",
        methods: &[
            ("first last popLast removeFirst removeLast", Gives::Item),
            ("filter sorted reversed dropFirst dropLast prefix suffix lazy", Gives::Same),
            ("keys", Gives::Keys),
            ("values", Gives::Values),
            ("enumerated", Gives::Numbered),
            ("map compactMap", Gives::Mapped),
            ("joined lowercased uppercased", Gives::Type("String")),
        ],
        callbacks: "allSatisfy compactMap contains filter first flatMap forEach map",
        adders: "append insert",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};
