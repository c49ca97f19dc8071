//! How a file stands to a change, by the uses of what changed.

use crate::syntax::Definition;

#[derive(Default)]
pub(crate) struct Reached {
    /// How much it uses the changed definitions. A rarely used one counts more.
    pub direct: f32,
    /// The same, for their callers.
    pub indirect: f32,
    /// The changed definition, or its caller, that this file reaches in the fewest calls.
    pub way: Option<Way>,
    pub tests: Vec<ReachingTest>,
    /// It surely runs a line that the change left alone, and that uses something removed or redeclared.
    pub may_break: bool,
    /// It is among the tests, but holds none.
    pub is_helper: bool,
}

/// Ordered from the surest and shortest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way {
    pub is_doubtful: bool,
    /// The calls between `name` and the change.
    pub depth: usize,
    pub name: String,
}

pub(crate) struct ReachingTest {
    pub way: Way,
    pub definition: Definition,
}
