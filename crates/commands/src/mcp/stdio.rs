//! JSON-RPC lines on standard input and output.
//!
//! The SDK's own transport takes no batches, which revision 2025-03-26 requires, leaves a request
//! that it cannot parse unanswered, and waits five seconds for a search once the input has closed.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;
use std::{future, process, slice, thread};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::mpsc;

use super::batch::Batches;

/// Holds the longest pattern even if every character is escaped.
const LONGEST_LINE: u64 = 16 << 20;
/// How long calls may go on after the input has closed, so that a piped request is answered.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Stdio {
    lines: mpsc::UnboundedReceiver<Line>,
    received: VecDeque<ClientJsonRpcMessage>,
    batches: Batches,
}

enum Line {
    Whole(Vec<u8>),
    TooLong,
}

/// What can be told of a message that the SDK cannot read.
#[derive(Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<IgnoredAny>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

impl Stdio {
    pub fn open() -> io::Result<Stdio> {
        let (sender, lines) = mpsc::unbounded_channel();
        thread::Builder::new().spawn(move || {
            let mut input = io::stdin().lock();
            while read_line(&mut input).is_some_and(|line| sender.send(line).is_ok()) {}
            drop(sender);
            // The exit is made here because the runtime's thread may be stuck on a full pipe.
            thread::sleep(GRACE);
            process::exit(0);
        })?;
        Ok(Stdio { lines, received: VecDeque::new(), batches: Batches::default() })
    }

    fn accept(&mut self, line: Line) -> io::Result<()> {
        let Line::Whole(line) = line else {
            return write_line(&invalid("a message may take at most 16 MB", None));
        };
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            return Ok(());
        }
        let Ok(json) = serde_json::from_slice::<&RawValue>(line) else {
            let error = ErrorData::parse_error("a line must hold one JSON value, in UTF-8", None);
            return write_line(&ServerJsonRpcMessage::error(error, None));
        };
        let batch = serde_json::from_str::<Vec<&RawValue>>(json.get()).unwrap_or_default();
        let mut refusals = Vec::new();
        for part in if batch.is_empty() { slice::from_ref(&json) } else { &batch } {
            match serde_json::from_str(part.get()) {
                Ok(message) => self.received.push_back(message),
                Err(error) => refusals.extend(refusal(part, &error)),
            }
        }
        if batch.is_empty() {
            return refusals.iter().try_for_each(write_line);
        }
        self.batches.open(&self.received, refusals);
        self.write_finished_batches()
    }

    fn write_finished_batches(&mut self) -> io::Result<()> {
        self.batches.take_finished().try_for_each(|answers| write_line(&answers))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    /// Writes on the runtime's own thread: a hand-over would cost more than the write.
    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        future::ready(match self.batches.keep(message) {
            Some(single) => write_line(&single),
            None => self.write_finished_batches(),
        })
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.received.pop_front() {
                self.batches.notice_cancellation(&message);
                self.write_finished_batches().ok()?;
                return Some(message);
            }
            let line = self.lines.recv().await?;
            self.accept(line).ok()?;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> Option<Line> {
    let mut line = Vec::new();
    let length = input.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Line::TooLong);
    }
    (length > 0).then_some(Line::Whole(line))
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut output = io::stdout().lock();
    output.write_all(&line).and_then(|()| output.flush())
}

/// Notifications and responses are never answered, however malformed.
fn refusal(json: &RawValue, cause: &serde_json::Error) -> Option<ServerJsonRpcMessage> {
    let id = match serde_json::from_str(json.get()) {
        Ok(Envelope { id: None, method: Some(_), .. })
        | Ok(Envelope { result: Some(_), .. } | Envelope { error: Some(_), .. }) => return None,
        Ok(Envelope { id, .. }) => id,
        Err(_) => None,
    };
    Some(invalid(&format!("not a JSON-RPC request: {cause}"), id))
}

fn invalid(message: &str, id: Option<RequestId>) -> ServerJsonRpcMessage {
    ServerJsonRpcMessage::error(ErrorData::invalid_request(message.to_owned(), None), id)
}
