//! The changes of text that a rename makes.

use std::collections::BTreeMap;

use crate::engine::uses::Context;
use crate::files::FileId;
use crate::symbols::layout::file_name;
use crate::symbols::rules::Edit;
use crate::symbols::{Form, Occurrence, Source, Subject, Symbol, Verdict};
use crate::syntax::facts::{ByteRange, DeclarationKind, UseKind};

pub(super) struct Edits {
    /// In order and apart.
    pub by_file: BTreeMap<FileId, Vec<LineEdit>>,
    /// Imports that other overloads still need. Each line stays, and is repeated with its edit.
    pub repeated: BTreeMap<FileId, Vec<LineEdit>>,
    /// The new names of the files that are named after the symbol.
    pub moved: BTreeMap<FileId, String>,
}

pub(super) struct LineEdit {
    /// From 0.
    pub line: usize,
    pub edit: Edit,
}

impl Edits {
    pub fn new(
        context: Context,
        subject: &Subject,
        occurrences: &[Occurrence],
        new: &str,
    ) -> Edits {
        let resolver = &context.references.resolver;
        let spellings = resolver.rules(subject.symbols[0].file).spellings;
        let mut by_file: BTreeMap<FileId, Vec<LineEdit>> = BTreeMap::new();
        for &Occurrence { file, range, line, form, .. } in
            occurrences.iter().filter(|occurrence| occurrence.verdict == Verdict::Certain)
        {
            let read = resolver.file(file);
            let edit = match form {
                Form::Alias => None,
                Form::Name | Form::Declaration => Some(Edit { range, text: new.to_owned() }),
                Form::Shorthand(side) => Some((read.rules.spell_out)(&read.text, range, side, new)),
                Form::Spelling(position) => {
                    (spellings[position].derive)(new).map(|text| Edit { range, text })
                }
            };
            edit.into_iter()
                .for_each(|edit| by_file.entry(file).or_default().push(LineEdit { line, edit }));
        }
        let moved = subject
            .symbols
            .iter()
            .filter_map(|&symbol| Some((symbol.file, new_file_name(context, symbol, new)?)));
        let mut repeated: BTreeMap<FileId, Vec<LineEdit>> = BTreeMap::new();
        let shared = occurrences.iter().filter(|occurrence| {
            by_file.contains_key(&occurrence.file) && is_shared_import(context, subject, occurrence)
        });
        for &Occurrence { file, range, line, .. } in shared {
            let edit = Edit { range, text: new.to_owned() };
            repeated.entry(file).or_default().push(LineEdit { line, edit });
        }
        Edits { by_file, repeated, moved: moved.collect() }
    }

    pub fn covers(&self, file: FileId, range: ByteRange) -> bool {
        [&self.by_file, &self.repeated].into_iter().filter_map(|all| all.get(&file)).any(|edits| {
            let next = edits.get(edits.partition_point(|own| own.edit.range.end < range.end));
            next.is_some_and(|own| own.edit.range.holds(range))
        })
    }

    pub fn line_count(&self) -> usize {
        self.by_file
            .values()
            .chain(self.repeated.values())
            .map(|edits| edits.chunk_by(|a, b| a.line == b.line).count())
            .sum()
    }
}

/// Whether `occurrence` is a line that imports the subject together with other overloads.
fn is_shared_import(context: Context, subject: &Subject, occurrence: &Occurrence) -> bool {
    let (resolver, &Occurrence { file, range, .. }) = (&context.references.resolver, occurrence);
    if occurrence.kind != UseKind::Import || occurrence.verdict != Verdict::Possible {
        return false;
    }
    let read = resolver.file(file);
    let line =
        read.text.split('\n').nth(occurrence.line).unwrap_or("").trim_end_matches([';', ' ']);
    let is_alone =
        line.starts_with("import ") && !line.contains(';') && line.ends_with(&subject.name);
    let mut meant = read
        .facts
        .references_at(range)
        .filter_map(|reference| resolver.meaning(file, reference))
        .flatten();
    read.rules.has_overloads
        && is_alone
        && meant.any(|symbol| subject.symbols.iter().any(|&own| resolver.is_same(own, symbol)))
}

/// `text` with `edits` made, and where each of them then stands.
pub(super) fn apply(text: &str, edits: &[LineEdit]) -> (String, Vec<ByteRange>) {
    let (mut edited, mut places, mut copied) = (String::with_capacity(text.len()), Vec::new(), 0);
    for LineEdit { edit, .. } in edits {
        edited += &text[copied..edit.range.start as usize];
        places.push(ByteRange::new(edited.len(), edit.text.len()));
        edited += &edit.text;
        copied = edit.range.end as usize;
    }
    (edited + &text[copied..], places)
}

/// `path` with another `name` for its file.
pub(super) fn beside(path: &str, name: &str) -> String {
    format!("{}{name}", &path[..path.len() - file_name(path).len()])
}

fn new_file_name(
    Context { project, references }: Context,
    symbol: Symbol,
    new: &str,
) -> Option<String> {
    let (resolver, declaration) = (&references.resolver, references.resolver.declaration(symbol));
    let is_at_top = declaration.kind == DeclarationKind::Type
        && resolver.owner_of(symbol).is_none()
        && !resolver.is_local(symbol);
    let (stem, suffix) = file_name(project.path(symbol.file)).split_once('.')?;
    (resolver.rules(symbol.file).names_files && is_at_top && stem == resolver.name(symbol))
        .then(|| format!("{new}.{suffix}"))
}
