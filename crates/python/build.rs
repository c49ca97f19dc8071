//! Lets a plain `cargo build` link the module on macOS, where Python's symbols come at load time.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
