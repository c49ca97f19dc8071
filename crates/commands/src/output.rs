//! Standard output and standard error.

use std::io::{self, Write};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

/// A reader that has seen enough and closed the pipe is no failure.
pub(crate) fn print(output: &[u8]) -> Result<(), String> {
    let mut out = io::stdout().lock();
    match out.write_all(output).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn warn<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    for warning in warnings {
        let _ = writeln!(io::stderr(), "slicegrep: warning: {warning}");
    }
}

/// Heeds `SLICEGREP_LOG`. A second call changes nothing.
pub fn start_log() -> Result<(), String> {
    let Some(given) = std::env::var_os("SLICEGREP_LOG").filter(|level| !level.is_empty()) else {
        return Ok(());
    };
    let level: LevelFilter = given
        .to_string_lossy()
        .parse()
        .map_err(|_| format!("SLICEGREP_LOG is {given:?}; use debug or off"))?;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_span_events(FmtSpan::CLOSE)
        .with_timer(tracing_subscriber::fmt::time::uptime());
    // The MCP library's own log would quote replies.
    let ours = Targets::new().with_target("slicegrep", level);
    let _ = tracing_subscriber::registry().with(lines.with_target(false)).with(ours).try_init();
    Ok(())
}
