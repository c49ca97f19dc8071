//! What a file is for, judged by whole components of its path below the project's root.

use std::ffi::OsStr;

use crate::languages::{is_code, is_prose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Source,
    Test,
    /// Examples, benchmarks and code among the docs.
    Example,
    Prose,
    /// Configuration, data and whatever else is neither code nor prose.
    Data,
    /// Vendored or generated.
    Vendor,
}

const VENDOR_FOLDERS: &[&str] = &[
    "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
    "node_modules", "site-packages", "deps", "dist", "generated", "__generated__",
];
const VENDOR_ENDINGS: &[&str] = &[
    ".min.js", ".min.css", ".bundle.js", ".js.map", ".css.map", ".lock", "-lock.json",
    "-lock.yaml", "go.sum", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", ".g.dart",
    ".designer.cs",
];
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "testing", "testdata", "testsuite", "test_suite", "selftests", "spec",
    "specs", "__tests__", "__mocks__", "__snapshots__", "fixtures", "e2e",
];
const EXAMPLE_FOLDERS: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "bench", "benches", "benchmark",
    "benchmarks", "doc", "docs", "documentation",
];

impl Class {
    pub fn of(path: &str) -> Class {
        let lower = path.to_ascii_lowercase();
        let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
        // Below a JVM source root, folders spell a package such as `com/example`.
        let folders = ["/java/", "/kotlin/", "/scala/"]
            .iter()
            .find_map(|root| folders.split_once(root))
            .filter(|(above, _)| above.rsplit('/').take(2).any(|folder| folder == "src"))
            .map_or(folders, |(above, _)| above);
        let within = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
        let code = is_code(path);
        if within(VENDOR_FOLDERS) || is_vendor_name(name) {
            Class::Vendor
        } else if within(TEST_FOLDERS)
            || folders.split('/').any(|folder| folder.ends_with(".tests"))
            || (code && is_test_name(&path[path.len() - name.len()..]))
        {
            Class::Test
        } else if is_prose(path) {
            Class::Prose
        } else if !code {
            Class::Data
        } else if within(EXAMPLE_FOLDERS) {
            Class::Example
        } else {
            Class::Source
        }
    }

    /// Corrects a class by what the top of the file says about itself.
    pub fn refine(self, text: &str) -> Class {
        let head = text[..text.floor_char_boundary(400)].to_ascii_lowercase();
        let generated = head.contains("@generated")
            || (head.contains("generated")
                && (head.contains("do not edit") || head.contains("do not modify")));
        match self {
            Class::Source | Class::Data | Class::Example if generated => Class::Vendor,
            Class::Data if head.starts_with("#!") => Class::Source,
            class => class,
        }
    }
}

fn is_vendor_name(name: &str) -> bool {
    VENDOR_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.contains(".generated.")
        || name.contains("_generated.")
}

fn is_test_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    matches!(stem, "test" | "tests" | "conftest") || subject_of_test(stem).is_some()
}

/// `cart` for a file named `test_cart` or `cart.spec`.
pub(crate) fn subject_of_test(stem: &str) -> Option<&str> {
    let ends =
        ["_test", "_tests", "-test", ".test", "_spec", ".spec", "_unittest", "Test", "Tests"];
    let behind = ["test_", "test-"].iter().find_map(|start| stem.strip_prefix(start));
    behind.or_else(|| ends.iter().find_map(|end| stem.strip_suffix(end)))
}

pub(crate) fn is_changelog(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let names =
        ["changelog", "changes", "history", "news", "releases", "release_notes", "release-notes"];
    names.contains(&name.split('.').next().unwrap_or("")) && !is_code(path)
}

/// As `is_secret`, for a path as git writes it.
pub(crate) fn is_secret_path(path: &str) -> bool {
    is_secret(path.rsplit('/').next().unwrap_or(path).as_ref())
}

/// Whether a file of this name holds credentials, or is a copy of one that does.
pub(crate) fn is_secret(name: &OsStr) -> bool {
    const COPIES: &[&str] =
        &["~", "#", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".swo", ".tmp", " copy"];
    const TEMPLATES: &[&str] = &["example", "sample", "template", "dist"];
    const ENDINGS: &[&str] =
        &[".env", ".envrc", ".pem", ".key", ".ppk", ".p8", "_rsa", "_ecdsa", "_ed25519"];
    const NAMES: &[&str] =
        &["id_dsa", "id_ecdsa_sk", "id_ed25519_sk", ".netrc", ".pgpass", ".git-credentials"];
    let before = |name: &[u8], end: &str| {
        name.len()
            .checked_sub(end.len())
            .filter(|&at| name[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    // Editors put these before the name of a copy.
    let mut name = name.as_encoded_bytes();
    name = name.strip_prefix(b"#").or(name.strip_prefix(b".#")).unwrap_or(name);
    while let Some(end) = COPIES.iter().find_map(|end| before(name, end)) {
        name = &name[..end];
    }
    let ends = |ends: &[&str]| ends.iter().any(|end| before(name, end).is_some());
    let is_variant = |start: &&str| {
        name.split_at_checked(start.len()).is_some_and(|(head, rest)| {
            head.eq_ignore_ascii_case(start.as_bytes())
                && rest.first().is_some_and(|byte| !byte.is_ascii_alphabetic())
        })
    };
    if [".env", ".envrc", "..env"].iter().any(is_variant) {
        return !ends(TEMPLATES);
    }
    ends(ENDINGS) || NAMES.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_classed_by_whole_components() {
        for (path, class) in [
            ("src/distance/latest.py", Class::Source),
            ("src/contest.go", Class::Source),
            ("src/main/java/com/example/App.java", Class::Source),
            ("src/test/java/com/example/App.java", Class::Test),
            ("pkg/walk_test.go", Class::Test),
            ("dist/app.js", Class::Vendor),
            ("Cargo.lock", Class::Vendor),
            ("docs/conf.py", Class::Example),
            ("docs/index.md", Class::Prose),
            ("config.toml", Class::Data),
        ] {
            assert_eq!(Class::of(path), class, "{path}");
        }
    }

    #[test]
    fn secrets_are_known_by_name() {
        for name in [
            ".env", ".env.local", "prod.env", "id_rsa", "server.PEM", ".env~", ".envrc",
            ".envrc.local", "#.env#", ".env-prod", ".env_2", "..env.swp", "prod.env.bak",
            "id_rsa.old", "a.key~",
        ] {
            assert!(is_secret(OsStr::new(name)), "{name}");
        }
        for name in [
            ".env.example", "id_rsa.pub", "environment.py", "monkey", ".env.example.bak",
            ".env-sample", ".envoy.yaml", "a.py~",
        ] {
            assert!(!is_secret(OsStr::new(name)), "{name}");
        }
    }
}
