//! How much of a question a function is about.

use foldhash::HashMap;

use super::weights::WEIGHTS;
use crate::query::Question;
use crate::span::Span;
use crate::symbols::{Node, Source};
use crate::text::{Part, TermFinder, for_each_part, for_each_word};

#[derive(Clone, Default)]
pub(super) struct Bearing {
    /// For each of the question's terms: how plainly the function has it, times the term's share.
    pub terms: Vec<f32>,
    /// What it is worth on its own.
    pub worth: f32,
    pub lines: f32,
}

pub(super) struct Topic<'a> {
    source: &'a dyn Source,
    finder: TermFinder<'a>,
    /// They sum to 1.
    shares: Vec<f32>,
    /// What the ranker gives each function.
    chances: HashMap<Node, f32>,
    known: HashMap<Node, Bearing>,
}

impl<'a> Topic<'a> {
    pub fn new(
        source: &'a dyn Source,
        question: &'a Question,
        shares: Vec<f32>,
        chances: HashMap<Node, f32>,
    ) -> Topic<'a> {
        Topic { source, finder: question.set.finder(), shares, chances, known: HashMap::default() }
    }

    pub fn of(&mut self, node: Node) -> &Bearing {
        if !self.known.contains_key(&node) {
            let bearing = self.measure(node);
            self.known.insert(node, bearing);
        }
        &self.known[&node]
    }

    fn measure(&mut self, node: Node) -> Bearing {
        let (outline, mut terms) =
            (self.source.outline(node.file), vec![0.0f32; self.shares.len()]);
        let (Some(at), Some(read)) = (node.definition, self.source.file(node.file)) else {
            return Bearing { terms, worth: 0.0, lines: 1.0 };
        };
        let definition = &outline.definitions[at];
        let text = |lines: Span| read.bytes_of(lines).of(&read.text);
        let mut counts = vec![0.0f32; terms.len()];
        self.finder.find(text(definition.span), |term, _| counts[term] += 1.0);
        // A long function has any word somewhere.
        let half = 1.0 + definition.span.len() as f32 / WEIGHTS.usual_lines;
        terms
            .iter_mut()
            .zip(counts)
            .for_each(|(term, count)| *term = WEIGHTS.in_body * count / (count + half));
        let summary =
            Span::new(definition.doc.start, definition.doc.end.min(definition.doc.start + 4));
        for (place, strength) in [
            (&*definition.name, 1.0),
            (&*definition.qualified, WEIGHTS.in_owner),
            (self.source.path(node.file), WEIGHTS.in_path),
            (text(summary), WEIGHTS.in_doc),
        ] {
            self.finder.find(place, |term, _| terms[term] = terms[term].max(strength));
        }
        terms.iter_mut().zip(&self.shares).for_each(|(term, share)| *term *= share);
        let chance = self.chances.get(&node).copied().unwrap_or(0.0);
        let worth = terms.iter().sum::<f32>()
            + WEIGHTS.ranker * chance.sqrt()
            + WEIGHTS.named * self.share_asked(&definition.name);
        Bearing { worth, terms, lines: definition.span.len() as f32 }
    }

    /// The share of the words in `name` that the question has.
    fn share_asked(&mut self, name: &str) -> f32 {
        let (mut asked, mut all) = (0.0, 0.0f32);
        for_each_word(name, |_, word| {
            for_each_part(word, |part, kind| {
                all += f32::from(kind == Part::Subword);
                asked += f32::from(kind == Part::Subword && self.finder.number(part).is_some());
            });
        });
        asked / all.max(1.0)
    }
}
