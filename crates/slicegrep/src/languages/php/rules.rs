//! How names are tied to declarations.

use crate::symbols::rules::{Library, Packages, Rules, Typing};

pub(super) static RULES: Rules = Rules {
    counts_arguments: |_| false,
    packages: Packages::ByPath,
    typing: Typing::Dynamic,
    entry_points: "",
    separates_members: true,
    ignores_case: true,
// An autoloader finds a class by the name of its file.
names_files: true,
    constructor: "__construct",
    constructor_words: "self static",
    call_member: "__invoke",
    index_member: "offsetGet",
    computed_call: Some(r"(?<own>\$this)?(?:->(?:\$\w+|\{[^{}]*\})\(|, *\$\w+\][,;)])"),
    keywords: "abstract and array as break callable case catch class clone const continue declare default do echo else
        elseif empty eval exit extends final finally fn for foreach function global goto if implements include
        instanceof insteadof interface isset list match namespace new or print private protected public readonly
        require return static switch throw trait try unset use var while xor yield",
    library: Library {
        protocol: "__toString __invoke __get __set __isset __unset __call __callStatic __clone __destruct __sleep
            __wakeup __serialize __unserialize __set_state __debugInfo",
        any: "mixed object callable iterable",
        closed: "string array int float bool",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};
