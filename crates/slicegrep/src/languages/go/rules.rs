//! How names are tied to declarations, and where packages are.

use crate::symbols::layout::{Layout, Located, below, join};
use crate::symbols::rules::{Gives, Library, Packages, Rules, Typing};

pub(super) static RULES: Rules = Rules {
    packages: Packages::ByFolder,
    find_module,
    find_entry: |_, root, _| Located::Folder(root.to_owned()),
    typing: Typing::ByMethods,
    has_extensions: true,
    entry_points: "main init",
    exports_by_case: true,
    keywords: "break case chan const continue default defer else fallthrough for func go goto if import interface
        map package range return select struct switch type var",
    library: Library {
        globals: "any append bool byte cap clear close comparable complex copy delete error float32 float64 int
            int8 int16 int32 int64 len make max min new panic print println recover rune string uint uint8
            uint16 uint32 uint64 uintptr",
        protocol: "Error String GoString Unwrap ServeHTTP MarshalJSON UnmarshalJSON MarshalText UnmarshalText
            Read ReadAt ReadFrom Write WriteAt WriteTo Seek Close Len Less Swap RoundTrip",
        any: "any",
        maps: "map",
        closed: "string [] map Builder Buffer Mutex RWMutex WaitGroup Once Time Duration Header Values URL Regexp
            Bool Int32 Int64 Uint32 Uint64 MapIter Scanner",
        helpers: &[("append slices.Clone maps.Clone", Gives::Same)],
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// A `go.mod`.
struct Module {
    name: String,
    folder: String,
}

fn read_module(folder: &str, text: &str) -> Option<Module> {
    let name = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("module"))?
        .split("//")
        .next()?
        .trim()
        .trim_matches('"');
    Some(Module { name: name.to_owned(), folder: folder.to_owned() })
}

fn find_module(layout: &Layout, from: &str, import: &str) -> Located {
    let modules = layout.manifests("go.mod", read_module);
    let fitting = modules.iter().filter_map(|module| Some((module, below(&module.name, import)?)));
    let has_own = modules.iter().any(|module| below(&module.folder, from).is_some());
    match fitting.min_by_key(|(module, rest)| (rest.len(), below(&module.folder, from).is_none())) {
        Some((module, rest)) => Located::Folder(join(&module.folder, rest)),
        // Without a module of its own, the project's packages cannot be told from others.
        None if import.starts_with('.')
            || (!has_own && (import.contains('.') || !layout.in_folder(import).is_empty())) =>
        {
            Located::Unknown
        }
        None => Located::Outside,
    }
}
