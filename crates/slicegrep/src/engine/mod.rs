//! What slicegrep can do. `searcher` takes a call, `route` classifies its query, and `dispatch`
//! hands it to the module of its route. Those read files through `corpus` and state what is absent
//! through `coverage`; `indexing` fills the cache afterwards.

mod change_reader;
mod corpus;
mod coverage;
mod dependencies;
mod diff;
mod dispatch;
mod error_message;
mod flow;
mod guesses;
mod indexing;
mod lines;
mod location;
mod log;
mod lookup;
mod outline;
mod pool;
mod question;
mod rename;
mod revisions;
mod route;
mod searcher;
#[cfg(feature = "training")]
pub mod training;
mod uses;

#[cfg(feature = "internal")]
pub use indexing::Prepared;
#[cfg(any(test, feature = "internal", feature = "fuzzing"))]
pub use indexing::prepare;
pub use searcher::{Searcher, search};

/// The name of the route that `pattern` takes in the working folder.
#[cfg(test)]
pub(crate) fn route_of(pattern: &str, options: &crate::Options) -> &'static str {
    use crate::files::{FileTree, Root};
    let (request, caches) = (crate::request::Request::new(options).unwrap(), corpus::Caches::new());
    let root = Root::resolve(".".as_ref(), "", &request.files).unwrap();
    let tree = FileTree::walk(root, &request.files).unwrap();
    let corpus = corpus::Corpus::new(&tree, &request, &caches).unwrap();
    let query = crate::query::Query::parse(pattern, request.pattern).unwrap();
    route::Route::classify(&corpus, &query).unwrap().into()
}
