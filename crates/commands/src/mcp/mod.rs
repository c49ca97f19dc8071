//! The MCP server. Nothing outside this module starts or needs an async runtime.

mod batch;
mod call;
mod client_roots;
mod parameters;
mod server;
mod stdio;
mod tools;

use std::error::Error;
use std::path::PathBuf;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use server::Server;
use stdio::Stdio;

/// Further calls wait their turn, which bounds the threads and the memory of a flood.
const MOST_CALLS_AT_ONCE: usize = 16;

/// Serves standard input and output until the input closes. `roots` confine it, unless empty.
pub(crate) fn serve(roots: Vec<PathBuf>) -> Result<(), Box<dyn Error>> {
    let server = Server::new(roots.into_iter().map(real_folder).collect::<Result<_, _>>()?);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(MOST_CALLS_AT_ONCE)
        .build()?;
    let served = runtime.block_on(async {
        match server.serve(Stdio::open()?).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            // A client may leave after `server/discover`, or without a word.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    runtime.shutdown_background();
    served
}

/// Resolved once, so that replacing a link later cannot move the allowed roots.
fn real_folder(root: PathBuf) -> Result<PathBuf, String> {
    let cause = match root.canonicalize() {
        Ok(real) if real.is_dir() => return Ok(real),
        Ok(_) => "it is not a folder".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(format!("cannot use --root '{}': {cause}; name a folder that exists", root.display()))
}
