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

#[test]
fn an_object_that_may_be_merged_into_a_type_is_left_to_check() {
    let fixture = "--- a.ts
interface Kiln {
  «heat»: number
  size: number
  door: string
}
const parts: {
  heat: number
  size: number
} = {
  heat: 1,
  size: 2,
}
const weather: { heat: number; wind: number } = { heat: 1, wind: 2 }
const kiln: Kiln = merge({ door: 'top' }, parts)";
    assert_eq!(check("a.ts:2", "warmth", fixture), ["a.ts:7", "a.ts:10"]);
}

#[test]
fn a_frozen_object_has_the_type_that_its_place_calls_for() {
    let fixture = "--- a.ts
type Kiln<T> = T extends any ? {
  «heat»: number
} : never
function make(): Kiln<string> {
  return Object.freeze({ «heat»: 1 })
}
make().«heat»";
    assert_eq!(check("a.ts:2", "warmth", fixture), [""; 0]);
}

#[test]
fn a_line_that_adds_to_a_definition_stands_for_that_and_not_for_its_parameter() {
    let augmented = "--- kiln.ts
export interface «Kiln»<T> {}
--- a.ts
import './kiln'
declare module './kiln' {
  interface «Kiln»<T> { load: T }
}";
    assert_eq!(check("a.ts:3", "Oven", augmented), [""; 0]);
    let assigned = "--- a.ts
interface Kiln { «fire»: (pot: string) => void }
export function wrap(kiln: Kiln) {
  kiln.«fire» = (pot) => {
    console.log(pot)
  }
}";
    assert_eq!(check("a.ts:3", "bake", assigned), [""; 0]);
}

#[test]
fn what_await_calls_keeps_its_name() {
    let fixture = "--- a.ts\nclass Firing {\n  then(done: () => void) { done() }\n}";
    assert!(refusal(fixture, "a.ts:2", "after").contains("has its name from the language"));
}

#[test]
fn a_syntax_error_in_a_closed_type_does_not_spoil_what_follows() {
    let fixture = |end: &str| {
        format!(
            "--- a.ts
interface Shelf {{
  pots?: import('clay').Pot[]
{end}
interface Kiln {{
  «heat»: number
}}
function fire(kiln: Kiln, heat: number) {{
  kiln.«heat» += 1
  return heat
}}"
        )
    };
    assert_eq!(check("a.ts:5", "warmth", &fixture("}")), [""; 0]);
    assert!(check("a.ts:5", "warmth", &fixture("  }")).contains(&"a.ts:9".to_owned()));
}

#[test]
fn a_key_beside_a_spread_may_be_an_outside_type_s() {
    let fixture = "--- package.json
{\"dependencies\": {\"oven\": \"1\"}}
--- a.ts
import start, { type Settings } from 'oven'
interface Kiln { «heat»: number; size: number }
function run(kiln: Kiln, unknown: any) {
  const settings: Settings = { ...kiln, heat: 1 }
  start({ ...kiln, heat: 2 })
  unknown({ ...kiln, heat: 3 })
  const own: Kiln = { ...kiln, «heat»: 4 }
  const copy = { ...kiln, «heat»: 5 }
}";
    let with_method = fixture.replace(['«', '»'], "").replace("heat: 2", "\n heat() {}\n");
    assert_eq!(check("Kiln.heat", "warmth", fixture), ["a.ts:4", "a.ts:5", "a.ts:6"]);
    let error = refusal(&with_method, "a.ts:6", "warmth");
    assert!(error.contains("has its name from"), "{error}");
}

#[test]
fn a_key_deep_in_an_outside_option_keeps_its_name() {
    let fixture = "--- package.json
{\"dependencies\": {\"oven\": \"1\"}}
--- a.ts
import type { Settings } from 'oven'
interface Own extends Settings { size?: number }
export const own: Own = {
  start: {
    handler() {},
  },
}";
    let error = refusal(fixture, "a.ts:5", "run");
    assert!(error.contains("has its name from"), "{error}");
}

#[test]
fn a_string_that_is_a_member_s_name_is_left_to_check() {
    let fixture = "--- a.ts
interface Kiln { «heat»: number }
const keys = ['heat'] as const
const title = 'the heat' // heat
--- b.json
[\"heat\"]";
    assert_eq!(check("Kiln.heat", "warmth", fixture), ["a.ts:2"]);
}

#[test]
fn the_blocks_of_a_namespace_are_merged() {
    let fixture = "--- a.ts
export namespace Shop.Back {
  export interface «Kiln» { heat: number }
}
export namespace Shop { export namespace Back {
  export interface «Kiln» { size: number }
  export let kiln: «Kiln»
} }
export namespace Yard { export interface Kiln {} }
--- b.ts
import './a'
declare module './a' { namespace Shop.Back {
  interface Kiln { door: string }
} }";
    assert_eq!(check("a.ts:2", "Oven", fixture), ["b.ts:3"]);
}

#[test]
fn a_global_type_may_be_declared_again_in_any_file() {
    let fixture = "--- a.ts
declare global {
  interface «Kiln» { heat: number }
}
export {}
--- b.d.ts
interface Kiln { size: number }
--- c.ts
export let kiln: Kiln
declare global { interface Kiln { door: string } }";
    assert_eq!(check("a.ts:2", "Oven", fixture), ["b.d.ts:1", "c.ts:1", "c.ts:2"]);
}

#[test]
fn a_type_that_may_be_spread_beside_further_keys_is_left_to_check() {
    let fixture = "--- a.tsx
interface Props { onDone: () => void; size: number; door: string;
  «heat»: number }
interface Firing { id: string; size: number; door: string; heat: number }
interface Weather { wind: number; size: number; heat: number }
function Kiln(props: Props) { return <b>{props.«heat»}</b> }
export const show = (firing: Firing) => <Kiln {...firing} onDone={() => {}} />";
    assert_eq!(check("a.tsx:2", "warmth", fixture), ["a.tsx:3"]);
}

#[test]
fn a_class_or_an_enumeration_may_be_taken_for_its_shape() {
    let class = "--- a.ts
export class Pot { static «make»() {} }
interface Maker { make(): void }
const maker: Maker = Pot;
maker.make();";
    assert_eq!(check("Pot.make", "create", class), ["a.ts:2", "a.ts:4"]);
    let enumeration = "--- a.ts
export enum Heat { «High» }
const degrees: Record<keyof typeof Heat, number> = { High: 1200 };";
    assert_eq!(check("Heat.High", "Most", enumeration), ["a.ts:2"]);
}

#[test]
fn what_a_project_declares_for_outside_things_is_not_ruled_out_as_outside() {
    let fixture = |env: &str, chunk: &str, fire: &str| {
        format!(
            "--- env.d.ts
declare namespace NodeJS {{
  interface ProcessEnv {{ {env}: string }}
}}
declare module 'legacy' {{
  export function {fire}(): void;
}}
--- array.ts
export {{}};
declare global {{ interface Array<T> {{ {chunk}(): T[][] }} }}
--- a.ts
import {{ fire }} from 'legacy';
process.env.KILN;
function split(all: number[]) {{ all.chunk() }}"
        )
    };
    assert_eq!(check("KILN", "OVEN", &fixture("«KILN»", "chunk", "fire")), ["a.ts:2"]);
    assert_eq!(check("chunk", "part", &fixture("KILN", "«chunk»", "fire")), ["a.ts:3"]);
    assert_eq!(check("fire", "burn", &fixture("KILN", "chunk", "«fire»")), ["a.ts:1"]);
}

#[test]
fn a_dot_means_the_folder_and_not_the_file_beside_it() {
    let fixture = "--- kiln.ts
export function fire() {}
--- kiln/index.ts
export function «fire»() {}
--- kiln/a.ts
import { «fire» } from '.';";
    assert_eq!(check("kiln/index.ts:1", "burn", fixture), [""; 0]);
}

#[test]
fn the_type_of_an_imported_module_is_no_promise() {
    let fixture = "--- kiln.ts
export function «fire»() {}
--- a.ts
let kiln: typeof import('./kiln');
kiln.«fire»();
type Fire = typeof import('./kiln').«fire»;";
    assert_eq!(check("kiln.ts:1", "burn", fixture), [""; 0]);
}

#[test]
fn what_a_function_of_an_outside_type_returns_keeps_its_keys() {
    let fixture = "--- a.ts
import type { Creator } from 'postcss';
const trim: Creator = () => {
  return {
    Once(root) {},
  };
};";
    let refused = crate::tests::renames::refusal(fixture, "a.ts:4", "First");
    assert!(refused.contains("has its name from the language"), "{refused}");
}

#[test]
fn a_literal_that_passes_for_a_map_keeps_its_keys() {
    let fixture = "--- a.ts\nconst pots = {\n  set(key, pot) {},\n} as Map<string, number>;";
    let refused = crate::tests::renames::refusal(fixture, "a.ts:2", "put");
    assert!(refused.contains("has its name from the language"), "{refused}");
}

#[test]
fn a_module_that_is_handed_on_whole_is_left_to_check() {
    let fixture = "--- kiln/index.ts
export function «fire»() {}
--- b.ts
import * as kiln from './kiln'
import * as other from './kiln/other'
register(kiln)
kiln[step]()
kiln.«fire»()
register(other)
--- kiln/other.ts
export const heat = 1";
    assert_eq!(check("fire", "bake", fixture), ["b.ts:3", "b.ts:4"]);
}

#[test]
fn a_name_that_two_wildcards_would_export_is_refused() {
    let fixture = "--- a.ts
export function fire() {}
--- b.ts
export function bake() {}
--- index.ts
export * from './a'
export * from './b'
--- c.ts
import { fire } from './index'
fire()";
    let error = crate::tests::renames::refusal(fixture, "fire", "bake");
    assert!(error.contains("would be ambiguous at c.ts:"), "{error}");
}

#[test]
fn the_other_members_of_a_union_are_left_to_check() {
    let fixture = "--- a.ts
class Kiln { «mode» = 'gas' as const }
class Pit { mode = 'wood' as const }
class Wheel { mode = 'kick' }
function isGas(oven: Kiln | Pit) { return oven.mode === 'gas' }
--- page.html
<style>p { mix-blend-mode: color }</style>
<p>The mode</p>";
    assert_eq!(check("Kiln.mode", "fuel", fixture), ["a.ts:2", "a.ts:4"]);
}

#[test]
fn what_adds_to_a_standard_type_or_has_its_shape_is_refused() {
    for (symbol, source) in [
        ("ImportMeta", "interface ImportMeta { env: string }"),
        ("Window", "export {}\ndeclare global { interface Window { kiln: string } }"),
        (
            "Store.setItem",
            "export interface Store { getItem(): void; setItem: () => void; removeItem(): void }",
        ),
        ("Later.catch", "export type Later = { then(): Later; catch(): Later }"),
    ] {
        let error = crate::tests::renames::refusal(&format!("--- a.ts\n{source}"), symbol, "Other");
        assert!(error.contains("has its name from the language"), "{error}");
    }
    let own = "--- a.ts\nexport interface «Window» { setItem(): void }";
    assert_eq!(check("Window", "Pane", own), [""; 0]);
}
