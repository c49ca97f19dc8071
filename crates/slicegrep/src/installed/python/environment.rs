//! Finds the Python environment of a project: venv, uv, Poetry, conda, or else the interpreter's own.

use std::env;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use sha2::{Digest, Sha256};

use crate::installed::{Site, children, name_of, read, variable};

const USUAL_NAMES: [&str; 4] = [".venv", "venv", "env", ".conda"];
/// Poetry cuts a project's name to this length.
const POETRY_NAME: usize = 42;

/// The folders of packages, in the order in which Python searches them.
pub(super) fn folders(site: &Site, origin: &Path) -> Vec<PathBuf> {
    let around = || site.around(origin);
    let usual = around().flat_map(|folder| USUAL_NAMES.map(|name| folder.join(name)));
    let of_uv = variable("UV_PROJECT_ENVIRONMENT")
        .map(|path| site.nearest(origin, "pyproject.toml").unwrap_or(&site.top).join(path));
    let others = around().filter(|folder| folder.starts_with(&site.top)).flat_map(children);
    // A server is started with no environment active, or with another project's.
    let mut prefixes =
        of_uv
            .into_iter()
            .chain(usual)
            .chain(others.filter(|folder| {
                !name_of(folder).starts_with('.') || name_of(folder).contains("env")
            }))
            .chain(variable("VIRTUAL_ENV"))
            .chain(around().flat_map(of_poetry))
            .chain(around().filter_map(of_conda))
            .chain(variable("CONDA_PREFIX"));
    let own = prefixes
        .find(|prefix| prefix.join("pyvenv.cfg").is_file() || prefix.join("conda-meta").is_dir());
    own.map_or_else(of_interpreter, |prefix| {
        let settings = read(&prefix.join("pyvenv.cfg")).unwrap_or_default();
        let setting = |name| {
            settings
                .lines()
                .find_map(|line| Some(line.strip_prefix(name)?.trim().strip_prefix('=')?.trim()))
        };
        let base =
            setting("home").filter(|_| setting("include-system-site-packages") == Some("true"));
        let base = base.and_then(|home| Path::new(home).parent());
        [&*prefix].into_iter().chain(base).flat_map(|prefix| in_prefix(prefix, "")).collect()
    })
}

/// `version` is that of `lib/python3.12`, or empty for the newest.
fn in_prefix(prefix: &Path, version: &str) -> Vec<PathBuf> {
    let mut libraries = children(&prefix.join("lib"));
    libraries.retain(|folder| match name_of(folder) {
        name if version.is_empty() => name.starts_with("python") || name.starts_with("pypy"),
        name => name == "python3" || name.strip_prefix("python") == Some(version),
    });
    libraries.sort_by_key(|folder| {
        std::cmp::Reverse((name_of(folder).len(), name_of(folder).to_owned()))
    });
    libraries.push(prefix.join("Lib"));
    const NAMES: [&str; 2] = ["site-packages", "dist-packages"];
    let real = libraries
        .iter()
        .flat_map(|library| NAMES.map(|name| dunce::canonicalize(library.join(name)).ok()))
        .flatten();
    // A link of that name could lead anywhere.
    real.filter(|folder| NAMES.contains(&name_of(folder)))
        .take(if version.is_empty() { 1 } else { 2 })
        .collect()
}

fn of_interpreter() -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect();
    let Some(folder) = folders.iter().find(|folder| folder.join("python3").is_file()) else {
        return Vec::new();
    };
    if let Some(venv) = folder.parent().filter(|prefix| prefix.join("pyvenv.cfg").is_file()) {
        return in_prefix(venv, "");
    }
    let program = dunce::canonicalize(folder.join("python3")).unwrap_or_default();
    let version = name_of(&program).strip_prefix("python").filter(|version| version.contains('.'));
    let (Some(version), Some(prefix)) = (version, program.ancestors().nth(2)) else {
        return Vec::new();
    };
    let prefixes = [
        dirs::home_dir().unwrap_or_default().join(".local"),
        prefix.join("local"),
        prefix.to_owned(),
    ];
    prefixes.iter().flat_map(|prefix| in_prefix(prefix, version)).collect()
}

/// Poetry names an environment by the project's name and a hash of its folder.
fn of_poetry(project: &Path) -> Vec<PathBuf> {
    let manifest =
        read(&project.join("pyproject.toml")).filter(|_| project.join("poetry.lock").is_file());
    let Some(manifest) = manifest.and_then(|text| text.parse::<toml::Table>().ok()) else {
        return Vec::new();
    };
    let table = [manifest.get("project"), manifest.get("tool").and_then(|tool| tool.get("poetry"))];
    let name = table
        .into_iter()
        .flatten()
        .find_map(|table| table.get("name")?.as_str())
        .unwrap_or("non-package-mode");
    let hash = URL_SAFE.encode(Sha256::digest(project.as_os_str().as_encoded_bytes()));
    let name: String =
        super::normalized(name).replace('_', "-").chars().take(POETRY_NAME).collect();
    let cache = variable("POETRY_CACHE_DIR")
        .or_else(|| Some(dirs::cache_dir()?.join("pypoetry")))
        .unwrap_or_default();
    let mut all =
        children(&variable("POETRY_VIRTUALENVS_PATH").unwrap_or_else(|| cache.join("virtualenvs")));
    all.retain(|folder| name_of(folder).starts_with(&format!("{name}-{}-py", &hash[..8])));
    all.reverse();
    all
}

/// The environment that `environment.yml` names, among those that conda has noted.
fn of_conda(project: &Path) -> Option<PathBuf> {
    let manifest = ["environment.yml", "environment.yaml"]
        .iter()
        .find_map(|name| read(&project.join(name)))?;
    let name = manifest
        .lines()
        .find_map(|line| line.strip_prefix("name:"))?
        .split('#')
        .next()?
        .trim()
        .trim_matches(['"', '\'']);
    let known = read(&dirs::home_dir()?.join(".conda/environments.txt"))?;
    known.lines().map(PathBuf::from).find(|prefix| name_of(prefix) == name && prefix.is_dir())
}
