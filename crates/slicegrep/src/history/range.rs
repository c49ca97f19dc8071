//! Reads revisions as `git diff` does.

use super::Repository;
use crate::error::{Error, Result};
use crate::text::printable;

pub(crate) struct Range {
    /// `None` for an empty tree.
    pub old: Option<String>,
    /// `None` for the working tree.
    pub new: Option<String>,
}

impl Repository {
    /// What `git diff REVISIONS` compares.
    pub fn range(&self, revisions: &str) -> Result<Range> {
        let revisions = revisions.trim();
        if let Some([left, right]) = split(revisions, "...") {
            return self.since_fork(left, right);
        }
        if let Some([old, new]) = split(revisions, "..") {
            return self.between(old, new);
        }
        if let Some([first, second]) = split(revisions, " ") {
            return match [first, second].map(|name| name.trim().strip_prefix('^')) {
                [_, Some(old)] => self.between(old, first),
                [old, None] => self.between(old.unwrap_or(first), second.trim()),
            };
        }
        if let Some(only) = revisions.strip_suffix("^!") {
            let new = self.commit(only)?;
            let parent = self.commit(&format!("{new}^"));
            let old = if self.is_cut_off(&new) { Some(parent?) } else { parent.ok() };
            return Ok(Range { old, new: Some(new) });
        }
        match split(revisions, "^-") {
            Some([new, parent]) => self.between(&format!("{new}^{parent}"), new),
            None => Ok(Range { old: self.base(revisions)?, new: None }),
        }
    }

    fn between(&self, old: &str, new: &str) -> Result<Range> {
        Ok(Range { old: self.base(or_head(old))?, new: Some(self.commit(or_head(new))?) })
    }

    fn since_fork(&self, left: &str, right: &str) -> Result<Range> {
        let [old, new] = [self.commit(or_head(left))?, self.commit(or_head(right))?];
        let base = self.git.output(&["merge-base", &old, &new]).map_err(|_| {
            let (sides, advice) = (format!("{left}...{right}"), self.git.advice_on_clone());
            Error::InvalidOption(format!(
                "the sides of '{}' have no commit in common{advice}",
                printable(&sides)
            ))
        })?;
        Ok(Range { old: Some(String::from_utf8_lossy(&base).trim().to_owned()), new: Some(new) })
    }

    /// `None` for the empty tree, with which a whole project is compared.
    fn base(&self, name: &str) -> Result<Option<String>> {
        let is_empty =
            || self.blob(&format!("{name}^{{tree}}")).is_some_and(|tree| tree.is_empty());
        self.commit(name).map(Some).or_else(|error| is_empty().then_some(None).ok_or(error))
    }
}

fn or_head(name: &str) -> &str {
    if name.is_empty() { "HEAD" } else { name }
}

/// At the first `separator` that is not in a text, as in `HEAD@{2 days ago}` and `:/fix the kiln`.
fn split<'a>(revisions: &'a str, separator: &str) -> Option<[&'a str; 2]> {
    let is_outside = |at: &usize| {
        revisions[..*at].rfind('{') <= revisions[..*at].rfind('}')
            && !(separator == " " && revisions.starts_with(":/"))
    };
    let at = revisions.match_indices(separator).map(|(at, _)| at).find(is_outside)?;
    Some([&revisions[..at], &revisions[at + separator.len()..]])
}
