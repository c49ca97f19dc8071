//! How names are tied to declarations.

use crate::symbols::rules::{BareMembers, Gives, Library, Packages, Rules, Spelling};
use crate::syntax::facts::DeclarationKind;

pub(super) const GLOBAL_USING: &str = "global using";

pub(super) static RULES: Rules = Rules {
    packages: Packages::ByPath,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    conversion_mark: Some("implicit operator"),
    global_import: Some(GLOBAL_USING),
    reopens_types: true,
    has_build_conditions: true,
    reserves_type_name: true,
    has_extensions: true,
    entry_points: "Main",
    constructor_words: "this base new (",
    spellings: &[Spelling {
        derive: |name| name.strip_suffix("Attribute").filter(|rest| !rest.is_empty()).map(str::to_owned),
        applies: |declaration| declaration.kind == DeclarationKind::Type,
        endings: "",
    },
    // What the MVVM Toolkit generates of a field and of a method.
    Spelling { derive: property_of, applies: |field| field.has_accessors && field.kind == DeclarationKind::Variable, endings: "" },
    Spelling {
        derive: |name| Some(format!("{}Command", name.trim_end_matches("Async"))),
        applies: |method| method.has_accessors && method.kind == DeclarationKind::Function,
        endings: "",
    }],
    keywords: "abstract as base bool break byte case catch char checked class const continue decimal default delegate
        do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
        interface internal is lock long namespace new null object operator out override params private protected
        public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true
        try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
    library: Library {
        namespace: "System",
        protocol: "ToString Equals GetHashCode GetType Dispose DisposeAsync GetEnumerator GetAsyncEnumerator
            Deconstruct GetAwaiter",
        any: "dynamic",
        top: "object Object",
        roots: "IDisposable IAsyncDisposable IComparable IComparable<> IEquatable<> ICloneable IFormattable IEnumerable",
        futures: "Task<> ValueTask<>",
        pointers: "Nullable<>",
        protocol_sets: &["Current MoveNext()", "Current MoveNextAsync()"],
        maps: "Dictionary<,> IDictionary<,> IReadOnlyDictionary<,> ConcurrentDictionary<,> SortedDictionary<,> ImmutableDictionary<,>",
        functions: "Func<> Func<,> Func<,,> Func<,,,> Action<> Action<,> Action<,,> Predicate<>",
        numbers: "byte/sbyte short ushort/char int uint long ulong float double decimal",
        closed: "string [] bool String StringBuilder Guid DateTime DateTimeOffset TimeSpan List<> Dictionary<,> HashSet<>",
        methods: &[
            ("First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Peek Pop Dequeue Current Result GetValueOrDefault", Gives::Item),
            ("Where OrderBy OrderByDescending ThenBy Distinct Skip Take Reverse Concat ToList ToArray AsEnumerable GetEnumerator", Gives::Sequence),
            ("ConfigureAwait Trim Substring Replace Append", Gives::Same),
            ("Keys", Gives::Keys),
            ("Values", Gives::Values),
            ("Key", Gives::First),
            ("Value", Gives::Second),
            ("Select", Gives::Mapped),
            ("OfType Cast", Gives::Type("IEnumerable<>")),
            ("ToString", Gives::Type("string")),
            ("GetType", Gives::Type("Type")),
            ("Count Length GetHashCode IndexOf", Gives::Type("int")),
        ],
        callbacks: "Where Select SelectMany Any All First FirstOrDefault Last Single SingleOrDefault Count OrderBy
            OrderByDescending ThenBy GroupBy ToDictionary ForEach Sum Max Min Find RemoveAll",
        adders: "Add",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// `Heat` for `heat`, `_heat` or `m_heat`.
fn property_of(field: &str) -> Option<String> {
    let mut letters = field.trim_start_matches("m_").trim_start_matches('_').chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
