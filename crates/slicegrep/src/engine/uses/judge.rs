//! What a look-up asks of the resolver, which reads only the files that it is asked about.

use super::project::Project;
use super::relations::{Lines, Relations};
use super::target;
use crate::engine::corpus::Corpus;
use crate::files::FileId;
use crate::symbols::{Resolver, Symbol, UseKind, Verdict};

pub(in crate::engine) struct Judge<'a>(Relations<'a>);

pub(in crate::engine) fn with_judge<T>(corpus: &Corpus, ask: impl FnOnce(&Judge) -> T) -> T {
    let project = Project::new(corpus);
    ask(&Judge(Relations { project: &project, resolver: &Resolver::new(&project) }))
}

impl Judge<'_> {
    /// The file and line of each `member` that a type named `owner`, in one of `files`, has or inherits.
    pub fn members(&self, files: &[FileId], owner: &str, member: &str) -> Vec<(FileId, usize)> {
        let resolver = self.0.resolver;
        let found = target::defined(resolver, files, owner)
            .into_iter()
            .flat_map(|it| resolver.member_of(it, member));
        found.map(|it| (it.file, resolver.declaration(it).line as usize)).collect()
    }

    /// How surely each line of `file` with `name` uses what `place` defines. `None` if that cannot be resolved.
    pub fn lines(
        &self,
        file: FileId,
        name: &str,
        place: (FileId, usize),
    ) -> Option<impl Fn(usize) -> Verdict + use<>> {
        let resolver = self.0.resolver;
        let is_there = |it: &Symbol| resolver.declaration(*it).line as usize == place.1;
        let symbol = resolver.named(place.0, name).into_iter().find(is_there)?;
        let mut lines = Lines::new();
        self.0.uses_in(file, name, Some(symbol), true, &mut lines);
        Some(move |line| match lines.get(&(file, line)) {
            Some(&(verdict, kind)) if ![UseKind::Override, UseKind::Text].contains(&kind) => {
                verdict
            }
            _ => Verdict::Other,
        })
    }
}
