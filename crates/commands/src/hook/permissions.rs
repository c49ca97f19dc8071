//! Whether the client's settings could deny a read, or ask about it. It errs towards yes.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ignore::gitignore::GitignoreBuilder;
use serde_json::Value;

const MANAGED: &[&str] = &[
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    r"C:\Program Files\ClaudeCode",
];

/// `names` are the absolute paths by which the file goes.
pub(super) fn are_silent_on(names: &[&Path], projects: &[&Path]) -> bool {
    let is_silent = |file: PathBuf| match fs::read(file) {
        Ok(bytes) => serde_json::from_slice::<Value>(&bytes).is_ok_and(|settings| {
            let lists = ["deny", "ask"].map(|list| settings["permissions"][list].as_array());
            !lists
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(Value::as_str)
                .any(|rule| names.iter().any(|name| may_cover(rule, name)))
        }),
        Err(error) => {
            matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
        }
    };
    settings_files(projects).into_iter().all(is_silent)
}

fn settings_files(projects: &[&Path]) -> Vec<PathBuf> {
    let user = env::var_os("CLAUDE_CONFIG_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".claude")));
    let folders = projects
        .iter()
        .flat_map(|project| project.ancestors())
        .map(|folder| folder.join(".claude"))
        .chain(user.clone());
    let mut files: Vec<PathBuf> = folders
        .flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| folder.join(name)))
        .collect();
    files.extend(user.map(|folder| folder.join("remote-settings.json")));
    for folder in MANAGED.iter().map(Path::new) {
        files.push(folder.join("managed-settings.json"));
        files.extend(
            fs::read_dir(folder.join("managed-settings.d"))
                .into_iter()
                .flatten()
                .flatten()
                .map(|child| child.path()),
        );
    }
    files
}

/// A rule's pattern is tried at every depth, which covers each of the ways to anchor it.
fn may_cover(rule: &str, file: &Path) -> bool {
    let (tool, pattern) = rule
        .trim()
        .strip_suffix(')')
        .and_then(|rule| rule.split_once('('))
        .unwrap_or((rule.trim(), "**"));
    // The client escapes parentheses in a path, and brackets may be a class or a folder's name.
    let pattern = pattern.replace(r"\(", "(").replace(r"\)", ")");
    if pattern.contains(['[', '{']) {
        let loose =
            pattern.split('/').map(|part| if part.contains(['[', '{']) { "*" } else { part });
        return may_cover(&format!("{tool}({})", loose.collect::<Vec<_>>().join("/")), file);
    }
    if !(tool == "Read" || tool.strip_suffix('*').is_some_and(|start| "Read".starts_with(start))) {
        return false;
    }
    let parts: Vec<&str> =
        pattern.split('/').skip_while(|part| ["", ".", "..", "~"].contains(part)).collect();
    let mut rules = GitignoreBuilder::new("");
    let added = rules
        .case_insensitive(true)
        .and_then(|builder| builder.add_line(None, &format!("**/{}", parts.join("/"))));
    let Ok(rules) = added.and_then(|builder| builder.build()) else { return true };
    parts.is_empty() || file.ancestors().any(|path| rules.matched(path, path != file).is_ignore())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_covers_a_file_however_it_is_anchored() {
        let file = Path::new("/home/me/shop/secret/keys.py");
        for rule in [
            "Read", "*", "Read(*.py)", "Read(./secret/**)", "Read(/secret)", "Read(~/shop/**)",
            "Read(//home/**)", "Read(./)",
        ] {
            assert!(may_cover(rule, file), "{rule}");
        }
        let odd = Path::new("/shop/(admin)/[id]/keys (old)");
        for rule in [r"Read(./\(admin\)/**)", "Read(./(admin)/[id]/**)", "Read(keys (old))"] {
            assert!(may_cover(rule, odd), "{rule}");
        }
        for rule in ["Bash(cat *)", "Edit(**)", "Read(./.env)", "Read(./public/**)", "mcp__*"] {
            assert!(!may_cover(rule, file), "{rule}");
        }
    }
}
