//! Tunes glibc's allocator. With any other, these do nothing.

/// It grows and trims a thread's heap by a few pages, a system call each time, which a short-lived
/// process notices.
pub(crate) fn grow_in_large_steps() {
    // SAFETY: it only sets a number that the allocator reads.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
    }
}

/// Each thread's heap stays as large as it ever was, so a long-lived process would creep up to the
/// sum of their peaks.
pub(crate) fn return_free_pages() {
    // SAFETY: it takes the allocator's locks, and touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
