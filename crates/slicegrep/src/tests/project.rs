//! A scratch project to search.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Cache, Options, Report, View};
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    is_indexed: AtomicBool,
}

impl Project {
    /// Each file of `fixture` starts with a line `--- path`.
    pub fn new(fixture: &str) -> Project {
        let project = Project { folder: TempDir::new().unwrap(), is_indexed: false.into() };
        fs::create_dir(project.root()).unwrap();
        for file in format!("\n{fixture}").split("\n--- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            project.write(path, format!("{}\n", text.trim_end()));
        }
        project
    }

    /// As `new`, with everything in a first commit.
    pub fn committed(fixture: &str) -> Project {
        let project = Project::new(fixture);
        project.commit("Start");
        project
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self.is_indexed.store(false, Ordering::Relaxed);
    }

    pub fn git(&self, arguments: &[&str]) {
        let done = git(&self.root(), arguments);
        assert!(
            done.status.success(),
            "git {arguments:?}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
    }

    /// An old git cannot be given the name of its first branch.
    pub fn init(&self) {
        self.git(&["init", "-q"]);
        self.git(&["symbolic-ref", "HEAD", "refs/heads/main"]);
    }

    /// Commits everything, in a new repository if there is none.
    pub fn commit(&self, message: &str) {
        if !self.root().join(".git").exists() {
            self.init();
        }
        for arguments in [&["add", "-A"][..], &["commit", "-qm", message]] {
            self.git(arguments);
        }
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root().join(path)).unwrap();
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replace(old, new));
    }

    pub fn error(&self, path: &str, pattern: &str, adjust: impl FnOnce(&mut Options)) -> String {
        let mut options = self.options(0);
        adjust(&mut options);
        crate::search(path, pattern, &options).unwrap_err().to_string()
    }

    pub fn options(&self, budget: usize) -> Options {
        Options {
            budget,
            semantic: false,
            cache: Cache::At(self.folder.path().join("cache")),
            working_dir: Some(self.root()),
            ..Options::default()
        }
    }

    pub fn search(&self, pattern: &str, budget: usize) -> Report {
        self.search_with(".", pattern, |options| options.budget = budget)
    }

    /// Of the uncommitted work.
    pub fn review(&self) -> Report {
        self.search_with(".", "", |options| options.view = View::Diff)
    }

    pub fn search_with(
        &self,
        path: &str,
        pattern: &str,
        adjust: impl FnOnce(&mut Options),
    ) -> Report {
        self.try_search(path, pattern, adjust).unwrap()
    }

    /// Searches without a cache and with a whole index, which must agree.
    pub fn try_search(
        &self,
        path: &str,
        pattern: &str,
        adjust: impl FnOnce(&mut Options),
    ) -> Result<Report, crate::Error> {
        let mut options = self.options(0);
        adjust(&mut options);
        let scanned =
            crate::search(path, pattern, &Options { cache: Cache::Off, ..options.clone() })?;
        if !self.is_indexed.swap(true, Ordering::Relaxed) {
            crate::engine::prepare(Path::new("."), &self.options(0), &|_| {}).unwrap();
        }
        assert_eq!(crate::search(path, pattern, &options).unwrap(), scanned, "with an index");
        Ok(scanned)
    }
}

/// The file of each chunk, best first.
pub fn files(report: &Report) -> Vec<&str> {
    report.chunks.iter().map(|chunk| chunk.file.as_str()).collect()
}

pub fn sorted_files(report: &Report) -> Vec<&str> {
    let mut files = files(report);
    files.sort_unstable();
    files.dedup();
    files
}

pub fn code(report: &Report) -> String {
    report.chunks.iter().map(|chunk| format!("{}\n", chunk.code)).collect()
}

/// `count` small Python functions that differ from each other and all use `body`.
pub fn functions(prefix: &str, count: usize, body: &str) -> String {
    (0..count)
        .map(|n| format!("def {prefix}_{n}(amount):\n    tax = {n}\n    return {body} * tax\n\n"))
        .collect()
}

pub const SHOP: &str = r#"
--- shop/cart.py
class Cart:
    def checkout(self, dry_run=False):
        """Charges the customer."""
        total = sum(self.prices)
        return charge_card(total, dry_run)


class Kiosk:
    def checkout(self):
        return "cash only"
--- shop/billing.py
def charge_card(total, dry_run):
    if total < 0:
        raise ValueError(f"cannot charge {total!r} to a card")
    return Gateway().post(total)
--- tests/test_billing.py
def test_refuses_debt():
    assert charge_card(3, True)
"#;

pub fn git(folder: &Path, arguments: &[&str]) -> std::process::Output {
    let identity = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    let settings = identity.into_iter().flat_map(|setting| ["-c", setting]);
    Command::new("git").args(settings).args(arguments).current_dir(folder).output().unwrap()
}
