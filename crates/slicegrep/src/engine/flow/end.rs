//! Finds the definitions at which flows start or end.

use super::graph::is_test;
use crate::engine::corpus::{Corpus, Project};
use crate::engine::uses::{self, Context};
use crate::error::Result;
use crate::query::Matcher;
use crate::symbols::{Node, References, Symbol};
use crate::text::{count, printable};

const MOST_ENDS: usize = 50;

pub(super) struct End {
    pub nodes: Vec<Node>,
    /// What runs for it: a type's methods, or those that implement a member without a body.
    pub members: Vec<Node>,
    pub described: String,
    pub is_test: bool,
}

impl End {
    /// `None` if the name occurs nowhere.
    pub fn find(searched: &Corpus, whole: &Corpus, query: &str) -> Result<Option<End>> {
        let (project, in_searched) = (Project::new(whole), uses::positions_in(searched, whole));
        let references = References::new(&project);
        let context = Context { project: &project, references: &references };
        let subject =
            uses::find_subject(context, query, |file| in_searched(file).is_some())?.subject;
        let node =
            |symbol: Symbol| references.node_at(symbol.file, references.resolver.line(symbol));
        let nodes = |symbol| {
            Some(references.nodes_of(symbol))
                .filter(|own| !own.is_empty())
                .unwrap_or_else(|| vec![node(symbol)])
        };
        let mut symbols = subject.symbols;
        let is_test_only = symbols.iter().all(|&symbol| is_test(&references, node(symbol)));
        symbols.retain(|&symbol| is_test_only || !is_test(&references, node(symbol)));
        let name = printable(&subject.name);
        let described = match symbols[..] {
            [] if searched
                .scan_matches(&Matcher::whole_word(&subject.name, true)?)?
                .files
                .is_empty() =>
            {
                return Ok(None);
            }
            [] => return Err(uses::no_definition(&name)),
            [only] => uses::describe(context, only),
            _ if symbols.len() <= MOST_ENDS => {
                format!("{name} ({})", count(symbols.len(), "definition"))
            }
            _ => return Err(uses::too_many_definitions(&name, symbols.len())),
        };
        let stubs = symbols.iter().filter(|&&symbol| !references.has_body(symbol));
        let implementing = stubs.flat_map(|&stub| references.overriders(stub));
        let types = symbols
            .iter()
            .filter(|&&symbol| references.resolver.declaration(symbol).kind.is_type());
        let methods = types.flat_map(|&typed| {
            let resolver = &references.resolver;
            resolver.symbols_in(typed.file).filter(move |&member| {
                resolver.declaration(member).kind.is_callable()
                    && resolver.owner_of(member) == Some(typed)
            })
        });
        Ok(Some(End {
            nodes: symbols.iter().copied().flat_map(nodes).collect(),
            members: implementing.chain(methods).flat_map(nodes).collect(),
            described,
            is_test: is_test_only,
        }))
    }
}
