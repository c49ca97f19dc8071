//! How names are tied to declarations.

use crate::symbols::rules::{BareMembers, Gives, Library, Packages, Rules, Spelling};
use crate::syntax::facts::{Declaration, DeclarationKind};

pub(in crate::languages) static RULES: Rules = Rules {
    packages: Packages::ByPath,
    bare_members: BareMembers::Everywhere,
    type_file_suffix: Some("java"),
    has_overloads: true,
    separates_members: true,
    calls_variables: false,
    constructor_words: "this super (",
    other_members: |name| Vec::from_iter(property_of(name)),
    generated_suffix: Some("Kt"),
    generated_types: "*_ Q* Immutable* Modifiable* AutoValue_*",
    spellings: &[
        Spelling { derive: |name| accessor("get", name), applies: |field| field.has_accessors, endings: "" },
        Spelling { derive: |name| accessor("set", name), applies: |field| field.has_accessors, endings: "" },
        Spelling { derive: |name| accessor("is", name), applies: |field| field.has_accessors, endings: "" },
        Spelling { derive: property_of, applies: is_accessor, endings: ".kt .kts .groovy" },
    ],
    keywords: "abstract assert boolean break byte case catch char class const continue default do double else enum
        extends false final finally float for goto if implements import instanceof int interface long native new
        null package private protected public return short static strictfp super switch synchronized this throw
        throws transient true try void volatile while",
    name_marks: "$",
    names_files: true,
    library: Library {
        globals: "Object String Class Enum Boolean Byte Character Short Integer Long Float Double Number Math System
            Thread Throwable Exception RuntimeException Iterable Comparable CharSequence StringBuilder Void Override",
        protocol: "toString equals hashCode getClass clone finalize notify notifyAll wait readResolve writeReplace",
        private_protocol: "readObject writeObject readObjectNoData serialVersionUID serialPersistentFields",
        top: "Object",
        roots: "Iterable Iterator Comparable Comparator Serializable Cloneable AutoCloseable Flushable Runnable Callable Type",
        markers: "Enum Serializable Cloneable",
        maps: "Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap ConcurrentMap ConcurrentHashMap",
        functions: "Function BiFunction Consumer BiConsumer Predicate BiPredicate Supplier Callable UnaryOperator Comparator",
        numbers: "byte/Byte short/Short char/Character int/Integer long/Long float/Float double/Double",
        has_primitives: true,
        closed: "String [] boolean Class StringBuilder StringBuffer Optional UUID Pattern Matcher",
        methods: &[
            ("get getOrDefault remove put putIfAbsent computeIfAbsent next peek poll pop take getFirst getLast orElse orElseGet orElseThrow", Gives::Item),
            ("iterator listIterator stream parallelStream", Gives::Sequence),
            ("findFirst findAny", Gives::WrappedItem),
            ("filter sorted distinct limit skip subList toList append trim substring replace toLowerCase toUpperCase", Gives::Same),
            ("clone", Gives::Itself),
            ("keySet", Gives::Keys),
            ("values", Gives::Values),
            ("entrySet", Gives::Entries),
            ("getKey", Gives::First),
            ("getValue", Gives::Second),
            ("map", Gives::Mapped),
            ("toString getName getSimpleName getMessage", Gives::Type("String")),
            ("getClass", Gives::Type("Class")),
            ("size length hashCode indexOf intValue ordinal", Gives::Type("int")),
            ("longValue", Gives::Type("long")),
            ("doubleValue", Gives::Type("double")),
            ("charAt", Gives::Type("char")),
            ("equals isEmpty contains containsKey startsWith endsWith hasNext booleanValue", Gives::Type("boolean")),
        ],
        helpers: &[
            ("requireNonNull Objects.requireNonNull unmodifiableList unmodifiableSet unmodifiableMap copyOf", Gives::Same),
            ("asList singletonList singleton List.of Set.of Stream.of Optional.of Optional.ofNullable", Gives::SequenceOfIt),
            ("String.format String.valueOf String.join", Gives::Type("String")),
        ],
        callbacks: "forEach filter map flatMap anyMatch allMatch noneMatch removeIf ifPresent mapToInt mapToLong",
        spreads_pairs: true,
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// `getHeat` for `get` and `heat`.
pub(in crate::languages) fn accessor(prefix: &str, property: &str) -> Option<String> {
    let mut letters = property.chars();
    Some(format!("{prefix}{}{}", letters.next()?.to_uppercase(), letters.as_str()))
}

/// `heat` for `getHeat`.
pub(in crate::languages) fn property_of(accessor: &str) -> Option<String> {
    let mut letters =
        ["get", "set", "is"].iter().find_map(|prefix| accessor.strip_prefix(prefix))?.chars();
    let initial = letters.next().filter(|initial| initial.is_uppercase())?;
    Some(format!("{}{}", initial.to_lowercase(), letters.as_str()))
}

fn is_accessor(method: &Declaration) -> bool {
    method.kind == DeclarationKind::Function && !method.is_static && method.parameters.length <= 1
}
