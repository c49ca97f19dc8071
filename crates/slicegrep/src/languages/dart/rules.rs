//! How names are tied to declarations, and where libraries are.

use crate::symbols::layout::{Layout, Located, below, folder, join};
use crate::symbols::rules::{BareMembers, Gives, Library, Rules};

pub(super) static RULES: Rules = Rules {
    find_module,
    bare_members: BareMembers::Everywhere,
    inherits_last: true,
    overrides_fields: true,
    has_extensions: true,
    constructor_words: "this super",
    call_member: "call",
    keywords: "assert break case catch class const continue default do else enum extends false final finally for if in
        is new null rethrow return super switch this throw true try var void while with",
    name_marks: "$",
    library: Library {
        globals: "bool double int num String List Map Set Iterable Future Stream Duration Exception Function Object print override",
        protocol: "toString noSuchMethod call",
        any: "dynamic Object",
        futures: "Future FutureOr",
        maps: "Map",
        closed: "String int double num bool",
        methods: &[
            ("first last single firstWhere lastWhere singleWhere elementAt removeLast", Gives::Item),
            ("where toList toSet reversed skip take trim substring", Gives::Same),
            ("keys", Gives::Keys),
            ("values", Gives::Values),
            ("map", Gives::Mapped),
            ("toString join", Gives::Type("String")),
        ],
        callbacks: "any every firstWhere forEach listen map then where",
        adders: "add",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// A `pubspec.yaml`.
struct Package {
    name: String,
    folder: String,
}

fn read_package(folder: &str, text: &str) -> Option<Package> {
    let name = text.lines().find_map(|line| line.strip_prefix("name:"))?.split('#').next()?;
    Some(Package {
        name: name.trim().trim_matches(['"', '\'']).to_owned(),
        folder: folder.to_owned(),
    })
}

fn find_module(layout: &Layout, from: &str, import: &str) -> Located {
    let Some((name, path)) = import.strip_prefix("package:").and_then(|rest| rest.split_once('/'))
    else {
        return if import.starts_with("dart:") {
            Located::Outside
        } else {
            layout.at(&join(folder(from), import)).into()
        };
    };
    let all = layout.manifests("pubspec.yaml", read_package);
    // Of several packages with one name, the nearest is meant.
    let nearness = |package: &&Package| {
        package.folder.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count()
    };
    match all.iter().filter(|package| package.name == name).max_by_key(nearness) {
        Some(package) => layout.at(&join(&package.folder, &join("lib", path))).into(),
        None if all.iter().any(|package| below(&package.folder, from).is_some()) => {
            Located::Outside
        }
        None => Located::Unknown,
    }
}
