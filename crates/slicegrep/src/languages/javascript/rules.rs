//! How names are tied to declarations.

use super::modules::{find_module, package_name};
use crate::symbols::rules::{Gives, Library, Rules, Spelling, Typing};
use crate::syntax::facts::DeclarationKind;
use Gives::{Entries, Item, Keys, Mapped, Same, Sequence, SequenceOfIt, Type, Values};

pub(super) static RULES: Rules = Rules {
    counts_arguments: |path| [".ts", ".tsx", ".mts", ".cts"].iter().any(|end| path.ends_with(end)),
    find_module,
    find_entry: super::modules::find_entry,
    package_name,
    module_stem,
    typing: Typing::ByShape,
    has_extensions: true,
    extension_marks: &["prototype", "declare module"],
    entry_points: "",
    constructor: "constructor",
    constructor_words: "super",
    spellings: &[Spelling { derive: hyphenated, applies: |_| true, endings: ".vue .html" },
        // What a Svelte store holds.
        Spelling { derive: |name| Some(format!("${name}")), applies: |store| store.kind == DeclarationKind::Variable, endings: ".svelte" }],
    computed_call: Some(r"(?:(?<own>this)|\w)\[[\w.$]+\](?:\(|\.(?:apply|bind|call)\()"),
    keywords: "await break case catch class const continue debugger default delete do else enum export extends false
        finally for function if import in instanceof let new null return super switch this throw true try typeof
        var void while with yield",
    name_marks: "$#",
    library: Library {
        globals: "Array ArrayBuffer BigInt Boolean Buffer Date Error Function JSON Map Math Number Object Promise Proxy
            Reflect RegExp Set String Symbol TypeError URL Uint8Array WeakMap WeakSet console document process
            setTimeout clearTimeout setInterval clearInterval parseInt parseFloat isNaN require
            AbortController AggregateError TextDecoder TextEncoder URLSearchParams WeakRef atob btoa fetch
            queueMicrotask requestAnimationFrame setImmediate structuredClone
            Awaited Iterable NonNullable Omit Partial Pick Readonly ReadonlyArray Record Required ReturnType",
        reserved: "Array CSSStyleDeclaration Console Date Document Element Error ErrorConstructor Event Function HTMLElement
            HTMLElementTagNameMap ImportMeta Map Math Navigator Number Object ObjectConstructor Promise
            ReadonlyArray RequestInit Set String Symbol SymbolConstructor Window WindowEventMap",
        protocol: "constructor then toString toJSON valueOf",
        protocol_sets: &["then catch", "then finally", "getItem setItem removeItem", "addEventListener removeEventListener"],
        any: "any unknown object Object never Function Proxy globalThis",
        futures: "Promise PromiseLike",
        pointers: "Partial Required Readonly NonNullable Exclude Extract PropsWithChildren NoInfer",
        holders: "AsyncGenerator AsyncIterable AsyncIterator Generator Iterable IterableIterator Iterator",
        maps: "Map WeakMap ReadonlyMap Record",
        functions: "FC FunctionComponent",
        closed: "string number boolean bigint symbol String Array ReadonlyArray Map Set WeakMap WeakSet ReadonlyMap ReadonlySet
            RegExp Date URL Buffer Uint8Array Promise",
        methods: &[
            ("get at pop shift find findLast", Item),
            ("filter slice concat sort reverse splice toSorted toReversed", Same),
            ("map", Mapped),
            ("keys", Keys),
            ("values", Values),
            ("entries", Entries),
            ("trim trimStart trimEnd replace replaceAll toLowerCase toUpperCase substring join", Type("string")),
            ("split match", Type("Array")),
        ],
        helpers: &[
            ("Array.from", Sequence),
            ("Object.values", Values),
            ("Object.entries", Entries),
            ("Object.keys", Type("Array")),
            ("Object.freeze structuredClone", Same),
            ("Array.of", SequenceOfIt),
            ("String JSON.stringify", Type("string")),
        ],
        callbacks: "map flatMap filter forEach find findLast findIndex some every sort then",
        adders: "push unshift add",
        ..Library::EMPTY
    },
    described: |path| path.strip_suffix(".d.ts").map(|stem| format!("{stem}.js")),
..Rules::DEFAULT
};

/// A bundler for React Native takes `a.ios.js` for `a.js`.
fn module_stem(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    [".d", ".android", ".ios", ".native", ".web"]
        .iter()
        .fold(stem, |stem, end| stem.trim_end_matches(end))
}

/// How a template may write a component or a property: `glaze-badge` for `GlazeBadge`.
fn hyphenated(name: &str) -> Option<String> {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend((letter.is_uppercase() && !words.is_empty()).then_some('-'));
        words.extend(letter.to_lowercase());
    }
    words.contains('-').then_some(words)
}
