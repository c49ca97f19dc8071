//! The MCP server: `slicegrep --mcp` as a command of its own.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::launch("slicegrep-mcp", &["--mcp"])
}
