//! The ways by which running one definition leads to running another.

use super::{Form, Occurrence, References, Subject};
use crate::span::Span;
use crate::symbols::rules::Typing;
use crate::symbols::{Certainty, Symbol, Verdict};
use crate::syntax::facts::{DeclarationKind, Reference, UseKind};
use crate::syntax::{Definition, Kind};
use crate::text::is_compound;

/// A call that cannot be followed leads to the functions of its name, if they are no more than this.
const MOST_NAMESAKES: usize = 6;
/// A name that is in more files than this is not sought for such a call, or for what a field holds.
const MOST_HOLDERS: usize = 40;
/// What the implementations in other projects count as.
const OUTSIDE_NAMESAKES: usize = 8;

/// Code that runs: a function, the value of a variable, or a file's own statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Node {
    pub file: usize,
    /// Its position in the file's outline.
    pub definition: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub from: Node,
    pub to: Node,
    /// In the file of `from`, from 0.
    pub line: usize,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Call,
    /// It is handed on, or defined there for others to call.
    Value,
    /// The line calls `base`, for which any of `among` functions may run.
    Dispatch {
        base: Symbol,
        among: usize,
    },
    /// The line was not understood, and `among` functions have its name.
    Name {
        among: usize,
    },
}

impl References<'_> {
    pub fn node_at(&self, file: usize, line: usize) -> Node {
        let outline = self.source.outline(file);
        let is_node = |&at: &usize| self.of_definition(file, at).is_some();
        let of_kind = |kinds: &[Kind]| {
            outline
                .positions_around(line)
                .filter(|&at| kinds.contains(&outline.definitions[at].kind))
                .find(is_node)
        };
        let definition =
            of_kind(&[Kind::Function, Kind::Macro]).or_else(|| of_kind(&[Kind::Value, Kind::Type]));
        Node { file, definition }
    }

    /// Several for a function that its file defines once for each platform. None for what the
    /// outline lacks, such as a lambda: its code counts for what is around it.
    pub fn nodes_of(&self, symbol: Symbol) -> Vec<Node> {
        let (resolver, read) = (&self.resolver, self.resolver.file(symbol.file));
        let namesakes = read
            .facts
            .named(resolver.name(symbol), &read.text)
            .iter()
            .map(|&index| Symbol { index, ..symbol });
        let is_twin = |&other: &Symbol| {
            other != symbol
                && resolver.declaration(other).kind.is_callable()
                && resolver.is_same(other, symbol)
                && self.has_body(other)
        };
        let positions = [symbol]
            .into_iter()
            .chain(namesakes.filter(is_twin))
            .filter_map(|part| resolver.declaration(part).definition);
        positions.map(|at| Node { file: symbol.file, definition: Some(at as usize) }).collect()
    }

    pub fn symbol_of(&self, node: Node) -> Option<Symbol> {
        self.of_definition(node.file, node.definition?)
    }

    /// In the order of the text.
    pub fn hops_from(&self, from: Node) -> Vec<Hop> {
        let (outline, Some(read)) = (self.source.outline(from.file), self.source.file(from.file))
        else {
            return Vec::new();
        };
        let span = from
            .definition
            .map_or(Span::new(0, outline.lines.len()), |at| outline.definitions[at].span);
        let mut hops = Vec::new();
        for reference in read.facts.references_in(read.bytes_of(span)) {
            let line = read.line_of(reference.at.start);
            if matches!(reference.kind, UseKind::Call | UseKind::Read)
                && self.node_at(from.file, line) == from
            {
                for (symbol, via) in self.led_to(from.file, reference) {
                    hops.extend(self.nodes_of(symbol).into_iter().map(|to| Hop {
                        from,
                        to,
                        line,
                        via,
                    }));
                }
            }
        }
        let inside = (0..outline.definitions.len())
            .filter(|&at| span.contains(outline.definitions[at].line));
        let inner =
            inside.filter_map(|at| self.definition_inside(Node { definition: Some(at), ..from }));
        let unnamed: Vec<Hop> = inner
            .filter(|inner| inner.from == from && hops.iter().all(|hop| hop.to != inner.to))
            .collect();
        hops.extend(unnamed);
        hops
    }

    /// In the order of the files.
    pub fn hops_to(&self, to: Node) -> Vec<Hop> {
        let Some(symbol) = self.symbol_of(to) else { return Vec::new() };
        let hop = |occurrence: Occurrence| {
            let from = self.node_at(occurrence.file, occurrence.line);
            Some(Hop { from, to, line: occurrence.line, via: self.via(&occurrence, symbol)? })
        };
        let mut uses = self.uses(&self.subject(symbol));
        let is_exposed = self.is_exposed(symbol);
        uses.retain(|found| match found.kind {
            UseKind::Call => found.is_use() || (is_exposed && found.form != Form::Declaration),
            kind => found.is_use() && kind == UseKind::Read,
        });
        let mut hops: Vec<Hop> = uses.into_iter().filter_map(hop).collect();
        hops.extend(
            self.definition_inside(to)
                .filter(|outer| hops.iter().all(|hop| hop.from != outer.from)),
        );
        hops
    }

    /// About how many files `hops_to` reads.
    pub fn cost_of_hops_to(&self, to: Node) -> usize {
        let Some(symbol) = self.symbol_of(to) else { return 0 };
        let is_constructor = self.resolver.declaration(symbol).kind == DeclarationKind::Constructor;
        let named = self.resolver.owner_of(symbol).filter(|_| is_constructor).unwrap_or(symbol);
        self.source
            .having(self.resolver.name(named), false, Some(self.resolver.file(to.file).family))
            .len()
    }

    /// The functions that may run for a call of the member `base`, other than itself.
    pub fn overriders(&self, base: Symbol) -> Vec<Symbol> {
        if let Some(known) = self.overriders.borrow().get(&base) {
            return known.clone();
        }
        let resolver = &self.resolver;
        let mut found = if resolver.can_be_overridden(base) {
            self.namesakes(base.file, resolver.name(base))
        } else {
            Vec::new()
        };
        found.retain(|&other| {
            resolver.overrides(other, base) != Certainty::No && self.has_body(other)
        });
        self.overriders.borrow_mut().insert(base, found.clone());
        found
    }

    /// Whether `occurrence` means the subject, or calls an interface that nothing else implements.
    pub fn surely_reaches(&self, occurrence: &Occurrence, subject: &Subject) -> bool {
        let is_only_implementation = || {
            let reference =
                self.source.file(occurrence.file)?.facts.references_at(occurrence.range).next()?;
            let [base] = self.resolver.meaning(occurrence.file, reference)?[..] else {
                return None;
            };
            let [only] = self.overriders(Some(base).filter(|&base| !self.has_body(base))?)[..]
            else {
                return None;
            };
            Some(subject.symbols.iter().any(|&symbol| self.resolver.is_same(symbol, only)))
        };
        match occurrence.verdict {
            Verdict::Possible => {
                occurrence.kind == UseKind::Call && is_only_implementation() == Some(true)
            }
            ref verdict => *verdict == Verdict::Certain,
        }
    }

    pub fn has_body(&self, symbol: Symbol) -> bool {
        let declaration = self.resolver.declaration(symbol);
        let is_stub =
            |at: u32| self.source.outline(symbol.file).definitions[at as usize].declaration;
        !declaration.is_forward && !declaration.definition.is_some_and(is_stub)
    }

    /// The hop from the function or the value in which the function `inner` is written.
    fn definition_inside(&self, inner: Node) -> Option<Hop> {
        let outline = self.source.outline(inner.file);
        let definition = Some(&outline.definitions[inner.definition?])
            .filter(|own| own.kind == Kind::Function)?;
        let mut outwards =
            std::iter::successors(definition.parent, |&at| outline.definitions[at].parent);
        let runs = |outer: &Definition| matches!(outer.kind, Kind::Function | Kind::Value);
        let from = Node {
            definition: Some(outwards.find(|&at| runs(&outline.definitions[at]))?),
            ..inner
        };
        self.symbol_of(inner).and(self.symbol_of(from))?;
        Some(Hop { from, to: inner, line: definition.line, via: Via::Value })
    }

    fn led_to(&self, file: usize, reference: &Reference) -> Vec<(Symbol, Via)> {
        let resolver = &self.resolver;
        let Some(meant) = resolver.run_by(file, reference) else {
            let is_outside =
                reference.kind != UseKind::Call || resolver.has_outside_receiver(file, reference);
            return if is_outside { Vec::new() } else { self.guessed_callees(file, reference) };
        };
        let mut found = Vec::new();
        for &symbol in &meant {
            let (declaration, is_call) =
                (resolver.declaration(symbol), reference.kind == UseKind::Call);
            let is_variable = declaration.kind == DeclarationKind::Variable;
            let mut others = Vec::new();
            if (declaration.kind.is_callable() || (is_variable && is_call))
                && resolver.is_dispatched(file, reference)
            {
                others = self.overriders(symbol);
            }
            if is_variable && is_call && !resolver.is_local(symbol) {
                others.extend(self.assigned_to(symbol));
            }
            // A literal or a class may implement an interface without naming it.
            if is_call && others.is_empty() && self.is_of_interface(symbol) {
                found.extend(self.guessed_callees(file, reference));
            }
            let via = self.dispatch(symbol, others.len());
            found.extend(others.into_iter().map(|other| (other, via)));
            if (declaration.kind.is_callable() && self.has_body(symbol))
                || (is_variable && self.may_hold_functions(symbol))
            {
                let via = if meant.len() > 1 {
                    Via::Name { among: meant.len() }
                } else {
                    self.plain_via(reference.kind, symbol)
                };
                found.push((symbol, via));
            }
        }
        found
    }

    fn dispatch(&self, base: Symbol, others: usize) -> Via {
        let runs_itself = self.resolver.declaration(base).kind.is_callable() && self.has_body(base);
        Via::Dispatch { base, among: (others + usize::from(runs_itself)).max(1) }
    }

    fn plain_via(&self, kind: UseKind, symbol: Symbol) -> Via {
        if kind == UseKind::Call || self.resolver.declaration(symbol).is_getter {
            Via::Call
        } else {
            Via::Value
        }
    }

    /// Whether it is a table or the like: a variable of no object, whose value names something.
    fn may_hold_functions(&self, variable: Symbol) -> bool {
        let (resolver, declaration) = (&self.resolver, self.resolver.declaration(variable));
        let names = resolver.file(variable.file).facts.references_in(declaration.whole);
        let is_shared = !resolver.is_member(variable) || declaration.is_static;
        is_shared && names.iter().any(|name| matches!(name.kind, UseKind::Call | UseKind::Read))
    }

    /// The functions that are named on a line that sets `variable`.
    fn assigned_to(&self, variable: Symbol) -> Vec<Symbol> {
        let subject = self.subject(variable);
        if self.holders(&subject).len() > MOST_HOLDERS {
            return Vec::new();
        }
        let mut functions = Vec::new();
        for write in self
            .uses(&subject)
            .iter()
            .filter(|found| found.is_use() && found.kind == UseKind::Write)
        {
            let Some(read) = self.source.file(write.file) else { continue };
            let on_line = read.facts.references_in(read.bytes_of(Span::line(write.line)));
            let values = on_line
                .iter()
                .filter(|value| value.kind == UseKind::Read && value.at > write.range);
            functions.extend(
                values.filter_map(|value| self.resolver.meaning(write.file, value)).flatten(),
            );
        }
        functions.retain(|&symbol| self.resolver.declaration(symbol).kind.is_callable());
        functions.sort_unstable();
        functions.dedup();
        functions
    }

    fn is_of_interface(&self, member: Symbol) -> bool {
        self.resolver.owner_of(member).is_some_and(|owner| self.resolver.is_interface(owner))
            && matches!(self.resolver.rules(member.file).typing, Typing::ByShape | Typing::Dynamic)
    }

    fn guessed_callees(&self, file: usize, reference: &Reference) -> Vec<(Symbol, Via)> {
        let (resolver, read) = (&self.resolver, self.resolver.file(file));
        let name = reference.at.of(&read.text);
        if self.source.having(name, false, Some(read.family)).len() > MOST_HOLDERS {
            return Vec::new();
        }
        let mut all = self.namesakes(file, name);
        all.retain(|&symbol| {
            self.has_body(symbol)
                && (resolver.could_call(file, reference, symbol) || self.is_exposed(symbol))
        });
        all.iter()
            .filter(|_| all.len() <= MOST_NAMESAKES)
            .map(|&symbol| (symbol, Via::Name { among: all.len() }))
            .collect()
    }

    /// Whether a literal makes it a member: as a method, or by a shorthand such as `{ save }`.
    fn is_exposed(&self, function: Symbol) -> bool {
        let (read, name) = (self.resolver.file(function.file), self.resolver.name(function));
        let is_shorthand = |reference: &Reference| {
            reference.shorthand.is_some() && reference.at.of(&read.text) == name
        };
        self.resolver.is_in_literal(function)
            || (read.rules.typing == Typing::ByShape
                && read.facts.references.iter().any(is_shorthand))
    }

    /// The functions called `name` that `file` could refer to.
    fn namesakes(&self, file: usize, name: &str) -> Vec<Symbol> {
        let mut all = self.defined_in(&self.resolver.may_declare(file, name), name);
        all.retain(|&symbol| self.resolver.declaration(symbol).kind.is_callable());
        self.resolver.definitions(&all)
    }

    /// `None` if `occurrence` is too unlikely to run `symbol`.
    fn via(&self, occurrence: &Occurrence, symbol: Symbol) -> Option<Via> {
        let resolver = &self.resolver;
        if occurrence.verdict == Verdict::Certain {
            return Some(self.plain_via(occurrence.kind, symbol));
        }
        let (file, name) = (occurrence.file, resolver.name(symbol));
        let reference = self.source.file(file)?.facts.references_at(occurrence.range).next()?;
        let is_call = occurrence.kind == UseKind::Call;
        let among = || self.namesakes(symbol.file, name).len().max(1);
        match resolver.run_by(file, reference).as_deref() {
            // An outside interface may have it as a method, but then so may any number of outside types.
            Some([]) => (is_call && occurrence.is_use() && among() <= MOST_NAMESAKES)
                .then(|| Via::Name { among: among() + OUTSIDE_NAMESAKES }),
            Some(_) => self
                .led_to(file, reference)
                .into_iter()
                .find(|&(one, _)| resolver.is_same(one, symbol))
                .map(|(_, via)| via),
            None if !is_call && !is_compound(name) => None,
            None if !resolver.could_call(file, reference, symbol) && !self.is_exposed(symbol) => {
                None
            }
            None if resolver.has_outside_receiver(file, reference) => None,
            // Any number of things are called `run`.
            None => Some(among())
                .filter(|&among| among <= MOST_NAMESAKES || is_compound(name))
                .map(|among| Via::Name { among }),
        }
    }
}
