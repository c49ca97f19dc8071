//! The one large program: search, MCP server and the other modes.

fn main() -> std::process::ExitCode {
    slicegrep_cli::main(std::env::args_os().collect()).into()
}
