use crate::syntax::defined_name;

/// Each line marks the name that it defines, if any, as `«name»`.
#[track_caller]
fn check(lines: &str) {
    for marked in lines.lines() {
        let line = marked.replace(['«', '»'], "");
        let expected = marked.split(['«', '»']).nth(1);
        assert_eq!(defined_name(&line).map(|name| &line[name]), expected, "{marked}");
    }
}

#[test]
fn keywords_define() {
    check(
        r#"
    async def «größe»(self):
  def self.«empty?»
pub(crate) const unsafe fn «walk»<T>(
pub extern "C" fn «walk»() {
func (w *Walk[T]) «Step»() error {
export default async function* «walk»() {
fun <T> List.«second»(): T {
enum class «Step» {
class EXPORT «Walk» : public Base {
type «Id» string
pub static mut «COUNT»: u8 = 0;
const val «LIMIT» = 3
  const «step» = async (a) => {
macro_rules! «twice» {
#  define «TWICE»(x) x
typedef unsigned long «size_t»;
typedef void (*«visit_fn»)(int depth);
} «walk_t»;
using «Id» = int;
CREATE TABLE IF NOT EXISTS «walks» (
- (void)«step»:(int)count {
(defn «walk-step» [w]"#,
    );
}

#[test]
fn declarations_define() {
    check(
        "
static struct node *«find»(const char *key,
«find»(struct node *root)
void Walk::«step»() {
Walk::«~Walk»()
bool «operator==»(const A& other) {
TEST(Walk, «steps») {
  @Override public Map<String, int[]> «counts»() {
  <T> T «first»(List<T> items);
  private final int «depth»;
  async «step»(count) {
  «size»(limit: number): this;
Walk.prototype.«step» = function () {
«build»() {
«root» = Path()
    «LIMIT»: int = 3",
    );
}

#[test]
fn uses_define_nothing() {
    check(
        r#"
struct foo *p;
  struct foo *p = next;
  return foo(a);
  } else if (a) {
  else if (a) {
  if(a) {
  foo(a, b);
  foo(function () {
  new Foo(a) {
  a * foo(b);
  let local = 1;
    count = 1
print("a")
self.count = 1
impl Walk {
using namespace std;
import type { A } from "a";
// class Walk {
# define the rest
    function returns the count"#,
    );
}

#[test]
fn definitions_in_unusual_dress_keep_their_names() {
    for (path, text, expected) in [
        (
            "a.kt",
            "actual open class Bytes\ninternal actual constructor(\n  val data: ByteArray,\n) : Serializable {\n  actual fun md5() = digest(1)\n}\n",
            "Bytes.md5",
        ),
        (
            "a.cc",
            "class LIB_API(\"default\") bad_format : public error {\n public:\n  int code;\n};\n",
            "bad_format",
        ),
        (
            "a.cc",
            "template <typename T>\nstruct info<std::vector<T>> : std::true_type {};\n",
            "info",
        ),
        (
            "a.js",
            "res.set =\nres.header = function header(field) {\n  return this;\n};\n",
            "res.set",
        ),
        (
            "a.js",
            "res.set =\nres.header = function header(field) {\n  return this;\n};\n",
            "res.header",
        ),
    ] {
        let found: Vec<String> = crate::languages::parse(path, text)
            .outline()
            .definitions
            .into_iter()
            .map(|definition| definition.qualified)
            .collect();
        assert!(found.iter().any(|name| name == expected), "{expected} in {found:?}");
    }
}
