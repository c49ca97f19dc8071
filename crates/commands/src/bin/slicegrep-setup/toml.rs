//! Edits the server's table in Codex's `config.toml`, and keeps the rest of the text.

use toml_edit::{DocumentMut, Item, Table, value};

use crate::clients::SERVER_COMMAND;
use crate::entry::{Edited, Refusal};

const SERVERS: &str = "mcp_servers";
const NAME: &str = "slicegrep";

pub fn add_server(text: &str) -> Edited {
    let mut document = parse(text)?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(implicit.into());
    let servers = servers.as_table_like_mut().ok_or("mcp_servers is not a table")?;
    match servers.get(NAME) {
        Some(server) => check_is_ours(server)?,
        None => drop(
            servers.insert(NAME, Table::from_iter([("command", value(SERVER_COMMAND))]).into()),
        ),
    }
    Ok(document.to_string())
}

pub fn remove_server(text: &str) -> Edited {
    let mut document = parse(text)?;
    let Some(server) =
        document.get_mut(SERVERS).and_then(|servers| servers.as_table_like_mut()?.remove(NAME))
    else {
        return Ok(text.to_owned());
    };
    check_is_ours(&server)?;
    let edited = document.to_string();
    if edited.matches('#').count() < text.matches('#').count() {
        return Err(
            "your comment on [mcp_servers.slicegrep] would be lost; move or delete it".into()
        );
    }
    Ok(edited)
}

/// The names in `project_doc_fallback_filenames`, which Codex reads where there is no `AGENTS.md`.
pub fn fallback_names(text: &str) -> Vec<String> {
    let document = parse(text).unwrap_or_default();
    let names = document.get("project_doc_fallback_filenames").and_then(Item::as_array);
    names.into_iter().flatten().filter_map(|name| Some(name.as_str()?.to_owned())).collect()
}

fn check_is_ours(server: &Item) -> Result<(), Refusal> {
    let is_ours = server.as_table_like().is_some_and(|table| {
        table.len() == 1 && table.get("command").and_then(Item::as_str) == Some(SERVER_COMMAND)
    });
    is_ours.then_some(()).ok_or_else(|| Refusal::TheirOwn(format!("{SERVERS}.{NAME}")))
}

fn parse(text: &str) -> Result<DocumentMut, Refusal> {
    let document: DocumentMut =
        text.parse().map_err(|error| format!("it is not valid TOML: {error}"))?;
    // The parser gathers scattered dotted keys, and evens out mixed line endings.
    if document.to_string() != text {
        return Err(
            "its order or line endings would change; edit it with `codex mcp` instead".into()
        );
    }
    Ok(document)
}
