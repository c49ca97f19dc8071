//! Refuses to rename a polyfill: what only some builds declare, though all of them use its name.

use super::refusal;
use crate::engine::uses::{Context, describe};
use crate::error::Result;
use crate::symbols::{Form, Occurrence, Source, Subject, Verdict};

pub(super) fn check(context: Context, subject: &Subject, occurrences: &[Occurrence]) -> Result<()> {
    let [symbol] = subject.symbols[..] else { return Ok(()) };
    let (project, resolver) = (context.project, &context.references.resolver);
    let conditional = |file| conditional_lines(project.text(file).unwrap_or(""));
    // With a second declaration, as behind `#else`, the other builds have the project's own too.
    let has_twin = occurrences.iter().filter(|found| found.form == Form::Declaration).count() > 1;
    if !resolver.rules(symbol.file).has_build_conditions
        || has_twin
        || conditional(symbol.file).get(resolver.line(symbol)) != Some(&true)
    {
        return Ok(());
    }
    let in_every_build = occurrences.chunk_by(|a, b| a.file == b.file).find_map(|in_file| {
        let lines = conditional(in_file[0].file);
        in_file.iter().find(|found| {
            found.verdict == Verdict::Certain && lines.get(found.line) == Some(&false)
        })
    });
    in_every_build.map_or(Ok(()), |found| {
        Err(refusal(format!(
            "{} is declared under #if, but used without one at {}:{}; in other builds that may mean something outside the repository",
            describe(context, symbol),
            project.shown_path(found.file),
            found.line + 1
        )))
    })
}

/// For each line, whether it is inside an `#if`.
fn conditional_lines(text: &str) -> Vec<bool> {
    let mut depth = 0_usize;
    let is_inside = |(_, line): (usize, &str)| {
        match line.trim_start().strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("if") => depth += 1,
            Some(directive) if directive.starts_with("endif") => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > 0
    };
    crate::text::lines(text).map(is_inside).collect()
}
