//! What slicegrep can do. `searcher` takes a call, `route` classifies its query, and `dispatch`
//! hands it to the module of its route. Those read files through `corpus` and state what is absent
//! through `coverage`; `indexing` fills the cache afterwards.

mod corpus;
mod coverage;
mod dispatch;
mod error_message;
mod indexing;
mod location;
mod lookup;
mod outline;
mod pool;
mod question;
mod route;
mod searcher;
#[cfg(feature = "training")]
pub mod training;

pub use indexing::{Prepared, prepare};
pub use searcher::{Searcher, search};
