//! Gathers the answers to a JSON-RPC batch, which go back together.

use std::collections::HashSet;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};

#[derive(Default)]
pub(super) struct Batches(Vec<Batch>);

struct Batch {
    awaited: HashSet<RequestId>,
    answers: Vec<ServerJsonRpcMessage>,
}

impl Batches {
    /// `answers` are for the parts of the batch that could not be read.
    pub fn open<'a>(
        &mut self,
        messages: impl IntoIterator<Item = &'a ClientJsonRpcMessage>,
        answers: Vec<ServerJsonRpcMessage>,
    ) {
        let ids = messages.into_iter().filter_map(|message| match message {
            JsonRpcMessage::Request(request) => Some(request.id.clone()),
            _ => None,
        });
        self.0.push(Batch { awaited: ids.collect(), answers });
    }

    /// Gives `message` back unless it answers a request of a batch.
    pub fn keep(&mut self, message: ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let Some(batch) = id.and_then(|id| self.stop_awaiting(id)) else { return Some(message) };
        batch.answers.push(message);
        None
    }

    /// A cancelled request gets no answer, so its batch must not wait for one.
    pub fn notice_cancellation(&mut self, message: &ClientJsonRpcMessage) {
        if let JsonRpcMessage::Notification(message) = message
            && let ClientNotification::CancelledNotification(cancelled) = &message.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.stop_awaiting(id);
        }
    }

    /// The answers of each batch that awaits no more. One without answers is owed nothing.
    pub fn take_finished(&mut self) -> impl Iterator<Item = Vec<ServerJsonRpcMessage>> {
        let finished = self.0.extract_if(.., |batch| batch.awaited.is_empty());
        finished.map(|batch| batch.answers).filter(|answers| !answers.is_empty())
    }

    fn stop_awaiting(&mut self, id: &RequestId) -> Option<&mut Batch> {
        self.0.iter_mut().find_map(|batch| batch.awaited.remove(id).then_some(batch))
    }
}
