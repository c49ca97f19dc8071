//! How names are tied to declarations.

use crate::languages::java::rules::{RULES as JAVA, accessor};
use crate::symbols::rules::{BareMembers, Gives, Library, Packages, Rules};

pub(super) static RULES: Rules = Rules {
    packages: Packages::ByPath,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    separates_members: true,
    has_extensions: true,
    constructor_words: "this super (",
    call_member: "invoke",
    index_member: "get",
    other_members: accessors,
    spellings: JAVA.spellings,
    keywords: "as break class continue do else false for fun if in interface is null object package return super
        this throw true try typealias typeof val var when while",
    library: Library {
        globals: "Any Unit Nothing String Int Long Short Byte Char Boolean Float Double Array List Set Map
            listOf mutableListOf setOf mutableSetOf mapOf mutableMapOf arrayOf sequenceOf lazy with run require check error
            requireNotNull checkNotNull println minOf maxOf repeat",
        protocol: "toString equals hashCode",
        markers: "Enum",
        top: "Any Object",
        maps: "Map MutableMap HashMap LinkedHashMap TreeMap ConcurrentHashMap",
        functions: "Function Consumer Predicate Supplier",
        numbers: "Byte/byte Short/short Int/int/Integer Long/long Float/float Double/double",
        closed: "String Array ByteArray IntArray LongArray CharArray Boolean Char StringBuilder",
        methods: &[
            ("apply", Gives::Visits { as_this: true, gives_itself: true }),
            ("run", Gives::Visits { as_this: true, gives_itself: false }),
            ("also takeIf takeUnless", Gives::Visits { as_this: false, gives_itself: true }),
            ("let use", Gives::Visits { as_this: false, gives_itself: false }),
            ("copy", Gives::Itself),
            ("get getValue getOrNull getOrPut first firstOrNull last lastOrNull single singleOrNull find removeFirst removeLast next", Gives::Item),
            ("toList toMutableList toSet asSequence iterator toTypedArray", Gives::Sequence),
            ("filter filterNot filterNotNull sorted sortedBy reversed distinct take drop trim substring", Gives::Same),
            ("keys", Gives::Keys),
            ("values", Gives::Values),
            ("entries", Gives::Entries),
            ("withIndex", Gives::Numbered),
            ("key", Gives::First),
            ("value second", Gives::Second),
            ("map mapNotNull", Gives::Mapped),
            ("toString", Gives::Type("String")),
            ("size length toInt", Gives::Type("Int")),
            ("toLong", Gives::Type("Long")),
            ("toByte", Gives::Type("Byte")),
        ],
        helpers: &[
            ("listOf mutableListOf setOf mutableSetOf arrayOf sequenceOf emptyList", Gives::SequenceOfIt),
            ("requireNotNull checkNotNull", Gives::Same),
            ("lazy run", Gives::Returned),
            ("with", Gives::Visits { as_this: true, gives_itself: false }),
        ],
        callbacks: "forEach onEach filter filterNot map mapNotNull flatMap any all none count first firstOrNull last find
            single sortedBy groupBy associateBy sumOf",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// The methods of Java that a property may stand for. A name like `Headers` is a type's, whatever `getHeaders` gives.
fn accessors(name: &str) -> Vec<String> {
    if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) {
        return Vec::new();
    }
    ["get", "is", "set"].iter().filter_map(|prefix| accessor(prefix, name)).collect()
}
