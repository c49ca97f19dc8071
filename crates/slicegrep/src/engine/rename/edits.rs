//! The changes of text that a rename makes.

use std::collections::BTreeMap;

use crate::engine::uses::Context;
use crate::files::FileId;
use crate::symbols::layout::file_name;
use crate::symbols::rules::Edit;
use crate::symbols::{Form, Occurrence, Source, Subject, Symbol, Verdict};
use crate::syntax::facts::{ByteRange, DeclarationKind};

pub(super) struct Edits {
    /// In order and apart.
    pub by_file: BTreeMap<FileId, Vec<LineEdit>>,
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
        Edits { by_file, moved: moved.collect() }
    }

    pub fn covers(&self, file: FileId, range: ByteRange) -> bool {
        let edits = self.by_file.get(&file).map_or(&[][..], Vec::as_slice);
        let next = edits.get(edits.partition_point(|own| own.edit.range.end < range.end));
        next.is_some_and(|own| own.edit.range.holds(range))
    }

    pub fn line_count(&self) -> usize {
        self.by_file.values().map(|edits| edits.chunk_by(|a, b| a.line == b.line).count()).sum()
    }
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
