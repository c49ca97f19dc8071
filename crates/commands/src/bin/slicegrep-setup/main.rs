//! Tells coding agents about slicegrep. It is a program of its own, and shares no entry point with
//! `slicegrep`, so that a permission to search cannot be used to change a client's settings.

mod clients;
mod entry;
mod files;
mod guide;
mod json;
mod toml;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use slicegrep::internal::for_terminal;

use clients::{Client, Scope, Setup};
use files::Files;

const FAILURE: u8 = 2;

const WHAT_IS_ALLOWED: &str = "Agents may now run slicegrep without asking. It reads any file that you \
can read, whatever the client's own rules on reading say, and writes only its cache. It uses the \
network only for --fetch-model.";

/// Tells coding agents about slicegrep, in a short marked block of each client's instructions.
#[derive(Parser)]
#[command(name = "slicegrep-setup", version)]
struct Arguments {
    /// Default: those that are installed
    #[arg(value_name = "CLIENT")]
    clients: Vec<Client>,
    /// Write this repository's settings, not yours
    #[arg(long)]
    project: bool,
    /// Let the client run slicegrep without asking
    #[arg(long)]
    allow: bool,
    /// Register the MCP server too
    #[arg(long)]
    mcp: bool,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out all that this command wrote
    #[arg(long, conflicts_with_all = ["allow", "mcp"])]
    remove: bool,
}

/// What there is to say, besides which files changed.
#[derive(Default)]
struct Outcome {
    notes: Vec<String>,
    errors: Vec<String>,
}

fn main() -> ExitCode {
    let errors = run(&Arguments::parse()).unwrap_or_else(|error| vec![error]);
    for error in &errors {
        let _ = write!(io::stderr(), "slicegrep-setup: {}", for_terminal(error));
    }
    if errors.is_empty() { ExitCode::SUCCESS } else { FAILURE.into() }
}

/// One bad file does not stop the others, so there may be several errors.
fn run(arguments: &Arguments) -> Result<Vec<String>, String> {
    let home = env::home_dir().ok_or("there is no home folder; set HOME")?;
    let project = arguments.project.then(repository).transpose()?;
    let mut files = Files::within(project.clone());
    let scope = Scope { home, project };
    let mut outcome = Outcome::default();
    for client in chosen(arguments, &scope)? {
        let setup = client.setup(&scope, &files);
        if arguments.remove {
            remove(client, &setup, &mut files, &mut outcome);
        } else {
            add(client, &setup, arguments, &mut files, &mut outcome);
        }
    }
    let changes = files.save(arguments.dry_run, &mut outcome.errors);
    changes.iter().for_each(|change| say(&change.describe(arguments.dry_run)));
    if changes.is_empty() && outcome.errors.is_empty() {
        say("nothing to change");
    }
    if !arguments.remove && !is_on_path("slicegrep") {
        outcome.notes.push("slicegrep is not on the PATH, where agents will look for it".into());
    }
    outcome.notes.iter().for_each(|note| say(&format!("note: {note}")));
    if !arguments.dry_run
        && changes.iter().any(|change| change.parts.contains(&entry::RULE))
        && !arguments.remove
    {
        say(WHAT_IS_ALLOWED);
    }
    Ok(outcome.errors)
}

fn add(
    client: Client,
    setup: &Setup,
    arguments: &Arguments,
    files: &mut Files,
    outcome: &mut Outcome,
) {
    let parts = [
        (true, &setup.guide),
        (arguments.mcp, &setup.server),
        (arguments.allow, &setup.rule),
        (arguments.allow && arguments.mcp, &setup.server_rule),
    ];
    for (_, part) in parts.into_iter().filter(|(is_asked, _)| *is_asked) {
        outcome.notes.extend(part.note.iter().map(|note| format!("{client}: {note}")));
        if let Some(file) = &part.file {
            outcome.record(file, files.edit(file, part.name, |text| part.entry.add(text, client)));
        }
    }
}

fn remove(client: Client, setup: &Setup, files: &mut Files, outcome: &mut Outcome) {
    for part in [&setup.server_rule, &setup.rule, &setup.server, &setup.guide] {
        for file in part.file.iter().chain(&part.other_files) {
            // A file that has nothing of ours is not even parsed.
            if files.may_mention(file, "slicegrep") {
                outcome.record(
                    file,
                    files.edit(file, part.name, |text| part.entry.remove(text, client)),
                );
            }
        }
    }
}

impl Outcome {
    fn record(&mut self, file: &Path, edited: Result<(), entry::Refusal>) {
        let (list, message) = match edited {
            Ok(()) => return,
            Err(entry::Refusal::TheirOwn(key)) => (
                &mut self.notes,
                format!("{} has its own {key}, which stays as it is", file.display()),
            ),
            Err(entry::Refusal::Error(cause)) => {
                (&mut self.errors, format!("{} was left alone: {cause}", file.display()))
            }
        };
        if !list.contains(&message) {
            list.push(message);
        }
    }
}

/// In a fixed order, as one client's new file can decide which another reads.
fn chosen(arguments: &Arguments, scope: &Scope) -> Result<Vec<Client>, String> {
    let is_chosen = |client: &Client| match &arguments.clients[..] {
        [] => arguments.remove || client.folder(scope).is_dir() || is_on_path(&client.to_string()),
        named => named.contains(client),
    };
    let chosen: Vec<Client> = Client::value_variants().iter().copied().filter(is_chosen).collect();
    if chosen.is_empty() {
        let names: Vec<String> = Client::value_variants().iter().map(Client::to_string).collect();
        return Err(format!("found no client; name one of {}", names.join(", ")));
    }
    Ok(chosen)
}

fn repository() -> Result<PathBuf, String> {
    let here =
        env::current_dir().map_err(|error| format!("cannot read the current folder: {error}"))?;
    let top = here.ancestors().find(|folder| folder.join(".git").exists());
    Ok(slicegrep::internal::real_path(top.unwrap_or(&here)))
}

fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file())
}

fn say(line: &str) {
    let _ = write!(io::stdout(), "{}", for_terminal(line));
}
