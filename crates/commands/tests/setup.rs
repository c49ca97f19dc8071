//! `slicegrep-setup`, on settings as people keep them.
#![cfg(unix)]

mod shell;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shell::{Done, Shell, feed};

const ALL: &[&str] = &["claude", "codex", "gemini", "opencode", "cursor", "copilot"];
const GUIDE: &str = include_str!("../guide.md");
const SETTINGS: &str = "home/.claude/settings.json";

fn user() -> Shell {
    Shell::empty().with("PATH", Path::new(env!("CARGO_BIN_EXE_slicegrep")).parent().unwrap())
}

fn try_setup(shell: &Shell, arguments: &[&str]) -> Done {
    feed(shell.command_of(env!("CARGO_BIN_EXE_slicegrep-setup"), arguments), "")
}

fn setup(shell: &Shell, arguments: &[&str]) -> String {
    let done = try_setup(shell, arguments);
    assert_eq!((done.status, done.err.as_str()), (0, ""), "{arguments:?}");
    done.out
}

fn read(shell: &Shell, file: &str) -> String {
    fs::read_to_string(shell.path(file)).unwrap()
}

fn read_json(shell: &Shell, file: &str) -> Value {
    let text = read(shell, file);
    let root = jsonc_parser::cst::CstRootNode::parse(
        text.trim_start_matches('\u{feff}'),
        &Default::default(),
    );
    root.unwrap().to_serde_value().unwrap()
}

fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let children = fs::read_dir(folder).unwrap().map(|child| child.unwrap().path());
    let read = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, String::from_utf8_lossy(&bytes).into_owned())]),
        Err(_) if path.is_dir() => files(&path),
        Err(_) => BTreeMap::new(),
    };
    children.flat_map(read).collect()
}

/// Sets up, checks that a second run changes nothing and that `--remove` restores every byte.
fn round_trip(shell: &Shell, arguments: &[&str], check: impl Fn()) {
    let before = files(&shell.path(""));
    let all = [arguments, &["--allow", "--mcp"]].concat();
    let planned = setup(shell, &[&all[..], &["--dry-run"]].concat());
    assert!(planned.starts_with("would ") && files(&shell.path("")) == before, "{planned}");
    let said = setup(shell, &all);
    let after = files(&shell.path(""));
    for (path, text) in &after {
        let is_changed = before.get(path) != Some(text);
        assert!(
            !is_changed
                || path.is_symlink()
                || said.contains(path.to_str().unwrap())
                || path.starts_with(shell.path("dotfiles")),
            "{said}"
        );
    }
    check();
    assert!(setup(shell, &all).starts_with("nothing to change"));
    assert_eq!(files(&shell.path("")), after);
    setup(shell, &[arguments, &["--remove"]].concat());
    assert_eq!(files(&shell.path("")), before);
}

#[test]
fn missing_files_are_made_and_taken_away() {
    let shell = user();
    round_trip(&shell, ALL, || {
        for file in [
            ".claude/CLAUDE.md",
            ".codex/AGENTS.md",
            ".gemini/GEMINI.md",
            ".config/opencode/AGENTS.md",
            ".copilot/copilot-instructions.md",
        ] {
            assert!(read(&shell, &format!("home/{file}")).contains(GUIDE), "{file}");
        }
        assert_eq!(
            read_json(&shell, SETTINGS),
            json!({"permissions": {"allow": ["Bash(slicegrep *)", "mcp__slicegrep"]}})
        );
        assert_eq!(
            read(&shell, "home/.codex/config.toml"),
            "[mcp_servers.slicegrep]\ncommand = \"slicegrep-mcp\"\n"
        );
        assert_eq!(
            fs::metadata(shell.path("home/.claude.json")).unwrap().permissions().mode() & 0o777,
            0o600
        );
    });
    round_trip(&shell, &[ALL, &["--project"]].concat(), || {
        assert_eq!(read(&shell, "project/AGENTS.md").matches(GUIDE).count(), 1);
        assert_eq!(
            read_json(&shell, "project/.mcp.json")["mcpServers"]["slicegrep"]["command"],
            "slicegrep-mcp"
        );
    });
    assert_eq!(fs::read_dir(shell.path("project")).unwrap().count(), 0);
}

#[test]
fn only_what_is_asked_for_is_written_and_only_for_installed_clients() {
    let shell = user();
    assert!(try_setup(&shell, &[]).err.contains("found no client; name one of claude"));
    fs::create_dir_all(shell.path("home/.claude")).unwrap();
    assert!(!setup(&shell, &[]).contains("without asking"));
    assert_eq!(
        Vec::from_iter(files(&shell.path("")).into_keys()),
        [shell.path("home/.claude/CLAUDE.md")]
    );
    assert!(setup(&shell, &["--allow"]).contains("It reads any file that you can read"));
    assert!(setup(&shell, &["codex", "--allow"]).contains("no rule is written"));
    assert_eq!(files(&shell.path("home/.codex")).len(), 1);
}

#[test]
fn json_keeps_its_comments_order_and_layout() {
    for text in [
        "{\"model\": \"x\"}",
        "{\"permissions\":{\"allow\":[\"Read\"],\"deny\":[\"Bash(rm *)\"]},\"a\":1}\n",
        "{ \"permissions\": { \"deny\": [] } }\n",
        "// Mine.\n{\n\t\"z\": 1, // why\n\t/* more */\n\t\"a\": 2 // last\n}\n",
        "\u{feff}{\r\n    \"permissions\": {\r\n        \"allow\": [\r\n            \"Read\", // safe\r\n        ],\r\n    },\r\n}",
        "{\n  \"permissions\": {\n    // None yet.\n  }\n}\n",
        "{\n\n  \"a\": 1\n\n}\n",
    ] {
        let shell = user();
        shell.write(SETTINGS, text);
        round_trip(&shell, &["claude"], || {
            let allowed = read_json(&shell, SETTINGS)["permissions"]["allow"].to_string();
            assert!(allowed.contains("Bash(slicegrep *)"), "{text}");
            let edited = read(&shell, SETTINGS);
            assert!(
                !text.contains('\r')
                    || edited.matches('\n').count() == edited.matches("\r\n").count()
            );
        });
    }
}

#[test]
fn empty_files_are_filled() {
    for text in ["", " \n", "{}", "// Nothing yet.\n"] {
        let shell = user();
        shell.write(SETTINGS, text);
        setup(&shell, &["claude", "--allow"]);
        assert_eq!(
            read_json(&shell, SETTINGS),
            json!({"permissions": {"allow": ["Bash(slicegrep *)"]}})
        );
        assert_eq!(read(&shell, SETTINGS).contains("Nothing yet"), text.contains("Nothing yet"));
    }
}

#[test]
fn toml_and_markdown_keep_every_byte() {
    for ending in ["\n", "\r\n"] {
        for (markdown, toml) in [
            (
                "# Mine\n\nBe brief.\n",
                "# Mine\nmodel = 'x' # why\n\n[mcp_servers.other]\ncommand = 'o'\n\n[tui]\na = 1\n# end\n",
            ),
            ("\u{feff}Be\nbrief.", "\u{feff}a = 1\nmcp_servers = { other = { command = 'o' } }"),
            ("\n\n", "[mcp_servers]\n"),
        ] {
            let shell = user();
            shell.write("home/.codex/AGENTS.md", &markdown.replace('\n', ending));
            shell.write("home/.codex/config.toml", &toml.replace('\n', ending));
            round_trip(&shell, &["codex"], || {
                assert!(
                    read(&shell, "home/.codex/AGENTS.md").contains(&GUIDE.replace('\n', ending))
                );
                let settings: toml_edit::DocumentMut =
                    read(&shell, "home/.codex/config.toml").parse().unwrap();
                assert_eq!(
                    settings["mcp_servers"]["slicegrep"]["command"].as_str(),
                    Some("slicegrep-mcp")
                );
            });
        }
    }
}

#[test]
fn opencode_s_rules_stay_and_ours_comes_last() {
    for rules in [
        r#""ask""#,
        r#"{"*": "ask"}"#,
        r#"{"bash": "ask"}"#,
        r#"{"bash": {"*": "ask", "git *": "allow"}}"#,
    ] {
        let (shell, file) = (user(), "home/.config/opencode/opencode.jsonc");
        shell.write(file, &format!("{{\n  \"permission\": {rules}\n}}\n"));
        round_trip(&shell, &["opencode"], || {
            let text = read(&shell, file);
            assert!(
                text.find("\"ask\"").unwrap() < text.find("\"slicegrep *\"").unwrap(),
                "{text}"
            );
        });
    }
}

#[test]
fn a_file_that_cannot_be_edited_is_named_and_left_while_the_others_are_done() {
    for (file, bytes, cause) in [
        (SETTINGS, &b"{\"a\": 1 \"b\": 2}"[..], "not valid JSON"),
        (SETTINGS, b"[]", "not a JSON object"),
        (SETTINGS, b"{\"permissions\": {\"allow\": \"all\"}}", "permissions.allow is not a list"),
        (SETTINGS, b"{\"permissions\": {}, \"permissions\": {}}", "twice"),
        (SETTINGS, b"\xff\xfe{\0}\0", "UTF-8"),
        ("home/.codex/config.toml", b"model = \n", "not valid TOML"),
        ("home/.codex/AGENTS.md", b"<!-- slicegrep-setup: begin (codex) -->\nMine.\n", "one line"),
        (SETTINGS, b"{}", "read-only"),
    ] {
        let shell = user();
        shell.write(file, bytes);
        if cause == "read-only" {
            fs::set_permissions(shell.path(file), Permissions::from_mode(0o444)).unwrap();
        }
        let done = try_setup(&shell, &["claude", "codex", "--allow", "--mcp"]);
        assert!(
            done.status == 2 && done.err.contains(cause) && done.err.contains(file),
            "{}",
            done.err
        );
        assert_eq!(fs::read(shell.path(file)).unwrap(), bytes);
        assert!(read(&shell, "home/.claude/CLAUDE.md").contains(GUIDE));
    }
}

#[test]
fn links_and_permissions_stay() {
    let shell = user();
    shell.write("dotfiles/settings.json", "{\n  \"a\": 1\n}\n");
    shell.write("dotfiles/notes.md", "Be brief.\n");
    fs::set_permissions(shell.path("dotfiles/settings.json"), Permissions::from_mode(0o640))
        .unwrap();
    fs::create_dir_all(shell.path("home/.claude")).unwrap();
    symlink("../../dotfiles/settings.json", shell.path(SETTINGS)).unwrap();
    fs::hard_link(shell.path("dotfiles/notes.md"), shell.path("home/.claude/CLAUDE.md")).unwrap();
    round_trip(&shell, &["claude"], || {
        assert!(
            shell.path(SETTINGS).is_symlink() && read(&shell, "dotfiles/notes.md").contains(GUIDE)
        );
        assert_eq!(fs::metadata(shell.path(SETTINGS)).unwrap().permissions().mode() & 0o777, 0o640);
    });
}

#[test]
fn a_repository_cannot_lead_it_outside() {
    for (link, target) in [
        ("CLAUDE.md", "../outside/notes.md"),
        ("CLAUDE.md", "../outside/new.md"),
        (".claude", "../outside"),
        ("CLAUDE.md", ".git/config"),
    ] {
        let shell = user();
        shell.write("outside/notes.md", "Mine.\n");
        shell.write("project/.git/config", "[core]\n");
        symlink(target, shell.path("project").join(link)).unwrap();
        let done = try_setup(&shell, &["claude", "--project", "--allow"]);
        assert!(done.status == 2 && done.err.contains("leads"), "{}", done.err);
        assert_eq!(Vec::from_iter(files(&shell.path("outside")).into_values()), ["Mine.\n"]);
        assert_eq!(read(&shell, "project/.git/config"), "[core]\n");
    }
}

#[test]
fn a_new_file_never_hides_the_one_that_the_client_reads() {
    for (arguments, own, written) in [
        (&["opencode"][..], "home/.claude/CLAUDE.md", "home/.claude/CLAUDE.md"),
        (&["codex"], "home/.codex/AGENTS.override.md", "home/.codex/AGENTS.override.md"),
        (&["claude", "--project"], "project/AGENTS.md", "project/.claude/rules/slicegrep.md"),
        (&["opencode", "--project"], "project/CLAUDE.md", "project/CLAUDE.md"),
        (&["gemini", "--project"], "project/NOTES.md", "project/NOTES.md"),
    ] {
        let shell = user();
        shell.write(
            "home/.gemini/settings.json",
            r#"{"context": {"fileName": ["TEAM.md", "NOTES.md"]}}"#,
        );
        shell.write(own, "Be brief.\n");
        round_trip(&shell, arguments, || {
            let told = files(&shell.path("")).into_iter().filter(|(_, text)| text.contains(GUIDE));
            assert_eq!(Vec::from_iter(told.map(|(path, _)| path)), [shell.path(written)]);
        });
    }
}

#[test]
fn an_older_block_is_updated_in_place_and_goes_with_its_last_client() {
    let shell = user();
    let older =
        "<!-- slicegrep-setup: begin (codex) -->\nOld advice.\n<!-- slicegrep-setup: end -->\n";
    shell.write("project/AGENTS.md", &format!("First.\n\n{older}\nLast.\n"));
    setup(&shell, &["opencode", "--project"]);
    setup(&shell, &["codex", "--project", "--remove"]);
    let block = format!(
        "<!-- slicegrep-setup: begin (opencode) -->\n{GUIDE}<!-- slicegrep-setup: end -->\n"
    );
    assert_eq!(read(&shell, "project/AGENTS.md"), format!("First.\n\n{block}\nLast.\n"));
    setup(&shell, &["--project", "--remove"]);
    assert_eq!(read(&shell, "project/AGENTS.md"), "First.\n\nLast.\n");
}

#[test]
fn the_user_s_own_entries_for_slicegrep_stay() {
    let shell = user();
    shell.write(
        "home/.claude.json",
        r#"{"mcpServers": {"slicegrep": {"command": "slicegrep-mcp", "args": ["--root", "/a"]}}}"#,
    );
    shell.write(
        "home/.codex/config.toml",
        "[mcp_servers.slicegrep]\ncommand = 'slicegrep-mcp'\nenabled = false\n",
    );
    shell.write(
        "home/.config/opencode/opencode.json",
        r#"{"permission": {"bash": {"slicegrep *": "deny"}}}"#,
    );
    let before = files(&shell.path(""));
    let said =
        setup(&shell, &["claude", "codex", "--mcp"]) + &setup(&shell, &["opencode", "--allow"]);
    assert_eq!(said.matches("which stays as it is").count(), 3, "{said}");
    setup(&shell, &["--remove"]);
    assert_eq!(files(&shell.path("")), before);
}
