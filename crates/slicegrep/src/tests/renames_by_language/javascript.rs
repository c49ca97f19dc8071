//! Renames in JavaScript.

use crate::tests::renames::{check, refusal};

#[test]
fn a_function_that_is_assigned_to_a_class_or_a_literal_is_its_member() {
    for owner in ["class Kiln {}", "function Kiln() { this.heat = 0 }", "const Kiln = {}"] {
        let fixture = format!(
            "--- a.js
export {owner}
Kiln.«from» = function (n) {{ return n ? this.«from»(n - 1) : Buffer.from('') }}
export const Pot = {{ from: 1 }}
--- b.js
import {{ Kiln }} from './a.js'
Kiln.«from»(1)
Kiln.«from» = () => 2
function any(kiln) {{ return kiln.from(3) }}"
        );
        for symbol in ["a.js:2", "Kiln.from"] {
            let mut left = check(symbol, "load", &fixture);
            left.retain(|line| line.starts_with("b.js"));
            assert_eq!(left, ["b.js:4"], "{owner}");
        }
    }
}

#[test]
fn an_assignment_to_a_member_that_exists_declares_no_other() {
    let fixture = "--- a.js
class Kiln { static «make»() {} }
Kiln.«make» = () => 1
Kiln.«make»()";
    assert_eq!(check("Kiln.make", "build", fixture), [""; 0]);
}

#[test]
fn a_variable_may_stand_for_a_prototype() {
    let fixture = "--- a.js
function Kiln() { this.heat = 0 }
const proto = Kiln.prototype
proto.«fire» = function () {}
proto.twice = function () { this.«fire»() }
new Kiln().«fire»()";
    // A function's base is set when it runs, and may need the old name.
    assert_eq!(check("a.js:3", "burn", fixture), ["a.js:1"]);
}

#[test]
fn a_member_of_an_unknown_object_is_refused_with_a_cause_that_is_true() {
    let fixture = "--- a.js\nconst timer = start()\ntimer.cancel = function () {}";
    assert!(
        refusal(fixture, "a.js:2", "stop").contains("in a form or a language that is not resolved")
    );
}

#[test]
fn a_keyword_is_no_use_of_a_member_with_its_spelling() {
    let fixture = |name: &str| {
        format!(
            "--- a.ts
import type {{ Clay }} from './b'
type Glaze = string
class Kiln {{ «{name}»() {{}} get size() {{ for (const x of []) delete x.y; return 1 }} }}
function any(kiln: any) {{ kiln.{name}() }}"
        )
    };
    for name in ["type", "from", "get", "of", "delete"] {
        assert_eq!(check(&format!("Kiln.{name}"), "other", &fixture(name)), ["a.ts:4"], "{name}");
    }
}

#[test]
fn the_keys_of_a_mocked_module_are_its_exports() {
    let fixture = "--- kiln.js
export function «fire»() {}
--- gun.js
export function fire() {}
--- a.test.js
jest.mock('./kiln', () => ({ «fire»: jest.fn() }));
vi.mock(import('./kiln'), async (real) => { return { ...(await real()), «fire»() {} }; });
--- gun.test.js
jest.mock('./gun', () => ({ fire: jest.fn() }));
--- c.test.js
const mocks = vi.hoisted(() => ({ fire: vi.fn() }));
vi.mock('./kiln', () => mocks);
--- b.test.js
const fire = vi.fn();
vi.mock('./kiln', () => ({ «fire|burn: fire» }));";
    assert_eq!(check("kiln.js:1", "burn", fixture), ["c.test.js:1"]);
}

#[test]
fn a_call_through_a_key_that_holds_a_function_is_a_use_and_keeps_its_name() {
    let fixture = "--- kiln.js
function «fire»() {}
export default { «fire|fire: burn» };
--- main.js
import kiln from './kiln';
kiln.fire();";
    assert_eq!(check("kiln.js:1", "burn", fixture), [""; 0]);
    let uses = "--- kiln.js
function fire() {}
export default { fire }; // sure
--- main.js
import kiln from './kiln';
kiln.fire(); // sure";
    crate::tests::uses::check(crate::View::Uses, "kiln.js:1", uses);
}
