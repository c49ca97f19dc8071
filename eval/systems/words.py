"""How the baselines read a query and a line of code."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain

WORD = re.compile(r"[^\W\d]\w*")

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ing|ied|ies|ed|es|(?<!s)s|e|y)$")
_STOP_WORDS = frozenset(
    """
    a about after also an and are as at be been before but by can could do does for from had has have how i if in
    into is it its of on or should so than that the their then there these they this to was we were what when where
    which while who why will with would you
    """.split()  # noqa: SIM905
)


def is_word_list(query: str) -> bool:
    """Whether it is one name, or several joined by `|`."""
    return bool(re.fullmatch(r"[\w.]+(\|[\w.]+)*", query))


def keywords(query: str) -> list[str]:
    """What one would type into a keyword search: a list's items, or a text's distinct content words."""
    if is_word_list(query):
        return query.split("|")
    words = (word for word in WORD.findall(query) if len(word) > 2 and word.lower() not in _STOP_WORDS)
    return list({word.lower(): word for word in words}.values())


def subwords(text: str) -> list[str]:
    """`parseHTTPHeader` and `parse_http_header` both give parse, http, header."""
    parts = (part.lower() for part in _PART.findall(text))
    return [part for part in parts if len(part) > 1 and part not in _STOP_WORDS]


# Most lines outlive many versions of their file.
@lru_cache(maxsize=1 << 20)
def terms(text: str) -> tuple[str, ...]:
    """The stemmed subwords, and each compound name whole so that an exact name counts for more."""
    return tuple(chain.from_iterable(map(_word_terms, WORD.findall(text))))


@lru_cache(maxsize=1 << 18)
def _word_terms(word: str) -> tuple[str, ...]:
    stems = tuple(_ENDING.sub("", part) for part in subwords(word))
    return (*stems, word.lower()) if len(_PART.findall(word)) > 1 else stems
