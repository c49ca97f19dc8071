//! Asks the kernel which folders have changed.
//!
//! inotify queues an event before the call that caused it returns, so reading the queue to its end
//! is a barrier: every finished write is in it. Other systems' watchers need a file written into
//! the tree to prove as much, so there nothing is watched and every search walks.

/// Names a watched folder, wherever it is moved.
pub(super) type WatchId = i32;
pub(super) type Changes = foldhash::HashSet<WatchId>;

pub(super) use system::{Watch, has_other_names};

#[cfg(target_os = "linux")]
mod system {
    use std::fs::Metadata;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;
    use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    use super::{Changes, WatchId};
    use crate::error::Logged;

    /// ext2 to 4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. On a network or FUSE file
    /// system, another machine's writes raise no event.
    const LOCAL: &[u32] = &[
        0xEF53, 0x5846_5342, 0x9123_683E, 0x0102_1994, 0x794C_7630, 0x2FC1_2FC1, 0xF2F5_2010,
        0xCA45_1A4E,
    ];

    /// Of one tree. The user's editor draws on the same allowance, and further folders are walked.
    static MOST_WATCHES: LazyLock<usize> = LazyLock::new(|| {
        let allowed = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches");
        (allowed.ok().and_then(|text| text.trim().parse().ok()).unwrap_or(8192) / 12).min(10_000)
    });

    /// The queue, and the folders that are watched.
    pub(in crate::files) struct Watch(OwnedFd, Mutex<Changes>);

    impl Watch {
        pub fn new() -> Option<Watch> {
            inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)
                .logged("inotify")
                .map(|handle| Watch(handle, Mutex::default()))
        }

        /// `None` if changes to `folder` cannot be relied on to show.
        pub fn add(&self, folder: &Path) -> Option<WatchId> {
            let reads = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
            let is_local = LOCAL.contains(&(rustix::fs::statfs(folder).ok()?.f_type as u32));
            let events = WatchFlags::ALL_EVENTS.difference(reads) | WatchFlags::ONLYDIR;
            let id =
                is_local.then(|| inotify::add_watch(&self.0, folder, events).logged(folder))??;
            let mut watched = self.watched();
            if watched.len() >= *MOST_WATCHES && !watched.contains(&id) {
                return inotify::remove_watch(&self.0, id).logged(folder).and(None);
            }
            watched.insert(id);
            Some(id)
        }

        fn watched(&self) -> MutexGuard<'_, Changes> {
            self.1.lock().unwrap_or_else(PoisonError::into_inner)
        }

        /// The folders that changed since the last call; `None` if events were lost.
        pub fn changes(&self) -> Option<Changes> {
            // More than the kernel queues, so a writer that never pauses cannot hold a search up.
            const MOST_EVENTS: usize = 1 << 20;
            let mut buffer = [MaybeUninit::uninit(); 16 << 10];
            let mut events = inotify::Reader::new(&self.0, &mut buffer);
            let (mut changes, mut is_whole) = (Changes::default(), true);
            for _ in 0..MOST_EVENTS {
                match events.next() {
                    Ok(event) => {
                        is_whole &= !event.events().contains(ReadFlags::QUEUE_OVERFLOW);
                        changes.insert(event.wd());
                        if event.events().contains(ReadFlags::IGNORED) {
                            self.watched().remove(&event.wd());
                        }
                    }
                    Err(Errno::WOULDBLOCK) => return is_whole.then_some(changes),
                    Err(_) => break,
                }
            }
            None
        }
    }

    /// A write through a hard link raises an event in that link's folder alone.
    pub(in crate::files) fn has_other_names(metadata: &Metadata) -> bool {
        metadata.nlink() > 1
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Changes, WatchId};

    pub(in crate::files) enum Watch {}

    impl Watch {
        pub fn new() -> Option<Watch> {
            None
        }

        pub fn add(&self, _: &std::path::Path) -> Option<WatchId> {
            match *self {}
        }

        pub fn changes(&self) -> Option<Changes> {
            match *self {}
        }
    }

    pub(in crate::files) fn has_other_names(_: &std::fs::Metadata) -> bool {
        false
    }
}
