//! What is kept between searches. It only accelerates: no report depends on it.

mod memory;

pub(crate) use memory::Memory;
