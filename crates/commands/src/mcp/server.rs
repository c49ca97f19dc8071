//! Answers the protocol's requests. The SDK negotiates the revision and shapes results for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use slicegrep::{Options, Searcher};

use super::call::{Call, Reply};
use super::client_roots::{self, ClientRoots, is_stateless};
use super::parameters::Arguments;
use super::tools::{INSTRUCTIONS, TOOLS, Tool};
use crate::heap;

/// An error may quote an argument of any length.
const LONGEST_ERROR: usize = 2000;
const CALLS_BETWEEN_TRIMS: usize = 64;

pub(super) struct Server {
    searcher: Arc<Searcher>,
    roots: Vec<PathBuf>,
    bases: ClientRoots,
    calls: AtomicUsize,
}

impl Server {
    pub fn new(roots: Vec<PathBuf>) -> Server {
        Server { searcher: Arc::default(), roots, bases: ClientRoots::default(), calls: 0.into() }
    }

    /// Where none of `bases` is allowed, a relative path starts from the allowed folders too.
    fn confine(&self, mut bases: Vec<PathBuf>) -> Vec<PathBuf> {
        let real = |base: &PathBuf| base.join(".").canonicalize().unwrap_or_default();
        let is_below = |inner: &Path, outer: &Path| inner.starts_with(outer);
        if self.roots.is_empty()
            || bases
                .iter()
                .map(real)
                .any(|base| self.roots.iter().any(|root| is_below(&base, root)))
        {
            return bases;
        }
        // From a folder above an allowed one, some paths lead into it.
        bases.retain(|base| self.roots.iter().any(|root| is_below(root, &real(base))));
        bases.extend_from_slice(&self.roots);
        bases
    }

    /// `None` if the client must first give its roots.
    async fn answer(
        &self,
        tool: &'static Tool,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Option<Reply> {
        let given = request.arguments.unwrap_or_default();
        let arguments = match Arguments::read(&tool.parameters(), given) {
            Ok(arguments) => arguments,
            Err(advice) => return Some(Err(advice.into())),
        };
        let paths = || [&arguments.path].into_iter().chain(&arguments.paths);
        let bases = if paths().any(|path| Path::new(&path).is_relative()) {
            self.confine(self.bases.find(context, request.input_responses.as_ref()).await?)
        } else {
            Vec::new()
        };
        let cancel = CancelOnDrop(Arc::default());
        let mut options = Options::default();
        (options.view, options.guarded) = (tool.view, true);
        options.allowed_roots.clone_from(&self.roots);
        // It puts a longer reply in a file, which the model must then read.
        if context.client_info().is_some_and(|client| client.name.starts_with("Visual Studio Code"))
        {
            slicegrep::internal::keep_replies_short(&mut options);
        }
        options.cancel = Some(Arc::clone(&cancel.0));
        let call = Call { searcher: Arc::clone(&self.searcher), arguments, options, bases };
        let reply = on_blocking_thread(move || call.search()).await;
        if self.calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(CALLS_BETWEEN_TRIMS) {
            tokio::task::spawn_blocking(heap::return_free_pages);
        }
        Some(reply)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity())
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _request: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut result = ListToolsResult::with_all_items(TOOLS.iter().map(Tool::listing).collect());
        result.meta = signature(&context);
        Ok(result)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let known: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            let message = format!("unknown tool {:?}; use {}", request.name, known.join(", "));
            return Err(ErrorData::invalid_params(shorten(message), None));
        };
        // The SDK sends nothing for a cancelled request, so this error is never seen.
        let answer = context.ct.run_until_cancelled(self.answer(tool, request, &context)).await;
        let mut result = match answer.ok_or(ErrorData::internal_error("cancelled", None))? {
            Some(Ok(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Some(Err(error)) => {
                CallToolResult::error(vec![ContentBlock::text(shorten(error.to_string()))])
            }
            None => {
                let mut request = client_roots::request_roots();
                request.meta = signature(&context);
                return Ok(request.into());
            }
        };
        result.meta = signature(&context);
        Ok(result.into())
    }

    async fn on_roots_list_changed(&self, _context: NotificationContext<RoleServer>) {
        self.bases.forget();
    }
}

fn identity() -> Implementation {
    Implementation::new("slicegrep", env!("CARGO_PKG_VERSION"))
}

/// Without a handshake, each result names the server.
fn signature(context: &RequestContext<RoleServer>) -> Option<MetaObject> {
    is_stateless(context).then(|| {
        let mut meta = MetaObject::default();
        meta.insert("io.modelcontextprotocol/serverInfo".into(), json!(identity()));
        meta
    })
}

/// Ends a search once nobody waits for it.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn on_blocking_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    // A panic's own message may quote a secret file, so it goes to standard error alone.
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| {
        Err("a bug in slicegrep ended this call; try another pattern or a narrower path".into())
    })
}

/// Drops the middle, because the advice is at the end.
fn shorten(message: String) -> String {
    if message.len() <= LONGEST_ERROR {
        return message;
    }
    let head = message.floor_char_boundary(LONGEST_ERROR / 2);
    let tail = message.ceil_char_boundary(message.len() - LONGEST_ERROR / 2);
    format!("{} [...] {}", &message[..head], &message[tail..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_fails_only_its_own_call() {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let failed = runtime.block_on(on_blocking_thread(|| panic!("a line of a file")));
        assert!(failed.unwrap_err().to_string().starts_with("a bug in slicegrep"));
        assert_eq!(runtime.block_on(on_blocking_thread(|| Ok("next".into()))).unwrap(), "next");
    }
}
