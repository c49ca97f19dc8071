"""`focused_read`, and the checks of its arguments."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Literal

from . import _native
from ._result import Result

# No file has more lines or tokens, and the engine's integers hold it on every platform.
_LARGEST_COUNT = 2**32 - 1


def focused_read(
    path: str | os.PathLike[str],
    pattern: str = "",
    *,
    paths: Iterable[str | os.PathLike[str]] = (),
    page: int = 1,
    outline: bool = False,
    files_only: bool = False,
    before: int | None = None,
    after: int | None = None,
    budget: int | Literal["auto"] = 0,
    boundary: str = "auto",
    objective: str = "auto",
    recursive: bool = False,
    dedupe: bool = True,
    semantic: bool = True,
    explain: bool = False,
    case_sensitive: bool = False,
    fixed_strings: bool = False,
    whole_word: bool = False,
    globs: str | Iterable[str] = (),
    types: str | Iterable[str] = (),
    line_numbers: bool = False,
    no_ignore: bool = False,
    follow: bool = False,
    cache: bool = True,
    lines: bool = False,
    only_matching: bool = False,
    count: bool = False,
    all_files: bool = False,
    no_tests: bool = False,
    smart_case: bool = False,
    whole_line: bool = False,
    multiline: bool = False,
    invert_match: bool = False,
    max_count: int | None = None,
    types_not: str | Iterable[str] = (),
    uses: bool = False,
    calls: bool = False,
    impls: bool = False,
    depth: int = 1,
    diff: bool | str = False,
    patch: str | None = None,
    rev: str | None = None,
    log: bool = False,
    others: bool = False,
    rename: str | None = None,
    flow: bool = False,
    to: str | None = None,
    deps: bool = False,
    staged: bool = False,
    ignore_whitespace: bool = False,
) -> Result:
    """Search a file or folder, and return the slices of code that matter.

    Other threads run during the search, and Ctrl-C interrupts it.

    Args:
        path: The file or folder, or a location: `FILE:120-160`, `FILE:120`, `FILE#Class.method`.
        pattern: A name, a regex, a `word|list`, an error message or a question. A location takes
            none, and an outline needs none.
        paths: Further files, folders or locations.
        page: 2 for the next best slices, and so on; `Result.next_page` says if there are any.
        outline: Fill `Result.outline` with a file's definitions, or a folder's most used ones.
        files_only: Fill `Result.files` with the ranked files.
        before: Lines before each match, kept exactly. None is 40, which a budget may trim.
        after: Lines after each match, like `before`.
        budget: About how many tokens the whole text report may take. 0 is no cap, and "auto" is as
            little as the answer needs.
        boundary: "auto" (trimmed along the syntax), "fn" (whole function) or "none" (raw window).
        objective: What a budget must hold: "auto", "single", "def+caller" or "def+test".
        recursive: Given a file, search its folder.
        dedupe: Collapse near-duplicates. Exact copies collapse either way.
        semantic: Use an embedding model, if one is installed.
        explain: Say of each chunk why it ranks where it does.
        case_sensitive: Tell upper from lower case.
        fixed_strings: Take the pattern as text.
        whole_word: Match whole words only.
        globs: Search only files that match; a leading `!` excludes.
        types: Search only files of these types, by ripgrep's names, such as "py".
        line_numbers: Number each line of the text report.
        no_ignore: Also search ignored files, and dependency and cache folders.
        follow: Follow symbolic links.
        cache: Read and write the cache on disk.
        lines: Give every matching line, in order, in place of slices.
        only_matching: Give the matching part of each line.
        count: Fill `Result.counts` with the matching lines of each file.
        all_files: Fill `Result.files` with every file that a search would cover. It takes no pattern.
        no_tests: Leave out test files and inline tests.
        smart_case: Tell upper from lower case if the pattern has a capital.
        whole_line: Match whole lines only.
        multiline: A match may span lines.
        invert_match: Give the lines that do not match.
        max_count: At most this many matching lines in each file.
        types_not: Leave out files of these types.
        uses: Fill `Result.uses` with every line that refers to the symbol that `pattern` names.
        calls: Fill it with the definitions that the symbol refers to.
        impls: Fill it with the symbol's subtypes, implementations and overrides.
        depth: With `uses` or `calls`, how many steps to follow.
        diff: Review uncommitted work, or what `git diff` shows for these revisions. Fills
            `Result.changed`, `broken`, `lists`, `uses`, `tests` and `related`.
        patch: Review this unified diff.
        rev: Search or read the files of this commit.
        log: Fill `Result.commits` with those that shaped a location.
        others: With `uses`, fill `Result.others` with the lines where the name means something else.
        rename: Fill `Result.patch` with a patch that gives the symbol this name. No file is changed.
        flow: Fill `Result.flows` with the chains of calls that lead to the symbol, or that plain words are about.
        to: The symbol that a flow leads to, from the one that `pattern` names.
        deps: Also search the project's installed dependencies.
        staged: Review what is staged, and not the files on the disk.
        ignore_whitespace: In a review, lines that differ only in whitespace are no change.

    Raises:
        ValueError: An argument has a value or a type that cannot be used.
        FileNotFoundError: The path does not exist. Finding nothing is no error.
        OSError: The path cannot be read.
        RuntimeError: A bug in slicegrep ended the search.
    """
    keywords: dict[str, object] = {
        "page": _count("page", page),
        "outline": _switch("outline", outline),
        "files_only": _switch("files_only", files_only),
        "cache": _switch("cache", cache),
        "before": None if before is None else _count("before", before),
        "after": None if after is None else _count("after", after),
        "budget": budget if budget == "auto" else _count("budget", budget),
        "boundary": _text("boundary", boundary),
        "objective": _text("objective", objective),
        "recursive": _switch("recursive", recursive),
        "dedupe": _switch("dedupe", dedupe),
        "semantic": _switch("semantic", semantic),
        "explain": _switch("explain", explain),
        "case_sensitive": _switch("case_sensitive", case_sensitive),
        "fixed_strings": _switch("fixed_strings", fixed_strings),
        "whole_word": _switch("whole_word", whole_word),
        "globs": _texts("globs", globs),
        "types": _texts("types", types),
        "line_numbers": _switch("line_numbers", line_numbers),
        "no_ignore": _switch("no_ignore", no_ignore),
        "follow": _switch("follow", follow),
        "lines": _switch("lines", lines),
        "only_matching": _switch("only_matching", only_matching),
        "count": _switch("count", count),
        "all_files": _switch("all_files", all_files),
        "no_tests": _switch("no_tests", no_tests),
        "smart_case": _switch("smart_case", smart_case),
        "whole_line": _switch("whole_line", whole_line),
        "multiline": _switch("multiline", multiline),
        "invert_match": _switch("invert_match", invert_match),
        "max_count": None if max_count is None else _count("max_count", max_count),
        "types_not": _texts("types_not", types_not),
        "uses": _switch("uses", uses),
        "calls": _switch("calls", calls),
        "impls": _switch("impls", impls),
        "depth": _count("depth", depth),
        "diff": _text("diff", diff) if isinstance(diff, str) else _switch("diff", diff),
        "patch": None if patch is None else _text("patch", patch),
        "rev": None if rev is None else _text("rev", rev),
        "log": _switch("log", log),
        "others": _switch("others", others),
        "rename": None if rename is None else _text("rename", rename),
        "flow": _switch("flow", flow),
        "to": None if to is None else _text("to", to),
        "deps": _switch("deps", deps),
        "staged": _switch("staged", staged),
        "ignore_whitespace": _switch("ignore_whitespace", ignore_whitespace),
    }
    further = [_path(other) for other in _items(paths)]
    fields, text = _native.search(_path(path), _text("pattern", pattern), further, json.dumps(keywords))
    result = Result(json.loads(fields), text)
    for warning in result.warnings:
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    return result


def _path(value: object) -> str:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise ValueError(f"path must be a string or a path, not {value!r}")
    # The round trip raises a ValueError for a name that the file system cannot spell.
    return os.fsdecode(os.fsencode(value))


def _count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}")
    return min(int(value), _LARGEST_COUNT)


def _switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {value!r}")
    # A lone surrogate is refused here, with a ValueError that shows it.
    value.encode()
    return value


def _texts(name: str, value: object) -> list[str]:
    return [_text(f"each of {name}", item) for item in _items(value)]


def _items(value: object) -> Iterable[object]:
    return value if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]
