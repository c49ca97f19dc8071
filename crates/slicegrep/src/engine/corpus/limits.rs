//! How much of the matching files stage two reads. It grows with the budget, and with `depth`,
//! which is 1 until later pages have used that up.

use crate::options::Boundary;
use crate::pack::ReportOptions;

const MOST_BYTES: u64 = 256 << 20;
const MOST_MATCHES: usize = 200_000;

pub(crate) struct Limits {
    /// A look-up reads its best files up to each of these three.
    pub files: usize,
    pub bytes: u64,
    pub matches: usize,
    pub candidates_per_file: usize,
    /// The matches of a file that is too large to hold, and the bytes that are kept around them.
    pub large_file_matches: usize,
    pub large_file_bytes: usize,
    /// The bytes of one batch that get a grammar. Later files get the heuristic outline.
    pub parsed_bytes: u64,
    /// The same for a question, whose later files seldom have the answer.
    pub parsed_for_question: u64,
    /// Multiplies the files that a question ranks.
    pub question_scale: usize,
    pub depth: usize,
}

impl Limits {
    pub fn new(options: &ReportOptions, depth: usize) -> Limits {
        let question_scale = ((options.budget.stated() / 4000).clamp(1, 8) * depth).min(8);
        let common = Limits {
            files: usize::MAX,
            bytes: MOST_BYTES,
            matches: MOST_MATCHES,
            candidates_per_file: MOST_MATCHES,
            large_file_matches: 100_000,
            large_file_bytes: 128 << 20,
            parsed_bytes: 1500 << 10,
            parsed_for_question: (500 << 10) * question_scale.min(3) as u64,
            question_scale,
            depth,
        };
        match options.budget.cap() {
            Some(budget) => Limits {
                files: (budget / 120).clamp(12, 2000) * depth,
                bytes: MOST_BYTES.min((8 << 20) * depth as u64),
                matches: usize::MAX,
                candidates_per_file: (300 + budget / 10).saturating_mul(depth),
                large_file_matches: (100 + budget / 50).saturating_mul(depth),
                large_file_bytes: 4 << 20,
                ..common
            },
            None if options.boundary == Boundary::Function => {
                Limits { parsed_bytes: u64::MAX, parsed_for_question: u64::MAX, ..common }
            }
            None => common,
        }
    }
}
