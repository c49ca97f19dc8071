//! Packages that are installed inside the project. `crates/commands/tests` has those outside it.

use expect_test::expect;

use super::project::{Project, code, files};
use crate::{Report, View};

const SITE: &str = ".venv/lib/python3.12/site-packages";

fn studio() -> Project {
    let project = Project::new(&format!(
        r#"
--- .gitignore
.venv
--- pot.py
from clay import Stoneware
from cloud.storage import upload
from cloud import queue
from glaze import dip

class Pot(Stoneware):
    def make(self):
        self.wedge(3)
--- .venv/pyvenv.cfg
--- {SITE}/clay/__init__.py
from .body import Stoneware
--- {SITE}/clay/body.py
from earth import Mud

class Stoneware(Mud):
    def wedge(self, turns):
        raise ValueError(f'clay cracked after {{turns}} turns')
--- {SITE}/clay/.env
TOKEN=cracked-hunter2
--- {SITE}/clay-2.1.0.dist-info/RECORD
clay/__init__.py,,
clay/body.py,,
clay/.env,,
../../../../../outside.py,,
--- {SITE}/earth.py
class Mud:
    def soak(self): ...
--- {SITE}/dirt-1.0.dist-info/RECORD
earth.py,,
--- {SITE}/cloud/storage/__init__.py
def upload(): ...
--- {SITE}/cloud/queue/__init__.py
def push(): ...
--- {SITE}/cloud_queue-4.0.dist-info/RECORD
cloud/queue/__init__.py,,
--- {SITE}/cloud_storage-3.0.dist-info/RECORD
cloud/storage/__init__.py,,
--- ../outside.py
cracked = 1
"#
    ));
    project.commit("Start");
    project
}

fn package(report: &Report) -> Option<&str> {
    report.chunks.first()?.package.as_deref()
}

#[test]
fn an_imported_or_inherited_name_is_shown_from_its_package() {
    let project = studio();
    expect![[r#"
        slicegrep: 2 slices, ~183 of 600 tokens, 2 matches in 1 of 2 files
        NEGATIVE EVIDENCE:
          - No definition found for 'Stoneware' in .

        ## .venv/lib/python3.12/site-packages/clay/body.py:3-5 Stoneware [definition, in clay 2.1.0]
        class Stoneware(Mud):
            def wedge(self, turns):
                raise ValueError(f'clay cracked after {turns} turns')

        ## pot.py:3-8 Pot [use at 6]
        from cloud import queue
        from glaze import dip

        class Pot(Stoneware):
            def make(self):
                self.wedge(3)

        OTHER MATCHES (1 of 1):
        pot.py:1: from clay import Stoneware
        NEXT: --page 2
    "#]]
    .assert_eq(&project.search("Stoneware", 600).render());
    for (name, expected) in [
        ("Pot.wedge", "clay 2.1.0"),
        ("Stoneware.wedge", "clay 2.1.0"),
        ("wedge", "clay 2.1.0"),
        ("Pot.soak", "dirt 1.0"),
        ("upload", "cloud_storage 3.0"),
    ] {
        assert_eq!(package(&project.search(name, 600)), Some(expected), "{name}");
    }
    project.edit("pot.py", "self.wedge(3)", "self.wedge(queue.push())");
    let calls = project.search_with(".", "Pot.make", |options| options.view = View::Calls).render();
    assert!(
        calls.contains("[in clay 2.1.0]\n4 Stoneware.wedge: def wedge")
            && calls.contains("[in cloud_queue 4.0]"),
        "{calls}"
    );
    let list = project.search_with(".", "Stoneware|make_pot", |options| options.auto_budget = true);
    assert!(
        list.notes
            .contains(&format!("'Stoneware' is defined in clay 2.1.0: {SITE}/clay/body.py:3"))
    );
    assert!(
        project.search("dip", 600).notes[0].starts_with("the package glaze is not installed in ")
    );
}

#[test]
fn a_trace_and_a_message_lead_into_a_package() {
    let (project, message) = (studio(), "clay cracked after 3 turns");
    let trace = format!(
        "Traceback (most recent call last):\n  File \"pot.py\", line 8, in make\n  File \"/ci/lib/site-packages/clay/body.py\", line 5, in wedge\nValueError: {message}"
    );
    assert_eq!(
        files(&project.search(&trace, 600))[..2],
        [&format!("{SITE}/clay/body.py"), "pot.py"]
    );
    let plain = project.search(message, 600);
    assert!(plain.notes.iter().any(|note| note.contains("--deps")) && package(&plain).is_none());
    assert!(
        code(&project.search_with(".", message, |options| options.deps = true))
            .contains("raise ValueError")
    );
}

#[test]
fn only_deps_searches_packages_and_never_their_secrets_or_what_their_records_point_at() {
    let project = studio();
    let lines = |deps| {
        project.search_with(".", "cracked", |options| {
            (options.view, options.deps) = (View::Lines, deps)
        })
    };
    assert!(!lines(false).matched);
    expect![[r#"
        slicegrep: 1 line, ~96 tokens, 2 matches in 2 of 8 files
        SECRET FILES (lines withheld): .venv/lib/python3.12/site-packages/clay/.env:1
        ## .venv/lib/python3.12/site-packages/clay/body.py [in clay 2.1.0]
        5 Stoneware.wedge: raise ValueError(f'clay cracked after {turns} turns')
    "#]]
    .assert_eq(&lines(true).render());
    let absent = project.search_with(".", "porcelain", |options| options.deps = true);
    assert_eq!(
        absent.negative_evidence[0],
        "Pattern 'porcelain' not found in . and 4 installed packages"
    );
    assert!(
        project
            .error(".", "clay", |options| (options.deps, options.rev) = (true, Some("HEAD".into())))
            .contains("no part of a commit")
    );
}

#[test]
fn an_environment_that_came_with_the_repository_leads_nowhere_outside() {
    let project = studio();
    project.write("../private/pyproject.toml", "");
    project.write("../private/glaze.py", "def dip(): return 'hunter2'\n");
    project.write(format!("{SITE}/glaze.pth"), project.root().join("../private").to_str().unwrap());
    assert_eq!(package(&project.search("dip", 600)), Some("glaze (editable)"));
    let confined =
        project.search_with(".", "dip", |options| options.allowed_roots = vec![project.root()]);
    assert_eq!(
        (package(&confined), &*confined.notes[0]),
        (None, "the package glaze (editable) is outside the allowed folders")
    );
    project.git(&["add", "-f", &format!("{SITE}/glaze.pth")]);
    for deps in [false, true] {
        let text = project.search_with(".", "dip", |options| options.deps = deps).render();
        assert!(text.contains("glaze leads outside") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
#[cfg(unix)]
fn node_modules_are_found_by_their_types_through_links_and_at_the_nearest_version() {
    let others: String = (0..600).map(|n| format!("other{n}, ")).collect();
    let store = "node_modules/.pnpm/glaze@4.0.2/node_modules";
    let project = Project::new(&format!(
        r#"
--- package.json
{{"dependencies": {{"glaze": "4", "plain": "1", "typed": "1", "sly": "1", "absent": "1"}}}}
--- a.ts
import {{ dip, Brush }} from 'glaze'
import {{ mix }} from 'glaze/tools'
import spin from 'plain'
import {{ trim }} from 'typed'
import {{ peek }} from 'sly'
--- old/b.ts
import {{ pour }} from 'glaze'
--- old/node_modules/glaze/package.json
{{"name": "glaze", "version": "3.0.0", "main": "../../../../private/index.js"}}
--- old/node_modules/glaze/index.d.ts
export declare function pour(): void;
--- {store}/glaze/package.json
{{"name": "glaze", "version": "4.0.2", "exports": {{".": {{"import": "./dist/index.mjs"}}, "./*": {{"types": "./dist/*.d.ts"}}}}}}
--- {store}/glaze/dist/index.mjs
export function dip(){{}}
--- {store}/glaze/dist/index.d.mts
export {{ dip, {others} }} from './dip.js';
export * from 'bristle';
--- {store}/glaze/dist/dip.js
export function dip(){{}}
--- {store}/glaze/dist/dip.d.ts
export declare function dip(seconds: number): void;
--- {store}/glaze/dist/tools.d.ts
export declare function mix(): void;
--- {store}/bristle/package.json
{{"name": "bristle", "version": "1.1.0", "types": "b.d.ts"}}
--- {store}/bristle/b.d.ts
export declare class Brush {{}}
--- node_modules/plain/package.json
{{"name": "plain", "version": "1.0.0"}}
--- node_modules/plain/index.js
function turn() {{}}
module.exports = turn
--- node_modules/typed/package.json
{{"name": "typed", "version": "1.0.0"}}
--- node_modules/@types/typed/package.json
{{"name": "@types/typed", "version": "1.0.7"}}
--- node_modules/@types/typed/index.d.ts
export function trim(): void;
--- ../private/package.json
{{}}
--- ../private/index.js
export function peek() {{ return 'hunter2' }}
"#
    ));
    std::os::unix::fs::symlink(
        ".pnpm/glaze@4.0.2/node_modules/glaze",
        project.root().join("node_modules/glaze"),
    )
    .unwrap();
    std::os::unix::fs::symlink("../../private", project.root().join("node_modules/sly")).unwrap();
    assert_eq!(files(&project.search("dip", 600))[0], format!("{store}/glaze/dist/dip.d.ts"));
    for (name, expected) in [
        ("mix", "glaze 4.0.2"),
        ("Brush", "bristle 1.1.0"),
        ("pour", "glaze 3.0.0"),
        ("spin", "plain 1.0.0"),
        ("trim", "@types/typed 1.0.7"),
    ] {
        assert_eq!(package(&project.search(name, 600)), Some(expected), "{name}");
    }
    for deps in [false, true] {
        let text = project.search_with(".", "peek", |options| options.deps = deps).render();
        assert!(text.contains("sly leads outside") && !text.contains("hunter2"), "{text}");
        assert_eq!(text.contains("absent is not installed"), deps);
    }
}

#[test]
fn a_member_that_overrides_an_installed_one_is_not_renamed() {
    let project = studio();
    let source = "from clay import Stoneware

class Jug(Stoneware):
    def wedge(self, turns): ...
    def pour(self): ...

class Gently:
    def wedge(self, turns): ...

class Cup(Gently, Stoneware): ...

class Unused:
    def wedge(self, turns): ...

class Mug(Stoneware, Unused): ...
";
    std::fs::write(project.root().join("jug.py"), source).unwrap();
    let rename = |symbol| super::renames::rename(&project, symbol, "knead");
    for symbol in ["Jug.wedge", "Gently.wedge"] {
        let error = rename(symbol).unwrap_err().to_string();
        assert!(error.contains("overrides Stoneware.wedge (.venv/"), "{error}");
    }
    for symbol in ["Jug.pour", "Unused.wedge"] {
        assert!(rename(symbol).unwrap().patch.unwrap().contains("+    def knead("));
    }
}

fn with_gems(manifests: &str) -> Project {
    const GEMS: &str = "vendor/bundle/ruby/3.3.0/gems";
    let body = "module ClayBody\n  class Stoneware\n    include Wet\n    def wedge = raise('clay cracked')\n  end\nend";
    let project = Project::new(&format!(
        "--- .gitignore
vendor
{manifests}
--- pot.rb
class Pot < ClayBody::Stoneware
  def wedge; end
  def soak; end
  def make; end
end
class ClayBody::Wheel
  def spin; end
  def brake; end
end
module Studio
end
--- studio.gemspec
--- {GEMS}/studio-1.0/lib/studio.rb
module Studio
end
--- {GEMS}/clay_body-2.9.0/lib/clay_body.rb
{body}
--- {GEMS}/clay_body-2.10.0-x86_64-linux/lib/clay_body.rb
{body}
--- {GEMS}/clay_body-2.9.0/lib/clay_body/tools.rb
module ClayBody
  module Wet
    def soak; end
  end
  class Wheel
    def spin; end
  end
end
"
    ));
    project.commit("Start");
    project
}

const LOCKED: &str = "--- Gemfile
--- Gemfile.lock
GEM\r
  specs:\r
    clay_body (2.9.0)\r
      glaze (>= 1)\r
    kiln-never-published (1.0-java)\r
    studio (1.0)\r
";

#[test]
fn a_gem_is_taken_at_its_locked_version_or_else_the_newest() {
    let unlocked = "--- Gemfile\ngem 'clay_body', '~> 2.0'";
    for (manifests, label) in [(LOCKED, "2.9.0"), (unlocked, "2.10.0-x86_64-linux")] {
        let report = with_gems(manifests).search("ClayBody::Stoneware", 600);
        assert_eq!(package(&report), Some(&*format!("clay_body {label}")));
    }
    assert_eq!(package(&with_gems("--- Gemfile").search("ClayBody::Stoneware", 600)), None);
}

#[test]
fn a_ruby_trace_leads_into_a_gem() {
    let project = with_gems(LOCKED);
    let trace = |gem| {
        format!(
            "/app/gems/{gem}/lib/clay_body.rb:4:in `wedge': clay cracked (RuntimeError)\n\tfrom pot.rb:4:in `make'"
        )
    };
    assert_eq!(package(&project.search(&trace("clay_body-2.9.0"), 600)), Some("clay_body 2.9.0"));
    let missing = project.search(&trace("kiln-never-published-1.0"), 600).render();
    assert!(missing.contains("kiln-never-published 1.0 is not installed"), "{missing}");
}

#[test]
fn what_overrides_or_reopens_a_gem_is_not_renamed() {
    let project = with_gems(LOCKED);
    let rename = |symbol| super::renames::rename(&project, symbol, "Other");
    for (symbol, cause) in [
        ("Pot.wedge", "overrides ClayBody.Stoneware.wedge"),
        ("Pot.soak", "overrides ClayBody.Wet.soak"),
        ("Wheel", "declares again ClayBody.Wheel"),
        ("Wheel.spin", "declares again ClayBody.Wheel.spin"),
    ] {
        let error = rename(symbol).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for symbol in ["Pot", "Pot.make", "Wheel.brake", "Studio"] {
        assert!(rename(symbol).unwrap().patch.unwrap().contains("Other"));
    }
}
