//! The libFuzzer program that `scripts/fuzz` builds. `FUZZED_STAGE` picks the trial.
#![no_main]

use std::cell::RefCell;

use slicegrep::fuzzing::{Trial, trial};

thread_local! {
    static TRIAL: RefCell<Trial> = {
        let stage = std::env::var("FUZZED_STAGE").unwrap_or_default();
        RefCell::new(trial(&stage).expect("FUZZED_STAGE names a stage"))
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| TRIAL.with_borrow_mut(|trial| trial(input)));
