//! How names are tied to declarations, and where modules are.

use crate::symbols::has_word;
use crate::symbols::layout::{Layout, Located, file_name, folder, folders_around, join};
use crate::symbols::rules::{BareMembers, Gives, Library, Rules, Typing};
use Gives::{Entries, Item, Keys, Numbered, Same, Sequence, Type, Values};

pub(super) static RULES: Rules = Rules {
    find_module,
    joins_fields: Some("__"),
    find_entry: |layout, root, inner| at(layout, &join(root, inner)).unwrap_or(Located::Unknown),
    find_submodule,
    find_fixtures,
    module_stem: |path| path.trim_end_matches('i'),
    bare_members: BareMembers::InBody,
    typing: Typing::Dynamic,
    entry_points: "",
    constructor: "__init__",
    constructor_words: "cls",
    call_member: "__call__",
    index_member: "__getitem__",
    enter_member: "__enter__",
    computed_call: Some(r"getattr\((?:(?<own>self|cls)|[\w.]+), *[a-zA-Z_]"),
    keywords: "False None True and as assert async await break class continue def del elif else except finally
        for from global if import in is lambda nonlocal not or pass raise return try while with yield",
    library: Library {
        globals: "abs all any bool bytearray bytes callable classmethod dict dir enumerate filter float format
            frozenset getattr hasattr hash id input int isinstance issubclass iter len list map max min next
            object open print property range repr reversed round set setattr sorted staticmethod str sum super
            tuple type vars zip Exception aiter anext ascii bin breakpoint chr compile complex delattr divmod eval exec
            globals hex locals memoryview oct ord pow slice BaseException BaseExceptionGroup ExceptionGroup
            BlockingIOError BrokenPipeError ConnectionError FileExistsError FileNotFoundError InterruptedError
            ModuleNotFoundError PermissionError RecursionError ResourceWarning TimeoutError",
        any: "Any ModuleType object",
        markers: "ABC Generic Protocol Enum IntEnum NamedTuple TypedDict",
        futures: "Awaitable Coroutine Future Task",
        pointers: "Optional Final ClassVar Annotated InitVar Required NotRequired ReadOnly type Type",
        holders: "AsyncGenerator Generator",
        maps: "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict",
        loops_over_keys: true,
        functions: "Callable",
        closed: "str bytes int float bool list dict set frozenset tuple List Dict Set",
        methods: &[
            ("get pop popleft setdefault", Item),
            ("copy", Same),
            ("keys", Keys),
            ("values", Values),
            ("items", Entries),
            ("strip lstrip rstrip lower upper title decode", Type("str")),
        ],
        helpers: &[
            ("list sorted reversed set frozenset tuple iter", Sequence),
            ("next", Item),
            ("enumerate", Numbered),
            ("copy.copy copy.deepcopy dataclasses.replace", Same),
            ("str repr", Type("str")),
            ("dict", Type("dict")),
        ],
        ..Library::EMPTY
    },
    described: |path| path.strip_suffix(".pyi").map(|stem| format!("{stem}.py")),
..Rules::DEFAULT
};

/// A folder of modules is a package even without an `__init__.py`.
fn at(layout: &Layout, path: &str) -> Option<Located> {
    let files = [
        format!("{path}.py"),
        join(path, "__init__.py"),
        format!("{path}.pyi"),
        join(path, "__init__.pyi"),
    ];
    let has_modules =
        || layout.in_folder(path).iter().any(|&file| layout.path(file).ends_with(".py"));
    files
        .iter()
        .find_map(|file| layout.at(file))
        .map(Located::File)
        .or_else(|| has_modules().then(|| Located::Folder(path.to_owned())))
}

fn find_submodule(layout: &Layout, parent: &str, name: &str) -> Located {
    let package = if parent.contains('.') {
        parent.rsplit_once("__init__.py").map(|(package, _)| package)
    } else {
        Some(parent)
    };
    package.and_then(|package| at(layout, &join(package, name))).unwrap_or(Located::Unknown)
}

fn find_module(layout: &Layout, from: &str, dotted: &str) -> Located {
    let name = dotted.trim_start_matches('.');
    let path = name.replace('.', "/");
    if let Some(up) = (dotted.len() - name.len()).checked_sub(1) {
        return at(layout, &join(folder(from), &("../".repeat(up) + &path)))
            .unwrap_or(Located::Unknown);
    }
    // A path starts at a folder that is no package itself.
    let is_root = |root: &&str| layout.at(&join(root, "__init__.py")).is_none();
    let near = folders_around(from).filter(is_root).find_map(|root| at(layout, &join(root, &path)));
    near.unwrap_or_else(|| {
        let top = name.split('.').next().unwrap_or(name);
        let packages = layout
            .named("__init__.py")
            .iter()
            .map(|&file| folder(layout.path(file)))
            .filter(|package| file_name(package) == top);
        let modules = layout.named(&format!("{top}.py")).iter().map(|&file| layout.path(file));
        let is_folder =
            |path: &str| path.ends_with(".py") && folder(path).split('/').any(|part| part == top);
        match packages.chain(modules).map(folder).filter(is_root).collect::<Vec<_>>()[..] {
            [] if !layout.paths().any(is_folder) && !is_mapped(layout, top) => Located::Outside,
            [root] => at(layout, &join(root, &path)).unwrap_or(Located::Unknown),
            _ => Located::Unknown,
        }
    })
}

/// Whether setuptools is told to make the package `top` of a folder with another name.
fn is_mapped(layout: &Layout, top: &str) -> bool {
    let maps = |text: &str| {
        let tables = ["package-dir", "package_dir"].iter().flat_map(|key| text.split(key).skip(1));
        tables
            .filter_map(|rest| rest.split('}').next()?.split("\n\n").next())
            .any(|table| has_word(table, top, false))
    };
    let manifests =
        ["pyproject.toml", "setup.cfg", "setup.py"].iter().flat_map(|name| layout.named(name));
    manifests.filter_map(|&file| layout.text(file)).any(maps)
}

/// pytest's `conftest.py` files.
fn find_fixtures(layout: &Layout, from: &str) -> Vec<usize> {
    folders_around(from).filter_map(|around| layout.at(&join(around, "conftest.py"))).collect()
}
