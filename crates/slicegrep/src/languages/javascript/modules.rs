//! Finds the file that an import names, by its path, `tsconfig.json` or `package.json`.

use crate::symbols::layout::{Layout, Located, below, file_name, folder, folders_around, join};
use crate::text::is_among;
use serde_json::Value as Json;

const SUFFIXES: [&str; 10] =
    [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue"];
/// Where a build usually puts what it makes of `src`.
const OUTPUTS: &str = "dist build lib out esm cjs es types";
const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns events
    fs http http2 https inspector module net os path perf_hooks process querystring readline repl stream string_decoder timers
    tls tty url util v8 vm worker_threads zlib";
/// Bounds a circle of `extends`.
const MOST_EXTENDED: usize = 8;

/// A `package.json`.
struct Package {
    folder: String,
    json: Json,
}

/// What the `tsconfig.json` or `jsconfig.json` of a folder says of imports.
#[derive(Default)]
struct Config {
    folder: String,
    base_url: Option<String>,
    /// The folder that the `paths` start from, without a `base_url`.
    paths_folder: String,
    paths: Json,
}

/// The same, as each type of manifest is kept apart.
struct ScriptConfig(Config);

fn parse(text: &str) -> Option<Json> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

fn packages(layout: &Layout) -> std::rc::Rc<Vec<Package>> {
    layout.manifests("package.json", |folder, text| {
        Some(Package { folder: folder.to_owned(), json: parse(text)? })
    })
}

impl Config {
    fn read(layout: &Layout, folder: &str, text: &str) -> Option<Config> {
        let mut config = Config { folder: folder.to_owned(), ..Config::default() };
        config.add(layout, folder, &parse(text)?, MOST_EXTENDED);
        Some(config)
    }

    /// Takes what it still lacks from `json`, and from the files that this extends or refers to.
    fn add(&mut self, layout: &Layout, at: &str, json: &Json, depth: usize) {
        let options = &json["compilerOptions"];
        self.base_url =
            self.base_url.take().or_else(|| options["baseUrl"].as_str().map(|url| join(at, url)));
        if self.paths.is_null() {
            (self.paths, self.paths_folder) = (options["paths"].clone(), at.to_owned());
        }
        let references = json["references"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|reference| reference["path"].as_str());
        for name in strings(&json["extends"])
            .into_iter()
            .rev()
            .chain(references.filter(|path| folder(&join(at, path)) == at))
            .filter(|_| depth > 0)
        {
            let file = layout
                .at(&join(at, name))
                .or_else(|| layout.at(&join(at, &format!("{name}.json"))));
            if let Some((file, json)) =
                file.and_then(|file| Some((file, parse(layout.text(file)?)?)))
            {
                self.add(layout, folder(layout.path(file)), &json, depth / 2);
            }
        }
    }

    /// `Some(Unknown)` if one of its patterns fits, but leads to no file.
    fn find(&self, layout: &Layout, import: &str) -> Option<Located> {
        let (root, targets) = (
            self.base_url.as_ref().unwrap_or(&self.paths_folder),
            mapped(&self.paths, import, strings),
        );
        let by_paths = targets.iter().find_map(|target| source(layout, root, target));
        let found = by_paths.or_else(|| file(layout, &join(self.base_url.as_ref()?, import)));
        (found.is_some() || (!targets.is_empty() && self.paths["*"].is_null()))
            .then(|| found.into())
    }
}

/// All strings in `json`, however its conditions are nested.
fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::String(only) => vec![only],
        Json::Array(all) => all.iter().flat_map(strings).collect(),
        Json::Object(all) => all.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// What the longest of the `patterns` that fits `name` maps it to.
fn mapped(patterns: &Json, name: &str, pick: fn(&Json) -> Vec<&str>) -> Vec<String> {
    let star = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(""),
    };
    let fitting = patterns
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(pattern, targets)| Some((star(pattern)?, targets)));
    let best = fitting.min_by_key(|(star, _)| star.len());
    best.map_or_else(Vec::new, |(star, targets)| {
        pick(targets).into_iter().map(|target| target.replace('*', star)).collect()
    })
}

/// The file that `path` means, with whichever suffix it has.
fn file(layout: &Layout, path: &str) -> Option<usize> {
    let with_suffix =
        |stem: &str| SUFFIXES.iter().find_map(|suffix| layout.at(&format!("{stem}{suffix}")));
    let stem = SUFFIXES.iter().rev().find_map(|suffix| path.strip_suffix(suffix));
    let exact = || layout.at(path).filter(|_| !path.ends_with(".d.ts"));
    exact()
        .or_else(|| with_suffix(path))
        .or_else(|| with_suffix(stem?))
        .or_else(|| with_suffix(&join(path, "index")))
}

/// The file `target` below `root`, or the one that it is built from.
fn source(layout: &Layout, root: &str, target: &str) -> Option<usize> {
    let target = join("", target);
    let inner =
        target.split('/').skip_while(|part| is_among(part, OUTPUTS)).collect::<Vec<_>>().join("/");
    let built_from =
        |start| file(layout, &join(&join(root, start), &inner)).filter(|_| inner != target);
    built_from("src").or_else(|| file(layout, &join(root, &target))).or_else(|| built_from(""))
}

impl Package {
    /// The file that it exports at `path`, which is empty for its main one.
    fn find(&self, layout: &Layout, path: &str) -> Option<usize> {
        let exports = &self.json["exports"];
        let has_paths =
            exports.as_object().is_some_and(|all| all.keys().any(|key| key.starts_with('.')));
        let mut targets = mapped(exports, format!("./{path}").trim_end_matches('/'), strings);
        let whole = if has_paths || !path.is_empty() { &Json::Null } else { exports };
        if self
            .has_several_sources(layout, targets.iter().map(String::as_str).chain(strings(whole)))
        {
            return None;
        }
        if path.is_empty() {
            let entries = [
                &self.json["source"], whole, &self.json["module"], &self.json["main"],
                &self.json["types"],
            ];
            targets.extend(entries.into_iter().flat_map(strings).map(str::to_owned));
        }
        targets.extend([join("src", path), path.to_owned()]);
        let files: Vec<usize> =
            targets.iter().filter_map(|target| source(layout, &self.folder, target)).collect();
        files.iter().find(|&&file| !layout.path(file).contains(".d.")).or(files.first()).copied()
    }

    /// Whether conditions, such as `browser`, lead to different files that no build made.
    fn has_several_sources<'t>(
        &self,
        layout: &Layout,
        targets: impl Iterator<Item = &'t str>,
    ) -> bool {
        let files = targets.filter_map(|target| source(layout, &self.folder, target));
        let paths = files.filter_map(|file| below(&self.folder, layout.path(file)));
        let mut stems = paths
            .filter(|path| {
                !is_declarations(path)
                    && !is_among(path.split('/').next().unwrap_or(path), "dist build out")
            })
            .filter_map(|path| file_name(path).split('.').next());
        stems.next().is_some_and(|first| stems.any(|other| other != first))
    }

    fn depends_on(&self, name: &str) -> bool {
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        let mut versions = lists.iter().filter_map(|list| self.json[list][name].as_str());
        versions.any(|version| {
            !["workspace:", "file:", "link:", "."].iter().any(|local| version.starts_with(local))
        })
    }
}

pub(crate) fn is_node_module(name: &str) -> bool {
    is_among(name, BUILT_IN)
}

fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|suffix| path.ends_with(suffix))
}

/// The file that declares the types of the module at `path`.
fn declarations(layout: &Layout, path: &str) -> Option<usize> {
    let beside = [
        (".js", ".d.ts"),
        (".ts", ".d.ts"),
        (".mjs", ".d.mts"),
        (".mts", ".d.mts"),
        (".cts", ".d.cts"),
        (".cjs", ".d.cts"),
        ("", ".d.ts"),
        ("", "/index.d.ts"),
    ];
    let own = layout.at(path).filter(|_| is_declarations(path));
    own.or_else(|| {
        beside
            .iter()
            .find_map(|(code, types)| layout.at(&format!("{}{types}", path.strip_suffix(code)?)))
    })
}

/// The targets of an entry of `exports`, in the order in which an importing module's compiler tries them.
fn by_conditions(json: &Json) -> Vec<&str> {
    match json {
        Json::Object(all) => ["types", "import", "node", "default", "require"]
            .iter()
            .filter_map(|key| all.get(*key))
            .flat_map(by_conditions)
            .collect(),
        Json::Array(all) => all.iter().flat_map(by_conditions).collect(),
        other => strings(other),
    }
}

/// An installed package is shown by its declarations, which are shorter than its built code and have the docs.
pub(super) fn find_entry(layout: &Layout, root: &str, inner: &str) -> Located {
    let all = packages(layout);
    let manifest = |folder: &str| {
        all.iter()
            .find(|package| package.folder == folder)
            .map_or(&Json::Null, |package| &package.json)
    };
    let exports = &manifest(root)["exports"];
    let mut targets = mapped(exports, format!("./{inner}").trim_end_matches('/'), by_conditions);
    targets
        .extend(by_conditions(exports).into_iter().filter(|_| inner.is_empty()).map(str::to_owned));
    let own = manifest(&join(root, inner));
    targets.extend(
        ["types", "typings", "main", "module"]
            .iter()
            .filter_map(|key| Some(join(inner, own[key].as_str()?))),
    );
    targets.push(inner.to_owned());
    let paths = || targets.iter().map(|target| join(root, target));
    paths()
        .find_map(|path| declarations(layout, &path))
        .or_else(|| paths().find_map(|path| file(layout, &path)))
        .into()
}

pub(super) fn package_name(layout: &Layout, path: &str) -> Option<String> {
    let all = packages(layout);
    let own = all
        .iter()
        .filter(|package| below(&package.folder, path).is_some())
        .max_by_key(|package| package.folder.len())?;
    own.json["name"].as_str().map(str::to_owned)
}

pub(super) fn find_module(layout: &Layout, from: &str, import: &str) -> Located {
    if import.starts_with('.') {
        let mut path = join(folder(from), import);
        // These cannot mean a file beside the folder.
        if import.ends_with(['.', '/']) && file(layout, &join(&path, "index")).is_some() {
            path = join(&path, "index");
        }
        if let Some(file) = declarations(layout, &path).filter(|_| is_declarations(from)) {
            return Located::File(file);
        }
        let as_package =
            || packages(layout).iter().find(|package| package.folder == path)?.find(layout, "");
        return file(layout, &path).or_else(as_package).into();
    }
    let configs =
        layout.manifests("tsconfig.json", |folder, text| Config::read(layout, folder, text));
    let script_configs = layout.manifests("jsconfig.json", |folder, text| {
        Config::read(layout, folder, text).map(ScriptConfig)
    });
    let all = configs.iter().chain(script_configs.iter().map(|config| &config.0));
    let configured = folders_around(from).find_map(|around| {
        all.clone().find(|config| config.folder == around)?.find(layout, import)
    });
    configured
        .filter(|located| *located != Located::Unknown)
        .unwrap_or_else(|| by_package(layout, from, import))
}

fn by_package(layout: &Layout, from: &str, import: &str) -> Located {
    let all = packages(layout);
    let around: Vec<&Package> = folders_around(from)
        .filter_map(|around| all.iter().find(|package| package.folder == around))
        .collect();
    let root = around.first().map_or("", |package| &package.folder);
    if let Some(own) = around.first().filter(|_| import.starts_with('#')) {
        return mapped(&own.json["imports"], import, strings)
            .iter()
            .find_map(|target| source(layout, root, target))
            .into();
    }
    // What bundlers are usually told.
    if let Some(path) = import.strip_prefix("@/").or(import.strip_prefix("~/")) {
        return ["src", ""]
            .iter()
            .find_map(|start| file(layout, &join(&join(root, start), path)))
            .into();
    }
    let name = import
        .splitn(3, '/')
        .take(1 + usize::from(import.starts_with('@')))
        .collect::<Vec<_>>()
        .join("/");
    let is_named = |package: &&Package| package.json["name"] == *name;
    if let Some(package) =
        around.iter().copied().find(is_named).or_else(|| all.iter().find(is_named))
    {
        return package.find(layout, below(&name, import).unwrap_or("")).into();
    }
    let is_plain = || {
        name.starts_with(char::is_alphabetic)
            && !layout.paths().any(|path| path.split(['/', '.']).any(|part| part == name))
    };
    let is_outside = import.starts_with("node:")
        || is_node_module(&name)
        || around.iter().any(|package| package.depends_on(&name))
        || (around.is_empty() && is_plain());
    if is_outside { Located::Outside } else { Located::Unknown }
}
