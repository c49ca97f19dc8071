//! The search command under its short name.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::launch("fr", &[])
}
