//! Renames in Kotlin.

use crate::tests::renames::check;

#[test]
fn an_import_of_several_overloads_follows_those_that_its_file_uses() {
    let fixture = "--- studio/Fire.kt
package studio
class Pot
class Tile
fun Pot.«fire»() {}
fun Tile.fire() {}
--- Pots.kt
import studio.Pot
import studio.«fire»
fun one(pot: Pot) = pot.«fire»()
--- Both.kt
import studio.Pot
import studio.Tile
import studio.«fire|fire
import studio.bake»
fun both(pot: Pot, tile: Tile) { pot.«fire»(); tile.fire() }";
    assert_eq!(check("studio/Fire.kt:4", "bake", fixture), [""; 0]);
}

#[test]
fn kotlin_calls_that_look_like_others() {
    let fixture = "--- a.kt
class Table {
  fun «grow»() {
    grow(2)
  }
}
fun grow(by: Int) {}";
    assert_eq!(check("a.kt:2", "widen", fixture), [""; 0]);
    let fixture = "--- a.kt
class Adapter {
  fun «strict»() {}
}
fun <T> find(kind: Kind) {
  val adapter = make<T>(kind.name)
  adapter.strict()
}";
    assert_eq!(check("a.kt:2", "exact", fixture).len(), 1);
}

#[test]
fn a_smart_cast_to_an_outside_type_may_hide_an_extension() {
    let fixture = "--- a.kt
import java.lang.reflect.ParameterizedType
import java.lang.reflect.Type
val Type.«rawType»: Int get() = 1
fun plain(type: Type) = type.«rawType»
fun cast(type: Type): Any {
  if (type !is ParameterizedType) return 0
  return type.rawType
}";
    assert_eq!(check("a.kt:3", "erased", fixture), ["a.kt:7"]);
}

#[test]
fn a_kotlin_constructor_may_start_a_line() {
    let fixture = "--- a.kt
abstract class Kiln {
  abstract fun «fire»()
  public class Door
  @Inject
  private constructor(
    internal val size: Int,
  ) {
    fun shut() {}
  }
}
class Oven : Kiln() {
  override fun «fire»() {}
}";
    assert_eq!(check("a.kt:12", "bake", fixture), [""; 0]);
}

#[test]
fn a_kotlin_member_does_not_hide_the_library_function_of_its_name() {
    let fixture = "--- a.kt
class Kiln {
  fun «require»(heat: Long) {}
  fun fire(heat: Long) {
    «require»(heat)
    require(heat > 0)
    require(heat > 0) { 1 }
  }
}";
    assert_eq!(check("a.kt:2", "demand", fixture), ["a.kt:5", "a.kt:6"]);
}

#[test]
fn a_kotlin_variable_may_be_named_like_a_modifier() {
    let fixture = "--- a.kt
class Kiln {
  private var «final» = false
  val heat: Int
    @Synchronized
    get() = if («final») 0 else 1
  fun cool() {
    val door = 1
    «final» = true
    val vent = 2
    get(vent)
  }
}";
    assert_eq!(check("a.kt:2", "last", fixture), [""; 0]);
}

#[test]
fn the_companions_of_an_expected_class_and_its_actual_one_are_one() {
    let fixture = "--- common/Kiln.kt
package studio
expect class Kiln {
  companion object {
    val «HOTTEST»: Int
  }
}
fun limit() = Kiln.«HOTTEST»
--- jvm/Kiln.kt
package studio
actual class Kiln {
  val HOTTEST = 0
  actual companion object {
    actual val «HOTTEST»: Int = 1300
  }
}";
    assert_eq!(check("common/Kiln.kt:4", "LIMIT", fixture), [""; 0]);
}

#[test]
fn a_property_with_a_setter_starts_from_the_constructor_s_parameter() {
    let fixture = "--- a.kt
class Kiln(heat: Int) {
  var «heat»: Int = heat
    set(value) {
      field = value + «heat»
    }
}";
    assert_eq!(check("a.kt:2", "warmth", fixture), [""; 0]);
}

#[test]
fn a_companion_does_not_see_the_members_of_an_instance() {
    let fixture = "--- a.kt
import java.io.File
class Kiln(val «name»: Int) {
  fun own() = «name»
  companion object {
    fun File.label() = name
  }
}
enum class Cone {
  LOW;
  companion object { fun least() = LOW }
}";
    assert_eq!(check("Kiln.name", "title", fixture), ["a.kt:5"]);
    let entry = fixture.replace(['«', '»'], "").replace("LOW", "«LOW»");
    assert_eq!(check("LOW", "COOL", &entry), [""; 0]);
}

#[test]
fn a_type_is_not_the_property_of_a_getter() {
    let fixture = "--- a.kt
class «Glaze» { class Builder }
class Pot {
  private var builder = «Glaze».Builder()
  fun getGlaze(): «Glaze»? = null
}";
    assert_eq!(check("a.kt:1", "Finish", fixture), [""; 0]);
}

#[test]
fn a_data_class_has_a_copy_of_its_own() {
    let member = "--- a.kt
data class Jug(val size: Int)
class Shop {
  fun «copy»(size: Int) {}
  fun a(jug: Jug) = with(jug) { copy(size = 2) }
  fun Jug.b() = copy(size = 3)
  fun c() = «copy»(1)
}";
    assert_eq!(check("Shop.copy", "print", member), ["a.kt:4", "a.kt:5"]);
    let extension = "--- a.kt
data class Jug(val size: Int)
fun Any.«copy»(size: Int) {}
fun a(jug: Jug) = jug.copy(size = 2)";
    assert_eq!(check("a.kt:2", "print", extension), ["a.kt:3"]);
}

#[test]
fn the_arguments_of_another_constructor_cannot_name_the_instance() {
    let fixture = "--- a.kt
val «heat» = 1
open class Base(x: Int)
class Kiln(val heat: Int) : Base(heat)
class Oven : Base(«heat») {
  val heat = 2
}
class Pit(x: Int) {
  val heat = 2
  constructor() : this(«heat»)
}
class Stove : Base(heat) {
  companion object {
    val heat = 3
  }
}";
    assert_eq!(check("a.kt:1", "warmth", fixture), [""; 0]);
}

#[test]
fn an_expected_class_may_be_an_alias_on_one_platform() {
    let files = "--- common/a.kt
expect class Kiln {
  fun fire()
}
fun f(kiln: Kiln) = kiln.fire()
--- jvm/b.kt
actual typealias Kiln = JvmKiln
class JvmKiln {
  fun «fire»() {}
}";
    assert_eq!(check("JvmKiln.fire", "bake", files), ["common/a.kt:2", "common/a.kt:4"]);
}
