//! Everything that the model may know about a unit. A name's first word is its group in an ablation.

use super::history_signals::Touch;
use super::units::Unit;

/// A unit with its signals.
#[derive(Default)]
pub(crate) struct MeasuredUnit {
    pub document: usize,
    pub unit: Unit,
    pub signals: Signals,
    /// The line that has the most of the question.
    pub(super) line: usize,
    pub(super) is_edited: bool,
    pub(super) touches: Vec<Touch>,
}

macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// "Relative" means as a share of the best candidate's. History signals are 0 without history.
        #[derive(Clone, Copy, Default)]
        pub(crate) struct Signals {
            $($(#[$doc])* pub(super) $name: f32,)*
        }

        impl Signals {
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            pub fn values(&self) -> [f32; Signals::NAMES.len()] {
                [$(self.$name,)*]
            }
        }
    };
}

signals! {
    query_terms,
    query_is_list,
    query_is_report,
    query_asks_tests,
    /// The share of its words that occur nowhere.
    query_missing,

    /// BM25 of the unit, relative, with a term's rarity taken among files.
    text_unit,
    /// The same with rarity taken among the candidate units.
    text_unit_local,
    /// The logarithm of the unit's rank by its own, its definition's and its file's BM25.
    text_rank,
    /// That blend itself, relative.
    text_blend,
    /// The unit's BM25 as a share of the best in its file.
    text_in_file,
    text_in_definition,
    /// The share of the query's weight that occurs in the unit.
    text_coverage,
    text_code_coverage,
    text_title_coverage,
    /// The share of the weight of what the query writes as code.
    text_name_coverage,
    /// The weightiest term present, as a share of the query's weightiest.
    text_rarest,
    text_hit_lines,
    /// The share of the weightiest words that stand in the unit as they were typed, even inside others.
    text_as_typed,
    /// BM25 of the definition's code without its comments, relative.
    text_body,
    text_previous,
    text_next,
    text_definition,
    text_definition_rank,
    text_definition_coverage,
    /// Coverage by the class or module around the definition.
    text_parent_coverage,
    /// Coverage by the opening lines of the definition's doc comment.
    text_summary_coverage,
    /// The share of the typed words that those lines hold.
    text_summary_words,
    /// The largest such share among all candidates.
    text_summary_best,

    /// The most coverage by one line.
    proximity_line,
    /// The share of the title's word pairs that stand together in the unit.
    proximity_pairs,
    proximity_definition_pairs,

    /// Coverage by the definition's name.
    name_coverage,
    /// The share of the name's subwords that the query has.
    name_share,
    /// The weight of the query's term for the whole name, if it has one.
    name_whole,
    /// The same, if the query writes it as code.
    name_as_code,
    /// The share of the weight of what the query writes as code that the name holds.
    name_code_coverage,
    name_parent_coverage,
    name_parent_whole,
    name_file_coverage,
    name_file_share,
    name_folder_coverage,
    /// How many of the query's first two words, where a scope such as `unix:` stands, are in the path.
    name_scope,
    /// How surely the query spells this very name, in its title and anywhere, shared among its definitions.
    name_in_title,
    name_spelt,
    name_parent_spelt,
    /// The sums of the first two over the file's definitions, relative.
    name_file_defines_title,
    name_file_defines_spelt,
    /// Coverage of the title by the file's name, and by its folders.
    name_file_title,
    name_folder_title,
    /// The weight of the query's term for the file's whole name.
    name_file_whole,

    file_text,
    /// BM25 of the names that the file defines, relative.
    file_definitions,
    /// BM25 of the title's terms alone, of those written as code, and of the title's in defined names.
    file_title,
    file_names,
    file_title_definitions,
    file_coverage,
    file_rank,
    /// The blend of the file's best unit.
    file_best_unit,
    /// The file's share of all units' sharpened blends.
    file_mass,
    file_size,
    file_is_source,
    file_is_test,
    file_is_code,

    place_lines,
    place_bytes,
    place_definition_lines,
    place_is_function,
    place_has_signature,
    /// Lines from the signature to the unit.
    place_offset,
    place_ends_definition,
    place_in_file,
    place_ends_file,
    place_is_private,
    /// The share of its lines that are the definition's doc comment.
    place_doc,
    place_is_test,
    place_comments,
    place_imports,
    place_branches,

    /// The best units name this unit's definition.
    graph_callee,
    /// This unit names the definitions of the best units.
    graph_caller,
    /// The best units of other files name what this file defines.
    graph_file_callee,
    /// The definitions that the query spells name this definition, or what this file defines.
    graph_inward,
    graph_file_inward,
    /// The BM25 of the file's test, or of the test's subject.
    graph_twin,

    /// How near the unit is in meaning, in standard deviations from the candidates' mean, so that
    /// no model's scale matters. Like the next, it is 0 without a model.
    dense_unit,
    /// 1 for the nearest unit, falling with the logarithm of the rank.
    dense_rank,

    /// Commits to the file, halving in worth every 4, 40 and 400 commits; the last two relative.
    history_file_days,
    history_file_weeks,
    history_file_months,
    /// As `history_unit_written`.
    history_file_recency,
    /// The best likeness between the query and the message of a commit to the file.
    history_file_likeness,
    history_file_like_commits,
    history_file_cochange,
    /// Like commits again, but only those of the last weeks count.
    history_file_like_lately,
    /// How much the query's words go with this file in commit messages, relative.
    history_file_words,
    history_unit_days,
    history_unit_weeks,
    history_unit_months,
    history_unit_recency,
    /// The recency of the last commit that wrote one of its lines, discounted by the commit's breadth.
    history_unit_written,
    history_unit_likeness,
    history_unit_like_commits,
    history_unit_cochange,
    history_unit_like_lately,
    /// For the lines around the unit.
    history_around_days,
    history_around_like_commits,
    history_definition_days,
    history_definition_like_commits,
    history_definition_weeks,
    history_definition_months,
    history_definition_likeness,

    /// What a stack frame, a mentioned path and a quoted error add to the logarithm of the odds.
    pointed_frame,
    pointed_path,
    pointed_error,
}
