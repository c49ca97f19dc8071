//! A pass over the whole tree for what the roles did not account for, and the last steps of a reading.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::{Reader, Role};
use crate::syntax::facts::{
    ByteRange, Declaration, DeclarationId, DeclarationKind, Facts, ScopeId, TOP, compare_names,
};
use crate::syntax::{Outline, defined_name};

/// How far a line is read to see whether it looks like a definition.
const LONGEST_LINE: usize = 400;

#[derive(Default)]
pub(super) struct Survey {
    names: Vec<ByteRange>,
    errors: Vec<ByteRange>,
    /// What was read word by word.
    pub loose: Vec<ByteRange>,
    pub fragment_depth: usize,
}

impl Reader<'_> {
    /// Notes the names, the keywords, the texts and the errors in `root`.
    pub(super) fn survey(&mut self, root: Node) {
        let mut cursor = root.walk();
        loop {
            let node = cursor.node();
            if node.is_error() || node.is_missing() {
                self.survey.errors.push(self.range(node));
            }
            match self.grammar.role(node) {
                Some(Role::Name | Role::TypeName | Role::Part) => {
                    self.survey.names.push(self.range(node))
                }
                Some(Role::Text) => self.facts.texts.push(self.range(node)),
                Some(Role::Keyword) => self.facts.keywords.push(self.range(node)),
                Some(Role::Skip) => {}
                _ if cursor.goto_first_child() => continue,
                _ => {}
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    pub(super) fn finish(mut self, outline: &Outline) -> Facts {
        let errors = merged(std::mem::take(&mut self.survey.errors));
        self.mark_unsure(&errors);
        self.facts.unsure = merged(std::mem::take(&mut self.facts.unsure));
        self.declare_unclassified();
        let mut assigned: Vec<_> = std::mem::take(&mut self.assigned).into_iter().collect();
        assigned.sort_unstable();
        for (variable, mut values) in assigned {
            values.insert(0, self.edit(variable).value);
            if !self.edit(variable).is_typed {
                self.edit(variable).value = self.either(&values);
            }
        }
        for (owner, parameters) in std::mem::take(&mut self.type_parameters) {
            self.edit(owner).type_parameters = self.list(&parameters);
        }
        let (mut facts, text) = (self.facts, self.text);
        link(&mut facts, outline);
        facts.references.sort_by_key(|reference| reference.at.start);
        facts.keywords.sort_unstable();
        facts.texts.sort_unstable();
        facts.texts.dedup_by(|inner, outer| outer.holds(*inner));
        let name = |id: DeclarationId| facts.name(facts.declaration(id).name, text);
        let mut by_name: Vec<DeclarationId> = (0..facts.declarations.len() as DeclarationId)
            .filter(|&id| !name(id).is_empty())
            .collect();
        by_name.sort_by(|&a, &b| {
            compare_names(name(a), name(b))
                .then(facts.declaration(a).scope.cmp(&facts.declaration(b).scope))
        });
        Facts { by_name, ..facts }
    }

    /// An error spoils the function that holds it. Outside one it may have bent all that follows,
    /// unless a type around it ends where its indentation says.
    fn mark_unsure(&mut self, errors: &[ByteRange]) {
        if errors.is_empty() {
            return;
        }
        let ranges = |wanted: &dyn Fn(&Declaration) -> bool| {
            let all = self.facts.declarations.iter().filter(|&declaration| wanted(declaration));
            merged(all.map(|declaration| declaration.whole).collect())
        };
        let functions = ranges(&|declaration| declaration.kind.is_callable());
        let types = ranges(&|declaration| declaration.kind.is_type());
        let types: Vec<ByteRange> =
            types.into_iter().filter(|&whole| is_closed_in_line(self.text, whole)).collect();
        for &error in errors {
            let holder = |all: &[ByteRange]| {
                let next = all.get(all.partition_point(|whole| whole.end < error.end));
                next.copied().filter(|whole| whole.holds(error))
            };
            let start = line_start(self.text, error.start).saturating_sub(1);
            let end = holder(&types).map_or(self.text.len(), |whole| whole.end as usize);
            self.facts
                .unsure
                .push(holder(&functions).unwrap_or(ByteRange::new(start, end - start)));
        }
    }

    /// A name that was neither declared nor referred to may hide another of its spelling.
    fn declare_unclassified(&mut self) {
        let declared = self.facts.declarations.iter().map(|declaration| declaration.at.end);
        let known: HashSet<u32> = self
            .facts
            .references
            .iter()
            .map(|reference| reference.at.end)
            .chain(declared)
            .collect();
        let mut names = std::mem::take(&mut self.survey.names);
        names.retain(|name| {
            !known.contains(&name.end)
                && name.start < name.end
                && self.grammar.reserved_role(name.of(self.text)).is_none()
        });
        let loose = merged(std::mem::take(&mut self.survey.loose));
        let is_loose =
            |name: &ByteRange| crate::syntax::facts::around(&loose, name.start).is_some();
        // Most names in an error are uses, and each that counts as a declaration costs certainty.
        names.retain(|name| {
            !is_loose(name) && (!self.facts.is_unsure(name.start) || self.looks_defined(*name))
        });
        names.sort_unstable();
        names.dedup();
        let mut scopes = self.scopes_at(&names).into_iter();
        for name in names {
            self.scope = scopes.next().unwrap_or(TOP);
            self.declare_at(name, name.into(), name, DeclarationKind::Unclassified);
        }
    }

    /// The innermost scope of each of `names`, which are in order.
    fn scopes_at(&self, names: &[ByteRange]) -> Vec<ScopeId> {
        let mut scopes = vec![TOP; names.len()];
        let from = |offset| names.partition_point(|name| name.start < offset);
        for (id, scope) in (0..).zip(&self.facts.scopes).filter(|_| !names.is_empty()) {
            scopes[from(scope.range.start)..from(scope.range.end.max(scope.range.start))].fill(id);
        }
        scopes
    }

    fn looks_defined(&self, name: ByteRange) -> bool {
        let (text, at) = (self.text, name.start as usize);
        let near = text.ceil_char_boundary(at.saturating_sub(LONGEST_LINE));
        let Some(before) = text.get(near..at) else { return false };
        let start = before.rfind('\n').map_or(near, |feed| near + feed + 1);
        let line =
            text[start..text.floor_char_boundary(at + LONGEST_LINE)].lines().next().unwrap_or("");
        defined_name(line).is_some_and(|defined| start + defined.start == at)
    }
}

/// Gives each declaration its position in `outline`. Both have the offset of the name.
fn link(facts: &mut Facts, outline: &Outline) {
    let symbols = (0..).zip(&outline.definitions).filter(|(_, definition)| definition.is_symbol());
    let by_end: HashMap<u32, u32> =
        symbols.map(|(id, definition)| (definition.name_end, id)).collect();
    for declaration in facts
        .declarations
        .iter_mut()
        .filter(|declaration| declaration.at.start < declaration.at.end)
    {
        declaration.definition = by_end.get(&declaration.at.end).copied();
    }
}

/// In order and apart.
fn merged(mut ranges: Vec<ByteRange>) -> Vec<ByteRange> {
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

fn line_start(text: &str, offset: u32) -> usize {
    text[..text.floor_char_boundary(offset as usize)].rfind('\n').map_or(0, |feed| feed + 1)
}

/// Whether the last line of `whole` is a later one than its first, with a closing brace at the same indentation.
fn is_closed_in_line(text: &str, whole: ByteRange) -> bool {
    let lines = whole.of(text);
    let Some((_, last)) = lines.rsplit_once('\n') else { return false };
    let first = &text[line_start(text, whole.start)..];
    let indentation = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    last.strip_prefix(indentation).is_some_and(|rest| rest.starts_with('}'))
}
