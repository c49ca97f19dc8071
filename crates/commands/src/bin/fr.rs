//! The search command under its short name.

fn main() -> std::process::ExitCode {
    slicegrep_cli::main()
}
