//! Names that a framework derives, or gives a meaning of its own.

use crate::tests::renames::check;

#[test]
fn a_wrapped_swift_property_has_two_more_names() {
    let fixture = "--- a.swift
struct Shelf {
  @State var «count» = 0
  init() { _«count» = State(initialValue: 1) }
  func step() { Stepper(value: $«count») }
  func rows() { ForEach($counts) { $count in Text(count) } }
}";
    assert_eq!(check("Shelf.count", "size", fixture), [""; 0]);
}

#[test]
fn a_store_a_generated_property_and_a_lookup_are_left_to_check() {
    let svelte = "--- A.svelte
<script>
const «count» = writable(0);
function step() { $count += 1 }
</script>";
    assert_eq!(check("A.svelte:2", "size", svelte), ["A.svelte:3"]);
    let c_sharp = |field: &str, method: &str| {
        format!(
            "--- A.cs
partial class Model : ObservableObject {{
  [ObservableProperty] private string {field};
  [RelayCommand] private Task {method}() => null;
  void One() {{ Name = null; }}
  void Two() {{ SaveCommand.Execute(); }}
}}"
        )
    };
    assert_eq!(check("Model._name", "_title", &c_sharp("«_name»", "SaveAsync")), ["A.cs:4"]);
    assert_eq!(check("Model.SaveAsync", "Keep", &c_sharp("_name", "«SaveAsync»")), ["A.cs:5"]);
    let django = "--- a.py
class Potter:
    «age» = models.IntegerField()
Potter.objects.filter(age__gt=1)
Pot.objects.filter(potter__age=1)
Pot.objects.filter(glaze_age__gt=__age__)";
    assert_eq!(check("Potter.age", "years", django), ["a.py:3", "a.py:4"]);
}

#[test]
fn a_fixture_may_be_replaced() {
    let fixture = "--- conftest.py
class Pot:
    «grams»: int
class Cup:
    grams: int
@pytest.fixture
def item() -> Cup: return Cup()
--- test_a.py
class TestPot:
    @pytest.fixture
    def item(self): return Pot()
    def test_weight(self, item): item.grams
--- test_b.py
pytestmark = pytest.mark.parametrize('item', [Pot()])
def test_weight(item): item.grams";
    assert_eq!(check("Pot.grams", "mass", fixture), ["test_a.py:4", "test_b.py:2"]);
}

#[test]
fn the_body_of_a_rails_scope_calls_the_class() {
    let fixture = "--- a.rb
class Pot
  def fired; end
  def self.«fired»; end
  scope :ready, -> { «fired».where(cool: true) }
end";
    assert_eq!(check("a.rb:3", "baked", fixture), [""; 0]);
}

#[test]
fn settings_and_generated_classes_may_have_the_projects_names() {
    let django = "--- base.py
«LIMIT» = 1
--- live.py
from base import *
LIMIT = 2
--- view.py
from django.conf import settings
import resource
print(settings.LIMIT)
print(resource.LIMIT)";
    assert_eq!(check("base.py:1", "MOST", django), ["live.py:2", "view.py:3"]);
    let java = "--- A.java
class Pot { String «name»; }
class A {
  Object one() { return Pot_.name; }
  Object two() { return QPot.pot.name; }
  Object other() { return Cup_.name; }
}";
    assert_eq!(check("Pot.name", "title", java), ["A.java:3", "A.java:4"]);
}

#[test]
fn a_mock_may_take_the_place_of_a_module() {
    let fixture = "--- api.ts
export function «fire»() {}
--- __mocks__/api.ts
export function fire() {}
--- a.ts
import * as api from './api';
const fake: typeof api = { fire() {} };
const other = { fire() {} };";
    assert_eq!(check("./api.ts:1", "burn", fixture), ["a.ts:2", "__mocks__/api.ts:1"]);
}

#[test]
fn python_may_give_a_field_its_value_in_other_ways() {
    let model = "--- a.py
class Pot(Model):
    «grams» = IntegerField()
class PotSerializer(ModelSerializer):
    grams = CharField()
    class Meta:
        model = Pot
class Cup:
    grams = 1
Pot(**dict(grams=1))";
    assert_eq!(check("Pot.grams", "mass", model), ["a.py:1", "a.py:4", "a.py:9"]);
    let form = "--- a.py
class Form:
    def __init__(self, **kwargs):
        self.«user» = kwargs.pop('user')
Form(user=1)";
    assert_eq!(check("Form.user", "owner", form), ["a.py:3", "a.py:4"]);
}

#[test]
fn lombok_s_logger_hides_an_inherited_field() {
    let fixture = "--- A.java
class A {
  protected static Object «log»;
}
@lombok.extern.slf4j.Slf4j
class B extends A {
  void f() { log.info(1); }
}
class C extends A {
  Object f() { return «log»; }
}";
    assert_eq!(check("A.log", "journal", fixture), ["A.java:6"]);
}

#[test]
fn a_parameter_follows_its_fixture_in_rstest() {
    let fixture = "--- a.rs
#[fixture]
fn «kiln»() -> u8 { 1 }
#[rstest::rstest]
#[case(1)]
fn fires(«kiln»: u8, #[case] heat: u8) { assert_eq!(«kiln», heat); }
#[rstest]
fn cools(#[values(1, 2)] kiln: u8) { drop(kiln); }
#[inline]
fn plain(kiln: u8) { drop(kiln); }";
    assert_eq!(check("a.rs:2", "oven", fixture), [""; 0]);
}
