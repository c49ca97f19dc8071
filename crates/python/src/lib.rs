//! `slicegrep._native`. The public interface, and the checks of its arguments, are in Python.

// A test program has no interpreter to supply Python's symbols.
#[cfg(not(test))]
mod module;
mod worker;
