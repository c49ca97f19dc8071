//! Flows for plain words: when they are asked for, and beside the slices of a question about how something happens.

use foldhash::HashMap;

use super::graph::{Graph, is_test};
use super::steps::{Writer, shown_path};
use super::topic::Topic;
use super::words;
use crate::engine::corpus::{Corpus, Project};
use crate::engine::question::{self, QuestionContext};
use crate::engine::uses;
use crate::error::Result;
use crate::files::{Class, FileId};
use crate::options::View;
use crate::pack::Budget;
use crate::query::Query;
use crate::rank::Ranking;
use crate::report::{Flow, Flows};
use crate::symbols::{Node, References};
use crate::syntax::Kind;

const MOST_CHAINS: usize = 30;
/// A chain that was not asked for has at least so many functions, and covers this much of the question.
const FEWEST_STEPS: usize = 3;
const LEAST_COVERAGE: f32 = 0.4;
/// It is sought only in the question's best files, which have just been parsed.
const FILES_BESIDE: usize = 12;
const BYTES_BESIDE: u64 = 600 << 10;

pub(super) fn find(searched: &Corpus, whole: &Corpus, words: &str) -> Result<Flows> {
    let query = Query::parse(words, searched.request.pattern)?;
    let context = QuestionContext::new(searched, &query)?;
    let findings = question::answer(searched, &query, &context)?;
    let Chains { flows, .. } =
        chains(searched, Project::new(whole), &context, &findings.ranking, MOST_CHAINS);
    let mut summary = findings.summary;
    summary.notes.push(match flows[..] {
        [] => "no chain of calls was found for these words; ask without --flow for slices".into(),
        _ => "chosen by their words; to be sure of one, ask --flow FIRST --to LAST".into(),
    });
    Ok(Flows { flows, summary, ..Flows::default() })
}

/// The chain for an ordinary question, if it asks how something happens and the budget has room.
pub(in crate::engine) fn beside_slices(
    corpus: &Corpus,
    context: &QuestionContext,
    ranking: &Ranking,
) -> Option<Flow> {
    let budget = corpus.request.report.budget;
    let has_room = budget == Budget::Auto || budget.is_ample();
    (context.question.intent.asks_how && has_room && corpus.request.view == View::Slices)
        .then_some(())?;
    let source = ranking
        .documents
        .iter()
        .filter(|document| document.class == Class::Source && document.is_parsed);
    let files =
        corpus.within(source.map(|document| document.file).take(FILES_BESIDE), BYTES_BESIDE);
    let Chains { mut flows, coverage } =
        chains(corpus, Project::confined_to(corpus, files), context, ranking, 1);
    flows.pop().filter(|flow| flow.rows.len() >= FEWEST_STEPS && coverage >= LEAST_COVERAGE)
}

struct Chains {
    flows: Vec<Flow>,
    /// The share of the question that the first covers.
    coverage: f32,
}

/// The `most` likeliest chains among the functions that `ranking` has for a question, and those around them.
fn chains(
    searched: &Corpus,
    project: Project,
    context: &QuestionContext,
    ranking: &Ranking,
    most: usize,
) -> Chains {
    let has_tests = context.question.intent.asks_for_tests && !searched.request.counting.no_tests;
    let (whole, project) = (project.corpus, project.with_tests(has_tests));
    let (references, in_whole) = (References::new(&project), uses::positions_in(whole, searched));
    let is_code = |class| {
        matches!(class, Class::Source | Class::Example) || (has_tests && class == Class::Test)
    };
    let documents = || ranking.documents.iter().filter(|document| is_code(document.class));
    let mut files: Vec<FileId> =
        documents().filter_map(|document| in_whole(document.file)).collect();
    references.resolver.read_ahead(&files);
    files.retain(|&file| references.source.file(file).is_some());
    let mut chances: HashMap<Node, f32> = HashMap::default();
    for candidate in &ranking.candidates {
        let document = &ranking.documents[candidate.document];
        if let Some(file) = in_whole(document.file).filter(|file| files.contains(file)) {
            *chances
                .entry(references.node_at(file, document.offset + candidate.line))
                .or_default() += candidate.chance;
        }
    }
    let functions: Vec<Node> = files
        .iter()
        .flat_map(|&file| functions_in(&references, file))
        .filter(|&node| has_tests || !is_test(&references, node))
        .collect();
    let mut topic =
        Topic::new(&project, &context.question, context.files.shares_of_terms(), chances);
    let mut graph = Graph::new(&references, has_tests);
    let chains = words::find(&mut graph, &mut topic, &functions, most);
    let writer = Writer { graph: &graph, path: &shown_path(searched, whole) };
    Chains {
        flows: chains.iter().map(|chain| writer.flow(&chain.way)).collect(),
        coverage: chains.first().map_or(0.0, words::Chain::coverage),
    }
}

fn functions_in(references: &References, file: FileId) -> Vec<Node> {
    let outline = references.source.outline(file);
    let functions =
        (0..outline.definitions.len()).filter(|&at| outline.definitions[at].kind == Kind::Function);
    functions
        .map(|at| Node { file, definition: Some(at) })
        .filter(|&node| references.symbol_of(node).is_some())
        .collect()
}
