//! Shares uneven work among threads.

use rayon::prelude::*;

/// What `work` gives for each of `items`, in their order. The largest are begun first, so that no thread ends alone on one.
pub(crate) fn largest_first<T: Sync, R: Send>(
    items: &[T],
    size: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(size(&items[at])));
    let mut done: Vec<(usize, R)> =
        order.into_iter().par_bridge().map(|at| (at, work(&items[at]))).collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, result)| result).collect()
}
