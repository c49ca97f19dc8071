//! "No definition found" is said of a name that is only used, and never of one that is defined.

use super::project::Project;

fn is_denied(path: &str, text: &str) -> bool {
    let report = Project::new(&format!("--- {path}\n{text}")).search("Kiln", 500);
    assert!(report.matched, "{text}");
    report.negative_evidence.iter().any(|line| line.starts_with("No definition"))
}

#[test]
fn no_way_of_binding_a_name_is_denied() {
    for (path, text) in [
        ("a.py", "for Kiln in kilns:\n    pass"),
        ("a.py", "with open() as Kiln:\n    pass"),
        ("a.py", "import oven as Kiln"),
        ("a.py", "if (Kiln := make()):\n    pass"),
        ("a.py", "setattr(module, 'Kiln', 1)"),
        ("a.py", "def f():\n    shop.Kiln = 1"),
        ("a.js", "function f() { const { a: [Kiln] } = make(); }"),
        ("a.js", "module.exports = { Kiln };"),
        ("a.ts", "type A<Kiln> = 1;"),
        ("a.go", "package a\nfunc f() { a, Kiln := g() }"),
        ("a.rs", "bitflags! { struct Kiln: u8 {} }"),
        ("a.rs", "make_type!(Kiln);"),
        ("a.rs", "wrap! { use a::{b, c as Kiln}; }"),
        ("a.rs", "wrap! { use a::b; make!(Kiln); }"),
        ("a.java", "enum A { Kiln(1) }"),
        ("a.c", "DEFINE_TEST(Kiln) {}"),
        ("a.c", "#define ALL(X) X(Kiln)"),
        ("a.rb", "const_set(:Kiln, 1)"),
        ("a.java", "class A { void f() { for (int Kiln : all) {} } }"),
        ("a.php", "<?php define('Kiln', 1);"),
        ("a.zig", "x(Kiln);"),
        ("a.yaml", "schemas:\n  Kiln:\n    type: object"),
        ("a.graphql", "scalar Kiln"),
        ("Kiln.py", "print(Kiln)"),
    ] {
        assert!(!is_denied(path, text), "{text}");
    }
}

#[test]
fn a_name_that_is_only_imported_and_used_is() {
    for (path, text) in [
        (
            "a.py",
            "from oven import Kiln\nclass A(Kiln):\n    b: list[Kiln] = Kiln(c=Kiln.d)\n    kiln = 1",
        ),
        ("a.tsx", "import { Kiln } from 'oven';\nconst a: Kiln = new Kiln(<Kiln />);"),
        ("a.go", "package a\nfunc f(a *oven.Kiln) { oven.Kiln(a) }"),
        (
            "a.rs",
            "use oven::Kiln;\n#[derive(Kiln)]\nstruct A(Vec<Kiln>);\nfn f() { assert!(Kiln::new()); }",
        ),
        ("a.java", "import oven.Kiln;\nclass A extends Kiln { Kiln a = Kiln.of(new Kiln()); }"),
        ("a.c", "#include <oven.h>\nint f(Kiln *a) { return Kiln(a); }"),
        ("a.rs", "wrap! { pub use oven::{Door, Kiln}; impl A for Kiln<B> {} }"),
        ("a.py", "a = POINTER(Kiln)\nb = {Kiln: 1}"),
        ("a.cs", "class A : Kiln { Kiln a = new Kiln(); }"),
        ("a.rb", "class A < Kiln\n  def f = Kiln.new\nend"),
    ] {
        assert!(is_denied(path, text), "{text}");
    }
}

#[test]
fn common_forms_are_definitions() {
    for (path, text, symbol) in [
        ("a.js", "export const { a, b: [kiln] } = make();", "kiln"),
        ("a.js", "export { oven as kiln } from './b';", "kiln"),
        ("a.js", "function A() {\n  const kiln = useCallback(() => {\n  }, []);\n}", "A.kiln"),
        ("a.ts", "class A {\n  constructor(private kiln: number) {}\n}", "A.kiln"),
        ("a.py", "(a, kiln) = 1, 2", "kiln"),
        ("a.py", "class A:\n    def __init__(self):\n        self.kiln = 1", "A.kiln"),
        ("a.rs", "pub use b::{c, oven as kiln};", "kiln"),
        ("a.rb", "class A\n  attr_accessor :a, :kiln\nend", "A.kiln"),
        ("a.java", "record A(int kiln) {}", "A.kiln"),
        ("a.php", "<?php class A {\n  function __construct(private int $kiln) {}\n}", "A.kiln"),
        ("a.html", "<script>\nfunction kiln() {}\n</script>", "kiln"),
        ("ui/Kiln.vue", "<template><b/></template>", "Kiln"),
    ] {
        let report = Project::new(&format!("--- {path}\n{text}")).search("kiln", 500);
        let best = &report.chunks[0];
        assert!(best.rank_reason.contains(&"exact_name".to_owned()), "{text}");
        assert_eq!(best.symbol.as_deref(), Some(symbol), "{text}");
    }
}
