//! The subtypes of a type, and the overrides of a member.

use foldhash::HashSet;

use super::{Form, Link, Occurrence, References};
use crate::symbols::{Certainty, Symbol, Verdict};
use crate::syntax::facts::UseKind;

impl References<'_> {
    /// A member's overrides, or a type's subtypes and theirs, each with its declaration if it has a name.
    pub fn implementations(&self, symbol: Symbol) -> Vec<Link> {
        if self.resolver.declaration(symbol).kind.is_type() {
            self.subtypes(symbol)
        } else {
            self.overrides(symbol)
        }
    }

    /// The declarations that `member` surely overrides or implements.
    pub fn overridden(&self, member: Symbol) -> Vec<Link> {
        let bases = self
            .family(&[member])
            .members
            .into_iter()
            .filter(|&base| self.resolver.overrides(member, base) == Certainty::Yes);
        bases.filter_map(|base| self.link_to(base, Certainty::Yes, UseKind::Override)).collect()
    }

    fn overrides(&self, member: Symbol) -> Vec<Link> {
        let link = |other: Symbol| {
            self.link_to(other, self.resolver.overrides(other, member), UseKind::Override)
        };
        self.defined(self.resolver.name(member)).into_iter().filter_map(link).collect()
    }

    fn link_to(&self, symbol: Symbol, certainty: Certainty, kind: UseKind) -> Option<Link> {
        let verdict = match certainty {
            Certainty::Yes => Verdict::Certain,
            Certainty::Maybe => Verdict::Possible,
            Certainty::No => return None,
        };
        let (range, line) = (self.resolver.declaration(symbol).at, self.resolver.line(symbol));
        let occurrence = Occurrence {
            file: symbol.file,
            range,
            line,
            verdict,
            kind,
            form: Form::Name,
            target: None,
        };
        Some(Link { occurrence, symbol: Some(symbol) })
    }

    fn subtypes(&self, root: Symbol) -> Vec<Link> {
        let mut links = self.implicit_subtypes(root);
        let mut seen: HashSet<Symbol> =
            links.iter().filter_map(|link| link.symbol).chain([root]).collect();
        let mut generation: Vec<(Symbol, Verdict)> = [root]
            .into_iter()
            .chain(links.iter().filter_map(|link| link.symbol))
            .map(|base| (base, Verdict::Certain))
            .collect();
        while !generation.is_empty() && !self.source.is_cancelled() {
            let names: Vec<&str> =
                generation.iter().map(|&(base, _)| self.resolver.name(base)).collect();
            self.source.scan_ahead(&names, self.resolver.file(root.file).family);
            for (base, standing) in std::mem::take(&mut generation) {
                for mut link in self.direct_subtypes(base) {
                    if standing == Verdict::Possible {
                        link.occurrence.verdict = Verdict::Possible;
                    }
                    generation.extend(
                        link.symbol
                            .filter(|&subtype| seen.insert(subtype))
                            .map(|subtype| (subtype, link.occurrence.verdict.clone())),
                    );
                    links.push(link);
                }
            }
        }
        links
    }

    /// The places that name `base` as a base.
    fn direct_subtypes(&self, base: Symbol) -> Vec<Link> {
        let (resolver, name) = (&self.resolver, self.resolver.name(base));
        let (targets, family) = (resolver.targets(&[base]), Some(resolver.file(base.file).family));
        let files = self.source.having(name, false, family);
        resolver.read_ahead(&files);
        let aliases = self.aliases(&files, name, &targets);
        let mut names: Vec<&str> =
            aliases.into_iter().map(|alias| resolver.name(alias)).chain([name]).collect();
        names.sort_unstable();
        names.dedup();
        let mut links = Vec::new();
        for (name, file) in names.into_iter().flat_map(|name| {
            self.source
                .having(name, false, family)
                .to_vec()
                .into_iter()
                .map(move |file| (name, file))
        }) {
            let Some(read) = self.source.file(file) else { continue };
            for reference in read.facts.references.iter().filter(|reference| {
                reference.kind == UseKind::Extends && reference.at.of(&read.text) == name
            }) {
                let (verdict, range) =
                    (resolver.judge(file, reference, &targets).verdict, reference.at);
                let occurrence = Occurrence {
                    file,
                    range,
                    line: read.line_of(range.start),
                    verdict,
                    kind: UseKind::Extends,
                    form: Form::Name,
                    target: None,
                };
                links.extend(
                    occurrence
                        .is_use()
                        .then(|| Link { symbol: resolver.subtype_at(file, reference), occurrence }),
                );
            }
        }
        links
    }

    /// The types that have the methods of the interface `symbol`, where that is all it takes.
    fn implicit_subtypes(&self, symbol: Symbol) -> Vec<Link> {
        let resolver = &self.resolver;
        let methods = resolver
            .implicit_method(symbol)
            .map(|name| resolver.member_of(symbol, name))
            .unwrap_or_default();
        let overrides = methods
            .into_iter()
            .flat_map(|method| self.overrides(method))
            .filter_map(|link| link.symbol);
        let owners = overrides
            .filter_map(|method| resolver.owner_of(method))
            .filter(|&owner| !resolver.is_interface(owner) && resolver.implements(owner, symbol));
        // A type may be declared once for each platform.
        let twins = owners.flat_map(|owner| resolver.twins(owner));
        twins.filter_map(|twin| self.link_to(twin, Certainty::Yes, UseKind::Extends)).collect()
    }
}
