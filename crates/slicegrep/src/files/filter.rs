//! The caller's own narrowing of the walk: globs and file types.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::types::{Types, TypesBuilder};

use crate::error::{Error, Result};
use crate::options::Options;
use crate::text::printable;

#[derive(Clone)]
pub(crate) struct Filter {
    /// As gitignore rules, in which a glob that selects reads as one that ignores.
    globs: Gitignore,
    /// Those that may start at the root of the file system.
    absolute: Gitignore,
    types: Types,
    /// As the caller gave it.
    pub description: String,
}

impl Filter {
    pub fn none() -> Filter {
        Filter {
            globs: Gitignore::empty(),
            absolute: Gitignore::empty(),
            types: Types::empty(),
            description: String::new(),
        }
    }

    pub fn new(options: &Options) -> Result<Filter> {
        let bad_glob = |error| {
            Error::InvalidOption(format!("{error}; write globs as in .gitignore, like '*.py'"))
        };
        let (mut globs, mut absolute) = (GitignoreBuilder::new("."), GitignoreBuilder::new("."));
        for glob in &options.globs {
            add(&mut globs, glob).map_err(bad_glob)?;
            if Path::new(glob.trim_start_matches('!')).is_absolute() {
                add(&mut absolute, glob).map_err(bad_glob)?;
            }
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
        let kinds = [
            ("glob", &options.globs),
            ("type", &options.types),
            ("excluded type", &options.types_not),
        ];
        let parts = kinds.iter().flat_map(|(kind, all)| {
            all.iter().map(move |value| format!("{kind} '{}'", printable(value)))
        });
        Ok(Filter {
            absolute: absolute.build().map_err(bad_glob)?,
            description: parts.collect::<Vec<_>>().join(", "),
            globs: globs.build().map_err(bad_glob)?,
            types: types.build().map_err(bad_type)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty() && self.types.is_empty()
    }

    /// `path` is below the searched folder. A glob may start there, at the path as typed, or at the
    /// root of the file system.
    pub fn admits(&self, [typed, real]: [&Path; 2], path: &Path, is_dir: bool) -> bool {
        if !self.globs.is_empty() {
            let [typed, real] = [typed, real].map(|folder| folder.join(path));
            let from_top =
                |path: &Path| self.absolute.matched(path.strip_prefix("/").unwrap_or(path), is_dir);
            let verdict = self
                .globs
                .matched(path, is_dir)
                .or(self.globs.matched(&typed, is_dir))
                .or(from_top(&real))
                .or(from_top(&typed));
            if verdict.is_whitelist()
                || (verdict.is_none() && !is_dir && self.globs.num_ignores() > 0)
            {
                return false;
            }
        }
        !self.types.matched(path, is_dir).is_ignore()
    }
}

/// `./a` is `a` at the top. Brackets stand for a class, and also for themselves: `app/[id]/*`.
fn add(globs: &mut GitignoreBuilder, glob: &str) -> std::result::Result<(), ignore::Error> {
    let (sign, glob) = glob.strip_prefix('!').map_or(("", glob), |rest| ("!", rest));
    let glob = glob.strip_prefix("./").map_or_else(|| glob.to_owned(), |rest| format!("/{rest}"));
    // A line of an ignore file that starts so is a comment.
    let glob = format!("{sign}{}{glob}", if glob.starts_with('#') { "\\" } else { "" });
    let as_class = globs.allow_unclosed_class(false).add_line(None, &glob).map(drop);
    if !glob.contains(']') || glob.contains('\\') {
        return as_class;
    }
    globs.add_line(None, &glob.replace('[', r"\[").replace(']', r"\]")).map(drop)
}
