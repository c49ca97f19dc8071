//! The ranked routes: a question, and a word list.

use rayon::prelude::*;

use super::corpus::Corpus;
use super::meaning::Meaning;
use super::{evidence, lookup, named, pointers, words};
use crate::document::Document;
use crate::error::Result;
use crate::files::FileId;
use crate::history::History;
use crate::options::Objective;
use crate::query::{Marker, Matcher, Query, Question};
use crate::rank::{self, Evidence, FileRanking, Focus, Musts, Offer, Order, Past, Ranking, Role};
use crate::report::{Account, Findings};
use crate::scan::{Census, Survey};
use crate::span::Span;

/// Stage two reads this much for every `TOKENS_FOR_FILES` of the budget.
const FILES: usize = 32;
const BYTES: u64 = 2 << 20;
const TOKENS_FOR_FILES: usize = 4000;
const LARGEST_SCALE: usize = 8;
/// A word list also reads this many of the files with the best exact matches.
const EXACT_FILES: usize = 4;

/// Stage one of a ranked route.
pub(super) struct Study {
    pub question: Question,
    pub census: Census,
    pub files: FileRanking,
    history: Option<History>,
}

impl Study {
    pub fn new(corpus: &Corpus, query: &Query) -> Result<Study> {
        let question = Question::parse(query.text);
        let (census, history) = rayon::join(|| corpus.census(&question), || corpus.history());
        let census = census?;
        let past = history.as_ref().map(|history| Past::new(history, &question));
        let files = FileRanking::new(corpus.tree, &census, &question, past.as_ref());
        Ok(Study { question, census, files, history })
    }

    /// The best files by their words and by their meaning, with the question's hits.
    pub fn read(&self, corpus: &Corpus, meaning: Option<&Meaning>) -> Result<Vec<Document>> {
        let scale = ((corpus.options.budget / TOKENS_FOR_FILES).clamp(1, LARGEST_SCALE)
            * corpus.depth)
            .min(LARGEST_SCALE);
        let files = self.files.files.iter().map(|file| file.file).take(FILES * scale);
        let mut best = corpus.within(files, BYTES * scale as u64);
        best.extend(meaning.map(Meaning::proposed).unwrap_or_default());
        let mut documents = Vec::new();
        corpus.load(&mut documents, &best, &self.question)?;
        Ok(documents)
    }

    pub fn with_evidence<T>(
        &self,
        corpus: &Corpus,
        documents: &[Document],
        meaning: Option<&Meaning>,
        work: impl FnOnce(&Evidence) -> T,
    ) -> T {
        let (question, history) = (&self.question, self.history.as_ref());
        let past = history.map(|history| Past::new(history, question));
        let paths: Vec<&str> = documents.iter().map(|it| it.project_path.as_str()).collect();
        let committed =
            history.map(|history| corpus.committed_lines(history, &paths)).unwrap_or_default();
        work(&Evidence {
            documents,
            question,
            files: &self.files,
            past: past.as_ref(),
            committed: &committed,
            nearness: &meaning.map(|it| it.nearness(corpus, documents)).unwrap_or_default(),
        })
    }

    /// Ranks the units of the best files and of `also`.
    fn rank(&self, corpus: &Corpus, also: &[FileId], meaning: Option<&Meaning>) -> Result<Ranking> {
        let mut documents = self.read(corpus, meaning)?;
        corpus.load(&mut documents, also, &self.question)?;
        let (pointers, frames) = pointers::find(corpus, &self.question, &mut documents)?;
        let musts = if frames.is_empty() {
            named::musts(corpus, self, &mut documents)?
        } else {
            Musts::of_frames(frames)
        };
        let score = |evidence: &Evidence| {
            rank::unit_offers(evidence, &rank::measure(evidence), &pointers, corpus.options.explain)
        };
        let mut offers = self.with_evidence(corpus, &documents, meaning, score);
        rank::sort(&mut offers, &documents);
        Ok(Ranking { documents, offers, musts, order: Order::Value })
    }
}

pub(super) fn answer(corpus: &Corpus, query: &Query, study: Study) -> Result<Findings> {
    let (mut account, inside_words) = words::account(corpus, query, &study)?;
    if study.census.files.is_empty()
        && let Some((matcher, survey)) = inside_words.filter(|(_, survey)| !survey.files.is_empty())
    {
        return lookup::answer(corpus, query, &matcher, &survey);
    }
    let meaning = Meaning::new(corpus, &study.question)?;
    account.notes.extend(meaning.as_ref().and_then(Meaning::note));
    Ok(Findings { ranking: study.rank(corpus, &[], meaning.as_ref())?, account })
}

/// For a short phrase that is absent as typed: slices that have its words, marked as related.
pub(super) fn relate(corpus: &Corpus, study: &Study, account: Account) -> Result<Findings> {
    let mut ranking = if corpus.options.is_capped() {
        study.rank(corpus, &[], None)?
    } else {
        Ranking::default()
    };
    mark_matches(&mut ranking, &Matcher::new(Vec::new()));
    Ok(Findings { ranking, account })
}

pub(super) fn answer_word_list(
    corpus: &Corpus,
    query: &Query,
    matcher: &Matcher,
    survey: &Survey,
) -> Result<Findings> {
    let options = corpus.options;
    let study = Study::new(corpus, query)?;
    let mut exact = lookup::files_to_read(corpus, survey, study.question.manner.asks_for_tests);
    if options.is_capped() {
        exact.truncate(
            if study.files.files.len() < FILES { FILES } else { EXACT_FILES } * corpus.depth.pow(2),
        );
    }
    let meaning = Meaning::new(corpus, &study.question)?;
    let mut ranking = study.rank(corpus, &exact, meaning.as_ref())?;
    mark_matches(&mut ranking, matcher);
    let mut offered_lines = rank::exact_offers(
        &ranking.documents,
        &ranking.offers,
        matcher.patterns.len(),
        study.question.manner.asks_for_tests,
    );
    if !options.is_capped() || options.has_fixed_window() || options.fixed_strings {
        ranking.offers = offered_lines;
        ranking.musts = Musts::default();
        ranking.order = Order::Rank;
    } else {
        if options.objective != Objective::Single {
            rank::sort(&mut offered_lines, &ranking.documents);
            ranking.musts.add_glimpses(&ranking.offers, &offered_lines, &ranking.documents);
        }
        // A match inside a longer word has no term, and so may be in no unit's offer.
        ranking.offers.extend(offered_lines.into_iter().filter(|offer| offer.score == 0.0));
    }
    rank::sort(&mut ranking.offers, &ranking.documents);
    let mut account = evidence::of_survey(corpus, matcher, survey, &ranking.documents);
    account.notes.extend(meaning.as_ref().and_then(Meaning::note));
    Ok(Findings { ranking, account })
}

/// Replaces the question's hits by the exact ones, and marks the offers that hold none as related.
fn mark_matches(ranking: &mut Ranking, matcher: &Matcher) {
    let find = |document: &mut Document| {
        document.hits = if matcher.patterns.is_empty() {
            Vec::new()
        } else {
            matcher.hits(document.text.as_str())
        };
    };
    ranking.documents.par_iter_mut().for_each(find);
    let Ranking { documents, offers, musts, .. } = ranking;
    for offer in offers.iter_mut().chain(&mut musts.leaders).chain(&mut musts.supports) {
        let Offer { focus, line, document, .. } = *offer;
        let span = if let Focus::Unit(span) = focus { span } else { Span::line(line) };
        let best =
            documents[document].hits_in(span).iter().rev().max_by_key(|hit| hit.patterns.len());
        (offer.exact, offer.line) = (best.is_some(), best.map_or(line, |hit| hit.line));
        if matches!(focus, Focus::Unit(_)) {
            offer.role = if offer.exact { Role::Match } else { Role::Related };
        }
    }
}
