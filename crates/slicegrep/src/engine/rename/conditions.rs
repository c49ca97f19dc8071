//! Refuses to rename a polyfill: what only some builds declare, though all of them use its name.

use super::refusal;
use crate::engine::uses::{Context, describe};
use crate::error::Result;
use crate::symbols::{Form, Occurrence, Source, Subject, Symbol, Verdict};

pub(super) fn check(context: Context, subject: &Subject, occurrences: &[Occurrence]) -> Result<()> {
    let resolver = &context.references.resolver;
    let [symbol] = subject.symbols[..] else { return Ok(()) };
    if !resolver.rules(symbol.file).has_build_conditions {
        return Ok(());
    }
    check_one(context, symbol, occurrences)?;
    // The members of a polyfill have their names from outside too, wherever they are used.
    match resolver.owner_of(symbol) {
        Some(owner)
            if !resolver.declaration(symbol).is_private && is_conditional(context, owner) =>
        {
            let typed = Subject { name: resolver.name(owner).to_owned(), symbols: vec![owner] };
            check_one(context, owner, &context.references.uses(&typed))
        }
        _ => Ok(()),
    }
}

fn is_conditional(context: Context, symbol: Symbol) -> bool {
    let lines = conditional_lines(context.project.text(symbol.file).unwrap_or(""));
    lines.get(context.references.resolver.line(symbol)) == Some(&true)
}

fn check_one(context: Context, symbol: Symbol, occurrences: &[Occurrence]) -> Result<()> {
    let project = context.project;
    // With a second declaration, as behind `#else`, the other builds have the project's own too.
    let has_twin = occurrences.iter().filter(|found| found.form == Form::Declaration).count() > 1;
    if has_twin || !is_conditional(context, symbol) {
        return Ok(());
    }
    let in_every_build = occurrences.chunk_by(|a, b| a.file == b.file).find_map(|in_file| {
        let lines = conditional_lines(project.text(in_file[0].file).unwrap_or(""));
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
