//! Runs what the command line asks for.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};

use clap::ColorChoice;
use slicegrep::internal::{add_note, decode, decode_patch, for_terminal};
use slicegrep::{Changes, View};

use crate::action::{self, Action};
use crate::arguments::Arguments;
use crate::output::{print, start_log, warn};
use crate::{cache, fetch_model, heap, hook, mcp};

const SUCCESS: u8 = 0;
const NO_MATCH: u8 = 1;
const FAILURE: u8 = 2;
/// Just over the longest pattern, so that the engine refuses an endless input by its own limit.
const LONGEST_PATTERN: u64 = 2 << 20;
const LONGEST_PATCH: u64 = 64 << 20;

/// The whole program: takes its name and arguments, and returns its exit status.
pub fn main(words: Vec<OsString>) -> u8 {
    let action = match Action::parse(words) {
        Ok(action) => action,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { FAILURE } else { SUCCESS };
        }
    };
    run(action).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "slicegrep: {error}");
        FAILURE
    })
}

fn run(action: Action) -> Result<u8, Box<dyn Error>> {
    start_log()?;
    match action {
        Action::Search(arguments) => return search(&arguments),
        Action::Serve { roots } => mcp::serve(roots)?,
        Action::Completions { shell, name } => print(&action::completions(shell, name))?,
        Action::Index(folder) => print(cache::index(&folder)?.as_bytes())?,
        Action::CacheInfo => print(cache::info()?.as_bytes())?,
        Action::CacheClear(folder) => print(cache::clear(folder.as_deref())?.as_bytes())?,
        Action::FetchModel(name) => print(fetch_model::fetch(&name)?.as_bytes())?,
        Action::Hook => drop(print(hook::answer().unwrap_or_default().as_bytes())),
        Action::Manual => print(&action::manual()?)?,
    }
    Ok(SUCCESS)
}

fn search(arguments: &Arguments) -> Result<u8, Box<dyn Error>> {
    heap::grow_in_large_steps();
    let (path, pattern, mut options) = arguments.search_inputs()?;
    let pattern = if pattern == "-" { decode(&read_input(LONGEST_PATTERN)?) } else { pattern };
    if options.changes == Changes::Revisions("-".into()) {
        let patch = read_input(LONGEST_PATCH)?;
        if patch.len() as u64 >= LONGEST_PATCH - 3 {
            return Err("the patch is over 64 MB; give its revisions, or split it".into());
        }
        options.changes = Changes::Patch(decode_patch(&patch));
    } else if pattern.starts_with("diff --git ") {
        add_note(&mut options, "the patch was searched for as words; --diff - reviews it".into());
    }
    let report = slicegrep::search(path, &pattern, &options)?;
    warn(&report.warnings);
    let output = if arguments.quiet {
        String::new()
    } else if arguments.json {
        report.to_json() + "\n"
    } else if report.patch.is_some()
        || matches!(options.view, View::Files | View::AllFiles | View::Counts | View::OnlyMatching)
    {
        // As with grep, only the rows go down a pipe.
        let (rows, remarks) = slicegrep::internal::render_apart(&report);
        print(if io::stdout().is_terminal() { for_terminal(&rows) } else { rows }.as_bytes())?;
        let _ = write!(io::stderr(), "{remarks}");
        String::new()
    } else if uses_color(arguments.color) {
        report.render_colored()
    } else {
        report.render()
    };
    print(output.as_bytes())?;
    Ok(if report.matched { SUCCESS } else { NO_MATCH })
}

fn read_input(longest: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(longest).read_to_end(&mut bytes);
    read.map_err(|error| format!("cannot read standard input: {error}"))?;
    Ok(bytes)
}

fn uses_color(choice: ColorChoice) -> bool {
    let is_wanted = || {
        std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    };
    choice == ColorChoice::Always
        || (choice == ColorChoice::Auto && io::stdout().is_terminal() && is_wanted())
}
