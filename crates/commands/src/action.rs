//! What the program does. Each action but a search is an option, so that any path is a path.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, Command, CommandFactory, FromArgMatches};
use clap_complete::Shell;
use slicegrep::internal::DEFAULT_MODEL;

use crate::arguments::{Arguments, nearest};

const USAGE: &str = "\
slicegrep [OPTIONS] <PATTERN> [PATH]...
       slicegrep [OPTIONS] <PATH> <PATTERN> [BEFORE] [AFTER]
       slicegrep [OPTIONS] <LOCATION>... | <FILE> | <FOLDER>
       slicegrep --mcp [--root <DIR>]... | --hook
       slicegrep --index <DIR> | --cache-info | --cache-clear [DIR]
       slicegrep --fetch-model [NAME]
       slicegrep --completions <SHELL>
       slicegrep --man";

pub(crate) enum Action {
    Search(Box<Arguments>),
    Serve { roots: Vec<PathBuf> },
    Completions { shell: Shell, name: &'static str },
    Manual,
    Index(PathBuf),
    CacheInfo,
    Hook,
    FetchModel(String),
    CacheClear(Option<PathBuf>),
}

#[derive(Args)]
#[command(next_help_heading = "Instead of a search")]
struct Switches {
    /// Serve MCP on standard input and output; slicegrep-mcp is the same
    #[arg(long, conflicts_with_all = ["words", "regexp", "paths", "json", "SearchOptions"])]
    mcp: bool,
    /// With --mcp, refuse every path outside this folder (repeatable)
    #[arg(long, value_name = "DIR", requires = "mcp", conflicts_with_all = ["words", "regexp", "paths"])]
    root: Vec<PathBuf>,
    /// Act as Claude Code's PreToolUse hook: answer a whole-file read with an outline and slices
    #[arg(long, exclusive = true)]
    hook: bool,
    /// Build all of a folder's cache now; searches otherwise build it bit by bit
    #[arg(long, value_name = "DIR", exclusive = true)]
    index: Option<PathBuf>,
    /// Show where the cache is and what each project takes of it
    #[arg(long, exclusive = true)]
    cache_info: bool,
    /// Delete the cache, or only that of a folder's project
    #[arg(long, value_name = "DIR", exclusive = true)]
    cache_clear: Option<Option<PathBuf>>,
    /// Download an embedding model from Hugging Face, for questions to use
    #[arg(long, value_name = "NAME", exclusive = true, num_args = 0..=1, default_missing_value = DEFAULT_MODEL)]
    fetch_model: Option<String>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
    /// Print the manual page, as roff
    #[arg(long, exclusive = true)]
    man: bool,
}

impl Action {
    /// `words` starts with the program's name.
    pub fn parse(words: Vec<OsString>) -> Result<Action, clap::Error> {
        let is_short = words.first().is_some_and(|name| Path::new(name).ends_with("fr"));
        let matches =
            definition().try_get_matches_from(Arguments::spell_out(words)).map_err(with_advice)?;
        let switches = Switches::from_arg_matches(&matches)?;
        Ok(if switches.mcp {
            Action::Serve { roots: switches.root }
        } else if let Some(shell) = switches.completions {
            Action::Completions { shell, name: if is_short { "fr" } else { "slicegrep" } }
        } else if let Some(folder) = switches.index {
            Action::Index(folder)
        } else if switches.cache_info {
            Action::CacheInfo
        } else if let Some(folder) = switches.cache_clear {
            Action::CacheClear(folder)
        } else if let Some(name) = switches.fetch_model {
            Action::FetchModel(name)
        } else if switches.hook {
            Action::Hook
        } else if switches.man {
            Action::Manual
        } else {
            Action::Search(Box::new(Arguments::from_arg_matches(&matches)?))
        })
    }
}

fn with_advice(error: clap::Error) -> clap::Error {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    match nearest(&flag).filter(|_| error.kind() == ErrorKind::UnknownArgument) {
        Some(advice) => {
            clap::Error::raw(error.kind(), format!("slicegrep has no {flag}; {advice}\n"))
        }
        None => error,
    }
}

fn definition() -> Command {
    Switches::augment_args(Arguments::command()).override_usage(USAGE)
}

pub(crate) fn completions(shell: Shell, name: &str) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), name, &mut script);
    script
}

pub(crate) fn manual() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    clap_mangen::Man::new(definition()).render(&mut page)?;
    Ok(page)
}
