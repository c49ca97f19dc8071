//! Code that a grammar accepts, but groups otherwise than its language does.

use super::uses::check;
use crate::View;

#[test]
fn typescript_s_postfixes_bind_before_operators() {
    let fixture = "--- a.ts
interface Kiln { heat: number; next(): Promise<Kiln> }
interface Gun { heat: number; shoot(): void }
declare function load<T>(): Promise<Kiln>
declare function make<T>(): Kiln
async function f(kiln: Kiln | undefined, gun: Gun | undefined, kilns: Kiln[]) {
  1 < kiln!.heat // sure
  1 === kilns[0]!['heat'] // sure
  gun ?? kiln!.heat // sure
  kiln ?? gun!.heat
  !make<Gun>().heat // sure
  const { heat: first } = await load<Gun>() // sure
  const next = await kiln!.next()
  next.heat // sure
  const last = await make<Gun>().next()!
  last.heat // sure
  const either = gun ?? make<Gun>()
  either.heat // maybe
}";
    check(View::Uses, "Kiln.heat", fixture);
}

#[test]
fn go_s_brackets_before_a_call_hold_types_or_an_index() {
    let fixture = |marked: &str| {
        let mark = |name| if name == marked { " // sure" } else { "" };
        let [heat, build, makers, key, table] =
            ["heat", "build", "makers", "key", "table"].map(mark);
        format!(
            "--- a.go
package a
type Kiln struct {{ heat int }}
type Shop struct {{ makers map[int]func(int) Kiln; key int }}
var table []func(int, int)
func build[T any](seed T) T {{ return seed }}
func f(shop Shop, kiln Kiln) {{
	_ = build[Kiln](kiln).heat{heat}{build}
	shop.makers[shop.key](1){makers}{key}
	table[shop.key](1, 2){table}{key}
}}"
        )
    };
    for name in ["heat", "build", "makers", "key", "table"] {
        check(View::Uses, name, &fixture(name));
    }
}

#[test]
fn a_prefix_does_not_give_its_type_to_the_operand() {
    let c = "--- a.c
struct kiln { int heat; };
struct gun { int heat; };
typedef struct gun gun_t;
void f(struct kiln *kiln, struct kiln one) {
  int a = sizeof (one).heat; // maybe
  int b = (gun_t)(kiln)->heat; // maybe
  int c = ((gun_t *)kiln)->heat;
}";
    check(View::Uses, "kiln.heat", c);
    let c_sharp = "--- a.cs
class Kiln {
  public int Heat;
  Task<Kiln> Next() => null;
  async void F(Kiln[] kilns) {
    var heat = (await kilns?[0].Next()).Heat; // maybe
  }
}";
    check(View::Uses, "Kiln.Heat", c_sharp);
}

#[test]
fn a_cast_that_is_called_still_names_its_type() {
    let typescript = "--- a.ts
type Fire = (heat: number) => void
function f(value: unknown) {
  (value as Fire)(1) // sure
}";
    check(View::Uses, "Fire", typescript);
    let go = "--- a.go
package a
type Fire func(heat int)
func f(value any) {
	value.(Fire)(1) // sure
}";
    check(View::Uses, "Fire", go);
}
