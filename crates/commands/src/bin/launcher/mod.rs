//! Hands over to the `slicegrep` in the same folder, so that the grammars are installed once.

use std::env;
use std::io::{self, Write};
use std::process::{Command, ExitCode};

const FAILURE: u8 = 2;

/// `leading` goes before the process's own arguments.
pub fn launch(name: &str, leading: &[&str]) -> ExitCode {
    // Installers link to a command from elsewhere, and its sibling is beside the real file.
    let own = env::current_exe().map(|path| path.canonicalize().unwrap_or(path));
    let launched = own.and_then(|own| {
        let program = own.with_file_name(format!("slicegrep{}", env::consts::EXE_SUFFIX));
        run(Command::new(&program).args(leading).args(env::args_os().skip(1)), name)
            .map_err(|error| io::Error::other(format!("{}: {error}", program.display())))
    });
    launched.unwrap_or_else(|error| {
        let advice = format!("keep slicegrep and {name} in one folder, or install them again");
        let _ = writeln!(io::stderr(), "{name}: cannot start {error}; {advice}");
        ExitCode::from(FAILURE)
    })
}

#[cfg(unix)]
fn run(command: &mut Command, name: &str) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;

    Err(command.arg0(name).exec())
}

#[cfg(not(unix))]
fn run(command: &mut Command, _name: &str) -> io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(ExitCode::from(code.unwrap_or(FAILURE)))
}
