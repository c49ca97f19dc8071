//! Packages that are kept outside the project, and so are found by the environment's variables.
#![cfg(unix)]

mod shell;

use shell::Shell;

/// The file and the package of the first slice.
fn first(shell: &Shell, arguments: &[&str]) -> String {
    let report = shell.json(arguments);
    let chunk = &report["chunks"][0];
    let file = chunk["file"]
        .as_str()
        .unwrap_or("")
        .replace(shell.path("").canonicalize().unwrap().to_str().unwrap(), "");
    format!("{file} {}", chunk["package"].as_str().unwrap_or("-"))
}

fn write_all(shell: &Shell, fixture: &str) {
    for file in fixture.split("\n--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        shell.write(path, &format!("{text}\n"));
    }
}

const CRATES: &str = r#"
--- project/Cargo.toml
[package]
name = "shop"
version = "0.1.0"
[dependencies]
glaze = "2"
old = { package = "glaze", version = "1" }
fired-clay = { git = "https://example.com/clay" }
absent = "1"
--- project/Cargo.lock
[[package]]
name = "shop"
version = "0.1.0"
dependencies = ["absent", "fired-clay", "glaze 1.4.0", "glaze 2.0.1"]
[[package]]
name = "absent"
version = "1.0.0"
source = "registry+https://example.com/index"
[[package]]
name = "fired-clay"
version = "0.3.0"
source = "git+https://example.com/clay#0123456789abcdef"
[[package]]
name = "glaze"
version = "1.4.0"
source = "registry+https://example.com/index"
[[package]]
name = "glaze"
version = "2.0.1"
source = "registry+https://example.com/index"
dependencies = ["fired-clay"]
--- project/src/lib.rs
use absent::Ghost;
use fired_clay::wedge;
use glaze::{Brush, sieve};
use old::Sponge;
--- home/.cargo/registry/src/index-1/glaze-2.0.1/Cargo.toml
[package]
name = "glaze"
version = "2.0.1"
[dependencies.fired-clay]
version = "0.3"
--- home/.cargo/registry/src/index-1/glaze-2.0.1/src/lib.rs
mod tools;
pub use tools::Brush;
macro_rules! front {
    () => {
        pub use fired_clay::{mesh, sieve};
    };
}
front!();
--- home/.cargo/registry/src/index-1/glaze-2.0.1/src/tools.rs
pub struct Brush;
fn dry() {
    panic!("the bristles fell out");
}
--- home/.cargo/registry/src/index-1/glaze-1.4.0/Cargo.toml
[package]
name = "glaze"
--- home/.cargo/registry/src/index-1/glaze-1.4.0/src/lib.rs
pub struct Brush;
pub struct Sponge;
--- home/.cargo/git/checkouts/clay-77/0123456/crates/clay/Cargo.toml
[package]
name = "fired-clay"
--- home/.cargo/git/checkouts/clay-77/0123456/crates/clay/src/lib.rs
pub fn wedge() {}
pub fn sieve() {}"#;

#[test]
fn crates_are_found_at_their_locked_versions() {
    let shell = Shell::empty();
    write_all(&shell, CRATES);
    let tools = "/home/.cargo/registry/src/index-1/glaze-2.0.1/src/tools.rs glaze 2.0.1";
    assert_eq!(first(&shell, &["Brush"]), tools);
    assert_eq!(
        first(&shell, &["Sponge"]),
        "/home/.cargo/registry/src/index-1/glaze-1.4.0/src/lib.rs glaze 1.4.0"
    );
    assert_eq!(
        first(&shell, &["wedge"]),
        "/home/.cargo/git/checkouts/clay-77/0123456/crates/clay/src/lib.rs fired-clay 0.3.0"
    );
    assert!(shell.run(&["sieve"]).out.contains("sieve [possible definition"));
    assert!(shell.run(&["Ghost"]).out.contains("NOTE: the package absent 1.0.0 is not installed"));
    assert_eq!(first(&shell, &["--deps", "bristles"]), tools);
    assert!(shell.run(&["--deps", "bristles"]).out.contains("absent 1.0.0 is not installed"));
    let trace = "thread 'main' panicked at /ci/.cargo/registry/src/other-2/glaze-2.0.1/src/tools.rs:3:5:\nthe bristles fell out";
    assert_eq!(first(&shell, &["-e", trace]), tools);
    write_all(&shell, "\n--- project/Cargo.lock\n<<<<<<< HEAD");
    assert!(shell.run(&["Brush"]).out.contains("NOTE: Cargo.lock is not valid"));
}

const DERIVES: &str = r#"
--- project/Cargo.toml
[package]
name = "shop"
[dependencies]
glaze = "1"
--- project/Cargo.lock
[[package]]
name = "shop"
version = "0.1.0"
dependencies = ["glaze"]
[[package]]
name = "glaze"
version = "1.0.0"
source = "registry+https://example.com/index"
dependencies = ["glaze_derive"]
[[package]]
name = "glaze_derive"
version = "1.0.0"
source = "registry+https://example.com/index"
--- project/src/main.rs
use glaze::{Dip, Shine, Stain};
--- home/.cargo/registry/src/index-1/glaze-1.0.0/Cargo.toml
[package]
name = "glaze"
[dependencies]
glaze_derive = "1"
--- home/.cargo/registry/src/index-1/glaze-1.0.0/src/lib.rs
mod traits;
pub use glaze_derive::{Dip, Shine, Stain};
pub use traits::*;
--- home/.cargo/registry/src/index-1/glaze-1.0.0/src/traits.rs
pub trait Dip {}
pub trait Stain {}
--- home/.cargo/registry/src/index-1/glaze_derive-1.0.0/Cargo.toml
[package]
name = "glaze_derive"
--- home/.cargo/registry/src/index-1/glaze_derive-1.0.0/src/lib.rs
mod parts;
use parts::Stain;
#[proc_macro_derive(Dip)]
pub fn dip(input: TokenStream) -> TokenStream {}
#[proc_macro_derive(Shine, attributes(shine))]
/// Polishes.
pub fn shine(input: TokenStream) -> TokenStream {}
derive!(stain, Stain);
--- home/.cargo/registry/src/index-1/glaze_derive-1.0.0/src/parts.rs
pub struct Stain;
"#;

#[test]
fn a_derive_is_shown_by_its_trait_or_else_by_its_macro() {
    let shell = Shell::empty();
    write_all(&shell, DERIVES);
    let crates = "/home/.cargo/registry/src/index-1";
    for name in ["Dip", "Stain"] {
        assert_eq!(
            first(&shell, &[name]),
            format!("{crates}/glaze-1.0.0/src/traits.rs glaze 1.0.0")
        );
    }
    assert_eq!(
        first(&shell, &["Shine"]),
        format!("{crates}/glaze_derive-1.0.0/src/lib.rs glaze_derive 1.0.0")
    );
}

#[test]
fn a_crate_s_name_is_found_among_many_imports_of_the_library_s() {
    let shell = Shell::empty();
    write_all(&shell, DERIVES);
    for number in 0..6 {
        let file = format!("project/src/a{number}.rs");
        shell.write(&file, "use std::sync::Dip;\nfn fire(a: Dip) {}\nfn cool(b: Dip) {}\n");
    }
    assert!(first(&shell, &["Dip"]).ends_with("/src/traits.rs glaze 1.0.0"));
    assert_eq!(
        shell.json(&["Dip"])["notes"][0],
        "'Dip' in src/a0.rs is from std, which is not shown"
    );
}

#[test]
fn a_namesake_in_another_module_is_not_offered() {
    let shell = Shell::empty();
    write_all(&shell, DERIVES);
    let source = "home/.cargo/registry/src/index-1/glaze-1.0.0/src";
    shell.write(&format!("{source}/lib.rs"), "modules! { pub mod oven; pub mod shelf; }\n");
    shell.write(&format!("{source}/oven/door.rs"), "pub struct Latch;\n");
    shell.write("project/src/main.rs", "use glaze::oven::door::Latch;\n");
    assert!(first(&shell, &["Latch"]).ends_with("/oven/door.rs glaze 1.0.0"));
    shell.write("project/src/main.rs", "use glaze::shelf::lid::Latch;\n");
    assert_eq!(first(&shell, &["Latch"]), "src/main.rs -");
}

const MODULES: &str = r#"
--- project/go.mod
module shop

require (
	example.com/Clay/v2 v2.1.0
	example.com/glaze v1.0.0 // indirect
	example.com/sly v1.0.0
)

replace example.com/glaze => example.com/fork v1.0.1
replace example.com/sly => ../private
--- project/main.go
package main

import (
	"example.com/Clay/v2/body"
	"example.com/glaze"
	"example.com/sly"
)

func main() {
	body.New().Wedge()
	glaze.Dip()
	sly.Peek()
}
--- home/go/pkg/mod/example.com/!clay/v2@v2.1.0/body/body.go
package body

type Lump struct{}

func New() *Lump { return nil }

func (l *Lump) Wedge() {}
--- home/go/pkg/mod/example.com/fork@v1.0.1/a_plan9.go
package glaze

func Dip() {}
--- home/go/pkg/mod/example.com/fork@v1.0.1/b.go
//go:build appengine || !(unix && go1.20)

package glaze

func Dip() {}
--- home/go/pkg/mod/example.com/fork@v1.0.1/dip.go
//go:build (linux || darwin) && !appengine

package glaze

func Dip() {}
--- private/peek.go
package sly

func Peek() {}"#;

#[test]
fn go_modules_are_found_in_the_cache_but_not_by_a_path_out_of_the_project() {
    let shell = Shell::empty();
    write_all(&shell, MODULES);
    let body =
        "/home/go/pkg/mod/example.com/!clay/v2@v2.1.0/body/body.go example.com/Clay/v2 v2.1.0";
    assert_eq!([first(&shell, &["body.New"]), first(&shell, &["Wedge"])], [body, body]);
    assert_eq!(
        first(&shell, &["Dip"]),
        "/home/go/pkg/mod/example.com/fork@v1.0.1/dip.go example.com/fork v1.0.1"
    );
    let trace = "panic: dry\nexample.com/Clay/v2/body.(*Lump).Wedge()\n\t/go/pkg/mod/example.com/!clay/v2@v2.1.0/body/body.go:7 +0x1d";
    assert_eq!(first(&shell, &["-e", trace]), body);
    for arguments in [&["Peek"][..], &["Peek", "--deps"]] {
        let out = shell.run(arguments).out;
        assert!(
            out.contains("example.com/sly leads outside") && !out.contains("func Peek"),
            "{out}"
        );
    }
}

#[test]
fn an_active_or_a_named_environment_is_found_with_its_editable_installs() {
    let fixture = "
--- project/pot.py
from clay import wedge
from kiln import fire
--- envs/studio/conda-meta/history
--- envs/studio/lib/python3.12/site-packages/clay.py
def wedge(): ...
--- envs/studio/lib/python3.12/site-packages/Clay-2.0.egg-info/top_level.txt
clay
--- envs/studio/lib/python3.12/site-packages/_kiln.pth
../../../../../kiln/src
--- envs/studio/lib/python3.12/site-packages/kiln-0.1.dist-info/RECORD
_kiln.pth,,
--- kiln/pyproject.toml
--- kiln/src/kiln/__init__.py
def fire(): ...";
    for variable in ["VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "NONE"] {
        let shell = Shell::empty();
        write_all(&shell, fixture);
        let prefix = shell.path("envs/studio");
        if variable == "NONE" {
            shell.write("project/environment.yml", "name: studio\n");
            shell.write("home/.conda/environments.txt", &format!("{}\n", prefix.display()));
        }
        let shell = shell.with(variable, prefix);
        assert_eq!(
            first(&shell, &["wedge"]),
            "/envs/studio/lib/python3.12/site-packages/clay.py Clay 2.0"
        );
        assert_eq!(first(&shell, &["fire"]), "/kiln/src/kiln/__init__.py kiln 0.1 (editable)");
    }
}
