//! The search command.

fn main() -> std::process::ExitCode {
    slicegrep_cli::main()
}
