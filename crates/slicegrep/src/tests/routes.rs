//! Which route each shape of query takes.

use super::project::{Project, SHOP};
use crate::engine::route_of;

#[test]
fn each_query_takes_its_route() {
    let project = Project::new(SHOP);
    for (query, route) in [
        ("charge_card", "Lookup"),
        ("class Cart", "Lookup"),
        ("Cart.checkout", "Lookup"),
        (r"charge_\w+", "Lookup"),
        ("charge_card|Cart", "Lookup"),
        ("no_such_name", "Lookup"),
        ("cash only", "Lookup"),
        ("heckou ustome rice", "Lookup"),
        ("to a card", "Lookup"),
        ("if total < 0", "Sentence"),
        ("charge card", "AbsentPhrase"),
        (r"return \w+ plus tax", "AbsentPhrase"),
        ("raise (Foo|Bar)Error from exc", "AbsentPhrase"),
        ("charge|refund|total", "WordList"),
        ("cannot charge -5 to a card", "ErrorMessage"),
        ("how is the customer charged", "Question"),
        ("fix checkout() for [empty] carts (again)?", "Question"),
        ("It fails\n  File \"shop/cart.py\", line 5, in checkout", "Question"),
    ] {
        assert_eq!(route_of(query, &project.options(500)), route, "{query}");
    }
}
