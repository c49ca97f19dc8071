"""The second round's query, made from the first query and what it returned, never from the answer."""

from __future__ import annotations

import re
from collections import Counter

from .systems.words import WORD, is_word_list, subwords, terms

ADDED_NAMES = 3


def refine(query: str, code: str) -> str:
    """Adds the compound names that stand most beside the query's words; with no code, splits the query's names."""
    if not code:
        return "|".join(dict.fromkeys(subwords(query))) or query
    wanted = set(terms(query))
    known = set(WORD.findall(query.lower()))
    votes: Counter[str] = Counter()
    for line in code.split("\n"):
        if shared := len(wanted.intersection(terms(line))):
            for name in dict.fromkeys(WORD.findall(line)):
                if name.lower() not in known and re.search(r"[a-z0-9][A-Z]|[^\W_]_+[^\W_]", name):
                    votes[name] += shared
    names = [name for name, _ in votes.most_common(ADDED_NAMES)]
    return ("|" if is_word_list(query) else " ").join([query, *names])
