//! The things that are written into a client's files. They are stored data: a later release that
//! writes something else must still recognise these, to update and remove them.

use std::fmt::Display;

use serde_json::Value;

use crate::clients::Client;
use crate::{guide, json, toml};

/// What the parts of a set-up are called.
pub const GUIDE: &str = "the guide";
pub const SERVER: &str = "the server";
pub const RULE: &str = "the permission";

pub enum Entry {
    /// The marked block, in Markdown.
    Guide,
    /// A string in the JSON list at `keys`.
    Item { keys: &'static [&'static str], item: &'static str },
    /// A JSON value at `keys`.
    Value { keys: &'static [&'static str], value: Value },
    /// As `Value`, for a key and its rules under opencode's `permission`.
    Permission { key: &'static str, value: Value },
    /// The server's table, in Codex's TOML.
    ServerTable,
    /// A file of its own, with this content.
    File(&'static str),
}

/// Why a file was not edited.
pub enum Refusal {
    /// The user has set this key otherwise.
    TheirOwn(String),
    Error(String),
}

pub type Edited = Result<String, Refusal>;

impl<Cause: Display> From<Cause> for Refusal {
    fn from(cause: Cause) -> Refusal {
        Refusal::Error(cause.to_string())
    }
}

impl Entry {
    /// A missing file is an empty text.
    pub fn add(&self, text: &str, client: Client) -> Edited {
        match self {
            Entry::Guide => guide::set(text, client, true),
            Entry::Item { keys, item } => json::add_item(text, keys, item),
            Entry::Value { keys, value } => json::add_value(text, keys, value),
            Entry::Permission { key, value } => json::add_permission(text, key, value),
            Entry::ServerTable => toml::add_server(text),
            Entry::File(content) if text.is_empty() || text == *content => Ok((*content).into()),
            Entry::File(_) => Err(Refusal::TheirOwn("content".into())),
        }
    }

    /// An empty text deletes the file.
    pub fn remove(&self, text: &str, client: Client) -> Edited {
        match self {
            Entry::Guide => guide::set(text, client, false),
            Entry::Item { keys, item } => json::remove_item(text, keys, item),
            Entry::Value { keys, value } => json::remove_value(text, keys, value),
            Entry::Permission { key, value } => json::remove_permission(text, key, value),
            Entry::ServerTable => toml::remove_server(text),
            Entry::File(_) => self.add(text, client).map(|_| String::new()),
        }
    }
}
