//! What each place that has a name means.

use std::cell::LazyCell;

use super::References;
use crate::span::Span;
use crate::symbols::resolver::{Judgement, Targets};
use crate::symbols::{Certainty, File, Meaning, Symbol, Verdict, find_word};
use crate::syntax::LineKind;
use crate::syntax::facts::{ByteRange, DeclarationKind, Shorthand, UseKind};
use crate::text::{count_line_feeds, is_among};

#[derive(Clone)]
pub(crate) struct Occurrence {
    pub file: usize,
    /// In the file's text, as it is decoded.
    pub range: ByteRange,
    /// From 0.
    pub line: usize,
    pub verdict: Verdict,
    pub kind: UseKind,
    pub form: Form,
    /// The position, among the subject's symbols, of the one that it certainly means.
    pub target: Option<usize>,
}

/// How a place names a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Name,
    /// It is the symbol's own declaration, and no use.
    Declaration,
    /// By a name that is not the symbol's own, even if it is spelled the same.
    Alias,
    /// As one side of a name that stands for `name: name`.
    Shorthand(Shorthand),
    /// By this one of its language's other spellings.
    Spelling(usize),
}

/// What one reading of a place makes of it.
struct Reading {
    judgement: Judgement,
    kind: UseKind,
    form: Form,
}

impl Reading {
    fn possible(kind: UseKind) -> Reading {
        Reading { judgement: Verdict::Possible.into(), kind, form: Form::Name }
    }
}

impl Occurrence {
    /// Whether it is code that means the symbol or may.
    pub fn is_use(&self) -> bool {
        self.verdict.certainty() != Certainty::No
            && self.kind != UseKind::Text
            && self.form != Form::Declaration
    }
}

impl References<'_> {
    /// Whether the language of `file` can refer to one of `targets`. Without any, all code can.
    pub(super) fn can_refer(&self, file: usize, targets: &Targets) -> bool {
        let families = self.source.families(file);
        !families.is_empty()
            && (targets.families.is_empty()
                || targets.families.iter().any(|family| is_among(family, families)))
    }

    pub(super) fn in_file(&self, file: usize, name: &str, targets: &Targets) -> Vec<Occurrence> {
        let mut found = self.in_lines(file, Span::new(0, usize::MAX), name, targets);
        self.settle_imports(file, &mut found, targets);
        found
    }

    /// An import of several overloads means the target, if that is the only one that its file uses.
    fn settle_imports(&self, file: usize, found: &mut [Occurrence], targets: &Targets) {
        let is_import = |occurrence: &Occurrence| occurrence.kind == UseKind::Import;
        let mut code = found
            .iter()
            .filter(|occurrence| !is_import(occurrence) && occurrence.kind != UseKind::Text);
        let Some(target) = code.clone().next().and_then(|first| first.target) else { return };
        if !code.all(|occurrence| occurrence.verdict == Verdict::Certain) {
            return;
        }
        let Some(read) = self.source.file(file).filter(|read| read.rules.has_overloads) else {
            return;
        };
        for import in found
            .iter_mut()
            .filter(|occurrence| is_import(occurrence) && occurrence.verdict == Verdict::Possible)
        {
            let mut meant = read
                .facts
                .references_at(import.range)
                .filter_map(|reference| self.resolver.meaning(file, reference))
                .flatten();
            if meant.any(|symbol| self.resolver.position(targets, symbol).is_some()) {
                (import.verdict, import.target) = (Verdict::Certain, Some(target));
            }
        }
    }

    pub(super) fn in_lines(
        &self,
        file: usize,
        lines: Span,
        name: &str,
        targets: &Targets,
    ) -> Vec<Occurrence> {
        let Some(text) = self.source.text(file) else { return Vec::new() };
        let can_refer = self.can_refer(file, targets);
        let read = can_refer.then(|| self.source.file(file)).flatten();
        let ignores_case =
            read.is_some_and(|read| read.rules.ignores_case) && self.ignores_case(&targets.symbols);
        let outline = LazyCell::new(|| self.source.outline(file));
        let mut declared: Vec<Symbol> = read.map_or_else(Vec::new, |_| {
            self.resolver
                .symbols_by_length(file, name.len()..name.len() + 3)
                .filter(|&symbol| self.is_written_with(symbol, name))
                .collect()
        });
        declared.sort_by_key(|&symbol| self.resolver.declaration(symbol).at);
        let (mut line, mut counted) = (0, 0);
        let judge = |range: ByteRange| {
            line += count_line_feeds(&text[counted..range.start as usize]);
            counted = range.start as usize;
            let Reading { judgement, kind, form } = match read {
                _ if !lines.contains(line) => return None,
                Some(read) => self.read_place(file, read, range, &declared, targets)?,
                None if !can_refer || outline.lines.get(line) == Some(&LineKind::Comment) => {
                    Reading::possible(UseKind::Text)
                }
                None => Reading::possible(kind_by_spelling(text, range)),
            };
            Some(Occurrence {
                file,
                range,
                line,
                verdict: judgement.verdict,
                kind,
                form,
                target: judgement.target,
            })
        };
        find_word(text, name, ignores_case).into_iter().filter_map(judge).collect()
    }

    /// Whether its name is `name`, perhaps with marks.
    fn is_written_with(&self, symbol: Symbol, name: &str) -> bool {
        let own = self.resolver.name(symbol);
        (name.len()..name.len() + 3).contains(&own.len())
            && (own.eq_ignore_ascii_case(name) || own.contains(name))
    }

    /// `None` if the word at `range` is a part of another name, such as `$fire`.
    fn read_place(
        &self,
        file: usize,
        read: &File,
        range: ByteRange,
        declared: &[Symbol],
        targets: &Targets,
    ) -> Option<Reading> {
        let at = |symbol: &Symbol| self.resolver.declaration(*symbol).at;
        let declared = &declared[declared.partition_point(|symbol| at(symbol).end < range.end)..];
        let declared: Vec<Symbol> =
            declared.iter().take_while(|symbol| at(symbol).holds(range)).copied().collect();
        let references: Vec<_> = read.facts.references_at(range).collect();
        if declared.is_empty() && references.is_empty() {
            // A parse that has lost its way may take code for a string.
            let is_comment = |text: ByteRange| text.of(&read.text).starts_with(['/', '#']);
            let is_text = read
                .facts
                .text_around(range.start)
                .is_some_and(|text| is_comment(text) || !read.facts.is_unsure(range.start));
            return Some(Reading::possible(if is_text || read.facts.is_keyword(range) {
                UseKind::Text
            } else {
                kind_by_spelling(&read.text, range)
            }));
        }
        let references = references.iter().filter(|reference| reference.at == range);
        let shorthand = references.clone().find_map(|reference| reference.shorthand);
        let referring = references.clone().map(|reference| {
            let judgement = if targets.symbols.is_empty() {
                Verdict::Possible.into()
            } else {
                self.resolver.judge(file, reference, targets)
            };
            let form = if judgement.is_aliased {
                Form::Alias
            } else {
                reference.shorthand.map_or(Form::Name, Form::Shorthand)
            };
            Reading { judgement, kind: reference.kind, form }
        });
        // What an import declares is judged by what it refers to.
        let is_own = |symbol: &Symbol| {
            at(symbol) == range
                && !(self.resolver.declaration(*symbol).kind.is_link()
                    && references.clone().next().is_some())
        };
        let declaring = declared
            .into_iter()
            .filter(is_own)
            .map(|symbol| self.read_declaration(read, symbol, shorthand, targets));
        let mut readings: Vec<Reading> = referring.chain(declaring).collect();
        readings.sort_by_key(|reading| reading.judgement.verdict.certainty());
        // Where both sides of a shorthand mean the symbol, it is one name.
        let sides = readings
            .iter()
            .filter(|reading| {
                reading.judgement.verdict == Verdict::Certain
                    && matches!(reading.form, Form::Shorthand(_))
            })
            .count();
        readings
            .into_iter()
            .next()
            .map(|best| if sides > 1 { Reading { form: Form::Name, ..best } } else { best })
    }

    /// `shorthand` is the part of a reference at the same place.
    fn read_declaration(
        &self,
        read: &File,
        symbol: Symbol,
        shorthand: Option<Shorthand>,
        targets: &Targets,
    ) -> Reading {
        let (resolver, declaration) = (&self.resolver, self.resolver.declaration(symbol));
        let other_side = shorthand.map(|part| {
            Form::Shorthand(if part == Shorthand::Key { Shorthand::Value } else { Shorthand::Key })
        });
        let kind = if declaration.kind == DeclarationKind::Variable
            && resolver.owner_of(symbol).is_none()
        {
            UseKind::Write
        } else {
            UseKind::Override
        };
        if declaration.kind == DeclarationKind::Unclassified || targets.symbols.is_empty() {
            return Reading::possible(kind_by_spelling(&read.text, declaration.at));
        }
        if declaration.kind.is_link() {
            return Reading {
                judgement: resolver.judge_link(symbol, targets),
                kind: UseKind::Import,
                form: if declaration.is_alias { Form::Alias } else { Form::Name },
            };
        }
        if let Some(judgement) = resolver.judge_fixture(symbol, targets) {
            return Reading { judgement, kind: UseKind::Read, form: Form::Name };
        }
        let (own, overridden) =
            (resolver.position(targets, symbol), resolver.overridden(symbol, targets));
        let certain = |target| Judgement {
            verdict: Verdict::Certain,
            target: Some(target),
            is_aliased: false,
        };
        match (own, overridden) {
            (_, Some((target, Certainty::Yes))) => {
                Reading { judgement: certain(target), kind, form: other_side.unwrap_or(Form::Name) }
            }
            (Some(target), _) => Reading {
                judgement: certain(target),
                kind,
                form: other_side.unwrap_or(Form::Declaration),
            },
            (_, Some(_)) => Reading::possible(kind),
            _ if resolver.may_be_twin(symbol, targets) || resolver.is_stray(symbol) => {
                Reading::possible(kind_by_spelling(&read.text, declaration.at))
            }
            _ => Reading {
                judgement: Verdict::Other(Meaning::Declaration(symbol)).into(),
                kind,
                form: Form::Name,
            },
        }
    }
}

fn kind_by_spelling(text: &str, range: ByteRange) -> UseKind {
    if text[range.end as usize..].starts_with('(') { UseKind::Call } else { UseKind::Read }
}
