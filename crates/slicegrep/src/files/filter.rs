//! The caller's own narrowing of the walk: globs and file types.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::types::{Types, TypesBuilder};

use crate::error::{Error, Result};
use crate::options::Options;

#[derive(Clone)]
pub(crate) struct Filter {
    /// As gitignore rules, in which a glob that selects reads as one that ignores.
    globs: Gitignore,
    types: Types,
}

impl Filter {
    pub fn new(options: &Options) -> Result<Filter> {
        let bad_glob = |error| {
            Error::InvalidOption(format!("{error}; write globs as in .gitignore, like '*.py'"))
        };
        let mut globs = GitignoreBuilder::new(".");
        globs.allow_unclosed_class(false);
        for glob in &options.globs {
            globs.add_line(None, glob).map_err(bad_glob)?;
        }
        let mut types = TypesBuilder::new();
        if !options.types.is_empty() || !options.types_not.is_empty() {
            types.add_defaults();
        }
        for name in &options.types {
            types.select(name);
        }
        for name in &options.types_not {
            types.negate(name);
        }
        let bad_type = |error| {
            Error::InvalidOption(format!(
                "{error}; use a ripgrep type such as py, rust or js, or a glob"
            ))
        };
        Ok(Filter {
            globs: globs.build().map_err(bad_glob)?,
            types: types.build().map_err(bad_type)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty() && self.types.is_empty()
    }

    /// `path` is below the searched folder. A glob may start there, or at the path as typed.
    pub fn admits(&self, typed_root: &Path, path: &Path, is_dir: bool) -> bool {
        if !self.globs.is_empty() {
            let verdict = self
                .globs
                .matched(path, is_dir)
                .or(self.globs.matched(typed_root.join(path), is_dir));
            if verdict.is_whitelist()
                || (verdict.is_none() && !is_dir && self.globs.num_ignores() > 0)
            {
                return false;
            }
        }
        !self.types.matched(path, is_dir).is_ignore()
    }
}
