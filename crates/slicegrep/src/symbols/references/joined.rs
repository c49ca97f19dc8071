//! The macros that may join words into a symbol's name, which then stands nowhere in their text.

use super::{Form, Occurrence, References, Subject};
use crate::symbols::{Verdict, is_name_part};
use crate::syntax::facts::{ByteRange, UseKind};

impl References<'_> {
    /// Reads every file of the subject's language, as the index cannot find an operator.
    pub fn joined_names(&self, subject: &Subject) -> Vec<Occurrence> {
        let Some(home) = subject.symbols.first().map(|symbol| self.resolver.file(symbol.file))
        else {
            return Vec::new();
        };
        let Some(operator) = home.rules.joins_names else { return Vec::new() };
        // What a macro is given must be written somewhere.
        let is_written =
            |word: &str| !self.source.having(word, false, Some(home.family)).is_empty();
        let mut found = Vec::new();
        for &file in self.source.having(operator, false, Some(home.family)).iter() {
            for (line, (start, text)) in
                crate::text::lines(self.source.text(file).unwrap_or("")).enumerate()
            {
                if chains(text, operator)
                    .iter()
                    .any(|chain| argument(chain, &subject.name).is_some_and(is_written))
                {
                    let range = ByteRange::new(start, text.len());
                    found.push(Occurrence {
                        file,
                        range,
                        line,
                        verdict: Verdict::Possible,
                        kind: UseKind::Read,
                        form: Form::Name,
                        target: None,
                    });
                }
            }
        }
        found
    }
}

/// The runs of words that `operator` joins on `line`.
fn chains<'a>(line: &'a str, operator: &str) -> Vec<Vec<&'a str>> {
    let (mut chains, mut chain) = (Vec::new(), Vec::new());
    for piece in line.split(operator).map(str::trim) {
        let mut words = piece.split(|letter| !is_name_part(letter));
        chain.extend(words.next());
        if let Some(last) = words.next_back() {
            chains.push(std::mem::replace(&mut chain, vec![last]));
        }
    }
    chains.push(chain);
    chains.retain(|chain| chain.len() > 1);
    chains
}

/// What one word of `chain` would have to stand for, for the whole to be `name`.
fn argument<'a>(chain: &[&str], name: &'a str) -> Option<&'a str> {
    let standing_for = |at: usize| {
        name.strip_prefix(&chain[..at].concat())?.strip_suffix(&chain[at + 1..].concat())
    };
    (0..chain.len()).filter_map(standing_for).find(|word| !word.is_empty() && *word != name)
}
