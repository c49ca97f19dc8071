//! English words that carry no content.

/// `word` is in lower case.
#[rustfmt::skip]
pub(crate) fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "about" | "actually" | "after" | "again" | "all" | "already" | "also" | "am" | "an"
        | "and" | "any" | "are" | "aren" | "as" | "at" | "be" | "because" | "been" | "before"
        | "being" | "between" | "both" | "but" | "by" | "can" | "cannot" | "could" | "did" | "didn"
        | "do" | "does" | "doesn" | "doing" | "don" | "during" | "each" | "etc" | "even" | "for"
        | "from" | "had" | "has" | "have" | "having" | "he" | "here" | "how" | "however" | "i"
        | "if" | "in" | "instead" | "into" | "is" | "isn" | "it" | "its" | "just" | "ll" | "may"
        | "me" | "might" | "more" | "most" | "much" | "must" | "my" | "no" | "nor" | "not" | "now"
        | "of" | "on" | "only" | "onto" | "or" | "other" | "our" | "please" | "rather" | "really"
        | "same" | "shall" | "she" | "should" | "shouldn" | "since" | "so" | "some" | "still"
        | "such" | "than" | "thanks" | "that" | "the" | "their" | "them" | "then" | "there"
        | "these" | "they" | "this" | "those" | "though" | "through" | "thus" | "to" | "too" | "us"
        | "ve" | "very" | "via" | "was" | "wasn" | "we" | "were" | "what" | "when" | "where"
        | "whether" | "which" | "while" | "who" | "whose" | "why" | "will" | "with" | "within"
        | "without" | "won" | "would" | "you" | "your"
    )
}
