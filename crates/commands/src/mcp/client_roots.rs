//! The folders that a relative path starts from: the client's roots, else `CLAUDE_PROJECT_DIR`,
//! else the working directory.
#![expect(deprecated, reason = "2026-07-28 deprecates roots, but clients still candidate them")]

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::model::{
    InputRequest, InputRequiredResult, InputResponses, ListRootsRequest, ListRootsResult,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

const ROOTS_KEY: &str = "roots";
/// Calls go on without the client's roots after this long, until its answer does arrive.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long roots are trusted when the client has not promised to announce changes.
const UNANNOUNCED_LIFE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct ClientRoots {
    latest: Mutex<Option<RootsRequest>>,
}

/// One `roots/list` request, shared by all the calls that need its answer.
#[derive(Clone)]
struct RootsRequest {
    sent: Instant,
    answer: watch::Receiver<Option<Vec<PathBuf>>>,
}

impl ClientRoots {
    /// At least one folder, or `None` if the call must be answered with [`request_roots`].
    pub async fn find(
        &self,
        context: &RequestContext<RoleServer>,
        responses: Option<&InputResponses>,
    ) -> Option<Vec<PathBuf>> {
        let roots = match context.client_capabilities().and_then(|client| client.roots) {
            None => Vec::new(),
            // Without sessions, what an earlier request said may not be relied on.
            Some(_) if is_stateless(context) => {
                let listed = responses?.get(ROOTS_KEY).map(ListRootsResult::deserialize);
                listed.and_then(Result::ok).map(folders).unwrap_or_default()
            }
            Some(roots) => {
                self.request(&context.peer, roots.list_changed == Some(true)).wait().await
            }
        };
        Some(if roots.is_empty() { vec![default_base()] } else { roots })
    }

    pub fn forget(&self) {
        *self.latest() = None;
    }

    fn request(&self, client: &Peer<RoleServer>, announces_changes: bool) -> RootsRequest {
        let mut latest = self.latest();
        latest.take_if(|request| {
            !announces_changes
                && request.answer.borrow().is_some()
                && request.sent.elapsed() > UNANNOUNCED_LIFE
        });
        latest.get_or_insert_with(|| RootsRequest::send(client.clone())).clone()
    }

    fn latest(&self) -> MutexGuard<'_, Option<RootsRequest>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RootsRequest {
    fn send(client: Peer<RoleServer>) -> RootsRequest {
        let (sender, answer) = watch::channel(None);
        tokio::spawn(async move {
            sender.send_replace(Some(client.list_roots().await.map(folders).unwrap_or_default()));
        });
        RootsRequest { sent: Instant::now(), answer }
    }

    async fn wait(mut self) -> Vec<PathBuf> {
        let _ = timeout_at(self.sent + PATIENCE, self.answer.wait_for(Option::is_some)).await;
        self.answer.borrow().clone().unwrap_or_default()
    }
}

/// Asks a client without sessions to repeat its call with its roots.
pub(super) fn request_roots() -> InputRequiredResult {
    let request = InputRequest::ListRoots(ListRootsRequest::default());
    InputRequiredResult::from_input_requests([(ROOTS_KEY.to_owned(), request)].into())
}

/// The empty path stands for the working directory.
fn default_base() -> PathBuf {
    env::var_os("CLAUDE_PROJECT_DIR").unwrap_or_default().into()
}

/// A root that has vanished stays, so that the call fails and does not search somewhere else.
fn folders(listed: ListRootsResult) -> Vec<PathBuf> {
    let paths = listed.roots.iter().filter_map(|root| local_path(&root.uri));
    paths.filter(|path| !path.is_file()).collect()
}

/// Cursor sends a bare path where the protocol has a URI.
fn local_path(uri: &str) -> Option<PathBuf> {
    if Path::new(uri).is_absolute() {
        return Some(uri.into());
    }
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = from_bytes(percent_decode_str(path).collect());
    path.is_absolute().then_some(path)
}

#[cfg(unix)]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

/// A URI has a slash before the drive letter.
#[cfg(not(unix))]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).trim_start_matches('/').into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_local_file_uris_are_paths() {
        for uri in ["file:///a%20b/%C3%A9", "FILE://localhost/a b/é", "file:/a%20b/é", "/a b/é"]
        {
            assert_eq!(local_path(uri), Some("/a b/é".into()), "{uri}");
        }
        for uri in ["file://elsewhere/a", "file://localhost2/a", "git:///a", "file:", "a"] {
            assert_eq!(local_path(uri), None, "{uri}");
        }
    }
}

/// Whether the request is of a revision without `initialize`: 2026-07-28 or later.
pub(super) fn is_stateless(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|revision| !revision.has_initialize())
}
