//! Where each client keeps its instructions, servers and permissions.

use std::path::PathBuf;
use std::{env, fmt};

use clap::ValueEnum;
use serde_json::json;

use crate::entry::{Entry, GUIDE, RULE, SERVER};
use crate::files::Files;
use crate::{guide, json, toml};

pub const SERVER_COMMAND: &str = "slicegrep-mcp";
const MCP_SERVERS: &[&str] = &["mcpServers", "slicegrep"];
const ALLOWED: &[&str] = &["permissions", "allow"];
/// Codex reads no more of a project's instructions, unless it is set to.
const CODEX_BYTES: usize = 31 << 10;

/// The lowest priority, so that each of the user's own rules comes first.
const GEMINI_RULE: &str = "# Written by slicegrep-setup.
[[rule]]
toolName = \"run_shell_command\"
commandPrefix = \"slicegrep\"
decision = \"allow\"
priority = 0
";
const GEMINI_SERVER_RULE: &str = "# Written by slicegrep-setup.
[[rule]]
mcpName = \"slicegrep\"
toolName = \"*\"
decision = \"allow\"
priority = 0
";

/// opencode is last, because it reads the others' files.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
}

pub struct Scope {
    pub home: PathBuf,
    /// The repository, if its settings are meant and not the user's.
    pub project: Option<PathBuf>,
}

pub struct Setup {
    pub guide: Part,
    pub server: Part,
    /// Lets the command run.
    pub rule: Part,
    /// Lets the server's tools run.
    pub server_rule: Part,
}

pub struct Part {
    pub name: &'static str,
    pub entry: Entry,
    /// `None` if the client has no place for it.
    pub file: Option<PathBuf>,
    /// Where an earlier run may have put it.
    pub other_files: Vec<PathBuf>,
    pub note: Option<&'static str>,
}

impl Part {
    fn new(name: &'static str, entry: Entry, file: impl Into<Option<PathBuf>>) -> Part {
        Part { name, entry, file: file.into(), other_files: Vec::new(), note: None }
    }

    fn nowhere(note: impl Into<Option<&'static str>>) -> Part {
        Part { note: note.into(), ..Part::new(GUIDE, Entry::Guide, None) }
    }

    /// For a client that reads only the first of `choices` that exists. A new file must not hide
    /// one that has the user's own instructions.
    fn guide(files: &Files, choices: Vec<PathBuf>, usual: PathBuf) -> Part {
        let is_read = |file: &&PathBuf| {
            files.text(file).is_some_and(|text| **file == usual || guide::has_own_text(&text))
        };
        let file = choices.iter().find(is_read).unwrap_or(&usual).clone();
        Part {
            other_files: [choices, vec![usual]].concat(),
            ..Part::new(GUIDE, Entry::Guide, file)
        }
    }

    fn noting(self, applies: bool, note: &'static str) -> Part {
        Part { note: applies.then_some(note).or(self.note), ..self }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.write_str(value.get_name()))
    }
}

impl Client {
    /// The folder of the user's settings.
    pub fn folder(self, scope: &Scope) -> PathBuf {
        let or_home = |name, below| variable(name).unwrap_or_else(|| scope.home.join(below));
        match self {
            Client::Claude => or_home("CLAUDE_CONFIG_DIR", ".claude"),
            Client::Codex => or_home("CODEX_HOME", ".codex"),
            Client::Gemini => or_home("GEMINI_CLI_HOME", "").join(".gemini"),
            Client::Cursor => scope.home.join(".cursor"),
            Client::Copilot => or_home("COPILOT_HOME", ".copilot"),
            Client::Opencode => or_home("XDG_CONFIG_HOME", ".config").join("opencode"),
        }
    }

    pub fn setup(self, scope: &Scope, files: &Files) -> Setup {
        let folder = self.folder(scope);
        match self {
            Client::Claude => claude(scope, folder, files),
            Client::Codex => codex(scope, folder, files),
            Client::Gemini => gemini(scope, folder, files),
            Client::Cursor => cursor(scope, folder, files),
            Client::Copilot => copilot(scope, folder),
            Client::Opencode => opencode(scope, folder, files),
        }
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn plain_server(file: PathBuf) -> Part {
    Part::new(
        SERVER,
        Entry::Value { keys: MCP_SERVERS, value: json!({ "command": SERVER_COMMAND }) },
        file,
    )
}

fn claude(scope: &Scope, folder: PathBuf, files: &Files) -> Setup {
    let allow = |item, settings: &PathBuf| {
        Part::new(RULE, Entry::Item { keys: ALLOWED, item }, settings.join("settings.json"))
    };
    let (guide, servers, settings) = match &scope.project {
        None => {
            let servers =
                variable("CLAUDE_CONFIG_DIR").unwrap_or(scope.home.clone()).join(".claude.json");
            (Part::new(GUIDE, Entry::Guide, folder.join("CLAUDE.md")), servers, folder)
        }
        Some(top) => {
            let choices = ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/slicegrep.md"]
                .map(|name| top.join(name));
            // It reads AGENTS.md only where there is no CLAUDE.md, but its rules in any case.
            let would_hide = files.text(&top.join("AGENTS.md")).is_some() && !choices[0].exists();
            let usual = choices[if would_hide { 2 } else { 0 }].clone();
            (Part::guide(files, choices.into(), usual), top.join(".mcp.json"), top.join(".claude"))
        }
    };
    Setup {
        guide,
        server: plain_server(servers),
        rule: allow("Bash(slicegrep *)", &settings).noting(
            scope.project.is_some(),
            "it takes a repository's permissions only once you have trusted the folder",
        ),
        server_rule: allow("mcp__slicegrep", &settings),
    }
}

fn codex(scope: &Scope, folder: PathBuf, files: &Files) -> Setup {
    let top = scope.project.as_ref().unwrap_or(&folder);
    let mut names = vec!["AGENTS.override.md".to_owned(), "AGENTS.md".to_owned()];
    let settings =
        scope.project.as_ref().map_or(folder.clone(), |top| top.join(".codex")).join("config.toml");
    if scope.project.is_some() {
        let texts = [&settings, &folder.join("config.toml")].map(|file| files.text(file));
        names.extend(texts.iter().flatten().flat_map(|text| toml::fallback_names(text)));
    }
    let guide = Part::guide(
        files,
        names.iter().map(|name| top.join(name)).collect(),
        top.join("AGENTS.md"),
    );
    let is_long = guide
        .file
        .as_ref()
        .and_then(|file| files.text(file))
        .is_some_and(|text| text.len() > CODEX_BYTES);
    Setup {
        guide: guide.noting(hides_claude_file(scope), HIDES_CLAUDE_FILE).noting(
            is_long && scope.project.is_some(),
            "it reads only 32 KB of instructions; move the guide up, or raise project_doc_max_bytes",
        ),
        server: Part::new(SERVER, Entry::ServerTable, settings)
            .noting(scope.project.is_some(), "it takes a repository's servers only once you have trusted the folder"),
        rule: Part::nowhere("it runs slicegrep in its sandbox without asking; no rule is written, as one would lift the sandbox"),
        server_rule: Part::nowhere(None),
    }
}

const HIDES_CLAUDE_FILE: &str =
    "opencode, if you use it, reads a new AGENTS.md in place of CLAUDE.md";

fn hides_claude_file(scope: &Scope) -> bool {
    scope
        .project
        .as_ref()
        .is_some_and(|top| top.join("CLAUDE.md").exists() && !top.join("AGENTS.md").exists())
}

fn gemini(scope: &Scope, folder: PathBuf, files: &Files) -> Setup {
    let top = scope.project.as_ref().unwrap_or(&folder);
    let settings = scope
        .project
        .as_ref()
        .map_or(folder.clone(), |top| top.join(".gemini"))
        .join("settings.json");
    let configured = [&settings, &folder.join("settings.json")].into_iter().find_map(|file| {
        let names = json::read(&files.text(file)?)?.pointer_mut("/context/fileName")?.take();
        let one = serde_json::from_value(names.clone()).map(|name| vec![name]);
        one.or_else(|_| serde_json::from_value::<Vec<String>>(names)).ok()
    });
    let choices: Vec<PathBuf> = configured.iter().flatten().map(|name| top.join(name)).collect();
    let usual = choices.first().cloned().unwrap_or(top.join("GEMINI.md"));
    let mut guide = Part::guide(files, choices, usual);
    guide.other_files.push(top.join("GEMINI.md"));
    let policy = |name, content| match scope.project {
        None => Part::new(RULE, Entry::File(content), folder.join("policies").join(name)),
        Some(_) => {
            Part::nowhere("it reads no rules from a repository; run slicegrep-setup gemini --allow")
        }
    };
    Setup {
        guide,
        server: plain_server(settings),
        rule: policy("slicegrep.toml", GEMINI_RULE),
        server_rule: policy("slicegrep-mcp.toml", GEMINI_SERVER_RULE),
    }
}

fn cursor(scope: &Scope, folder: PathBuf, files: &Files) -> Setup {
    const BY_HAND: &str = "in the editor, add slicegrep to the command allowlist of its settings";
    let of_command = variable("CURSOR_CONFIG_DIR")
        .or_else(|| {
            Some(variable("XDG_CONFIG_HOME")?.join("cursor")).filter(|folder| folder.is_dir())
        })
        .unwrap_or(folder.clone())
        .join("cli-config.json");
    // The editor's own file of permissions would replace the user's list in its settings.
    let allow = |item| {
        let file = Some(of_command.clone()).filter(|file| scope.project.is_none() && file.exists());
        Part::new(RULE, Entry::Item { keys: ALLOWED, item }, file)
    };
    let guide = match &scope.project {
        Some(top) => Part::guide(files, Vec::new(), top.join("AGENTS.md"))
            .noting(hides_claude_file(scope), HIDES_CLAUDE_FILE),
        None => Part::nowhere(
            "it keeps a user's rules in no file; run slicegrep-setup cursor --project in each repository",
        ),
    };
    let servers = scope.project.as_ref().map_or(folder, |top| top.join(".cursor")).join("mcp.json");
    Setup {
        guide,
        server: plain_server(servers),
        rule: allow("Shell(slicegrep)").noting(true, BY_HAND),
        server_rule: allow("Mcp(slicegrep:*)"),
    }
}

fn copilot(scope: &Scope, folder: PathBuf) -> Setup {
    let (top, servers) = match &scope.project {
        Some(top) => (top.join(".github"), "mcp.json"),
        None => (folder, "mcp-config.json"),
    };
    let value = json!({ "type": "stdio", "command": SERVER_COMMAND, "args": [], "tools": ["*"] });
    Setup {
        guide: Part::new(GUIDE, Entry::Guide, top.join("copilot-instructions.md")),
        server: Part::new(SERVER, Entry::Value { keys: MCP_SERVERS, value }, top.join(servers)),
        rule: Part::nowhere(
            "no rule is written; approve slicegrep when it first asks, or start it with --allow-tool 'shell(slicegrep:*)'",
        ),
        server_rule: Part::nowhere(None),
    }
}

fn opencode(scope: &Scope, folder: PathBuf, files: &Files) -> Setup {
    let top = scope.project.as_ref().unwrap_or(&folder);
    let reads_claude = ["OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT"]
        .into_iter()
        .all(|name| variable(name).is_none());
    let of_claude = scope.project.clone().unwrap_or(scope.home.join(".claude")).join("CLAUDE.md");
    let choices = [
        Some(top.join("AGENTS.md")),
        reads_claude.then_some(of_claude),
        scope.project.as_ref().map(|top| top.join("CONTEXT.md")),
    ];
    let settings = ["opencode.jsonc", "opencode.json"].map(|name| top.join(name));
    let part = |name, entry| {
        let file = settings.iter().find(|file| file.exists()).unwrap_or(&settings[1]).clone();
        Part { other_files: settings.to_vec(), ..Part::new(name, entry, file) }
    };
    let server = json!({ "type": "local", "command": [SERVER_COMMAND] });
    Setup {
        guide: Part::guide(files, choices.into_iter().flatten().collect(), top.join("AGENTS.md")),
        server: part(SERVER, Entry::Value { keys: &["mcp", "slicegrep"], value: server }),
        // Rules under `bash` itself would replace a plain `"bash": "ask"` in another of its files.
        rule: part(
            RULE,
            Entry::Permission { key: "bash*", value: json!({ "slicegrep *": "allow" }) },
        ),
        server_rule: part(RULE, Entry::Permission { key: "slicegrep_*", value: json!("allow") }),
    }
}
