//! Runs work on a thread of its own, so that its caller is free to notice Ctrl-C.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

const POLL_EVERY: Duration = Duration::from_millis(50);

#[derive(Debug, PartialEq)]
pub(crate) enum Stopped<E> {
    /// The error of `poll`.
    Interrupted(E),
    /// The work panicked, or no thread could be started.
    Failed(String),
}

/// Calls `poll` until `work` is done. If it fails, sets the flag that `work` was given and returns
/// at once: a read from a pipe may never look at the flag.
pub(crate) fn run<T: Send + 'static, E>(
    work: impl FnOnce(Arc<AtomicBool>) -> T + Send + 'static,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<T, Stopped<E>> {
    let cancel = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&cancel);
    let (sender, outcome) = mpsc::channel();
    thread::Builder::new()
        .spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(flag))))))
        .map_err(|error| Stopped::Failed(format!("cannot start a thread: {error}")))?;
    loop {
        if let Ok(outcome) = outcome.recv_timeout(POLL_EVERY) {
            return outcome.map_err(|panic| Stopped::Failed(describe(&*panic)));
        }
        if let Err(error) = poll() {
            cancel.store(true, Ordering::Relaxed);
            return Err(Stopped::Interrupted(error));
        }
    }
}

fn describe(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    format!("a bug in slicegrep ended the search: {message}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let stopped = run::<(), ()>(|_| panic!("line {}", 7), || Ok(()));
        let message = "a bug in slicegrep ended the search: line 7";
        assert_eq!(stopped, Err(Stopped::Failed(message.into())));
    }

    #[test]
    fn an_interruption_cancels_the_work() {
        let (sender, ended) = mpsc::channel();
        let work = move |cancel: Arc<AtomicBool>| {
            while !cancel.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(1));
            }
            sender.send(()).unwrap();
        };
        assert_eq!(run(work, || Err("Ctrl-C")), Err(Stopped::Interrupted("Ctrl-C")));
        assert_eq!(ended.recv(), Ok(()));
    }
}
