//! Renames in TypeScript.

use crate::tests::renames::{check, refusal};

#[test]
fn a_member_of_several_parts_of_an_intersection_is_left_to_check() {
    for part in ["Pick<Kiln, 'size'>", "Omit<Kiln, 'door'>", "Kiln"] {
        let fixture = format!(
            "--- a.ts
interface Kiln {{ size: number; heat: number; door: string }}
type Small = {part} & {{
  «heat»: number
}}
function read(small: Small) {{ return small.heat }}
function either(any: (Kiln | Small) & {{ id: string }}) {{ return any.heat }}"
        );
        let left = check("a.ts:3", "warmth", &fixture);
        assert!(
            ["a.ts:5", "a.ts:6"].iter().all(|line| left.iter().any(|own| own == line)),
            "{left:?}"
        );
    }
}

#[test]
fn a_spread_does_not_make_an_outside_option_the_project_s() {
    let fixture = "--- package.json
{\"dependencies\": {\"oven\": \"1\"}}
--- a.ts
import start from 'oven'
interface Kiln { heat: number }
function run(kiln: Kiln) {
  start({ ...kiln, onDone: () => 1 })
}";
    assert!(refusal(fixture, "a.ts:4", "after").contains("onDone (a.ts:4) has its name from"));
}

#[test]
fn a_key_that_a_type_names_is_renamed() {
    let fixture = "--- a.ts
interface Kiln {
  «heat»: number;
  size: number;
}
type Cold = Omit<Kiln, '«heat»'>;
type Key = Exclude<keyof Kiln, '«heat»' | 'size'>;";
    assert_eq!(check("a.ts:2", "warmth", fixture), [""; 0]);
}
