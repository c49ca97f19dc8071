"""Look-ups with a known answer, generated from a corpus's own definitions."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from .corpus import Corpus, git, is_main_source, is_test, read_lines
from .task import Span, Task, in_tier

HEAD_LINES = 25
MARGIN = 3

_DEFINITION = {
    "python": r"\s*(?:async )?(?P<kind>def|class) (?P<name>\w+)",
    "typescript": r"(?:export )?(?:async |abstract )?(?P<kind>function|class|interface|enum) (?P<name>\w+)",
    "rust": r"\s*(?:pub(?:\(\w+\))? )?(?:async )?(?P<kind>fn|struct|enum|trait) (?P<name>\w+)",
    "go": r"(?P<kind>func|type) (?:\(.*?\) )?(?P<name>\w+)",
    "java": r"\s*(?:public|protected|private) [\w<>\[\], ?.@]*?(?P<kind>) (?P<name>[a-z]\w+)\(.*\{$",
    "c": r"(?P<kind>)[a-z]\w*[\w *]*[ *](?P<name>\w+)\([^;]*\{$",
    "ruby": r"\s*(?P<kind>def|class|module) (?:self\.)?(?P<name>\w+)",
    "php": r"\s*(?:(?:public|protected|private|static|final|abstract) )*(?P<kind>function|class) (?P<name>\w+)",
}
_DEFINITION["javascript"] = _DEFINITION["typescript"]
_CONSTANT = re.compile(
    r"(?:#define +|\s*(?:[\w()<>\[\]]+ )*(?:const|final) (?:[\w<>\[\]]+ )?)?"
    r"([A-Z][A-Z0-9]+_[A-Z0-9_]+)(?:\s*(?::[^=]+)?=\s*[^=\s]| +\d)"
)
_RAISES = re.compile(r"\b(raise|throw new|panic!?|bail!|Errorf|errors\.New|Err|fprintf)\b")
_PLACEHOLDER = re.compile(r"[$#]?\{[^{}]*\}|%[-#.\d]*[sdvqrw]")
_COMMENT = re.compile(r"\s*(//|/\*|\*|# )")
_PLAIN = frozenset(
    """
    about after argument because before being class could default example false function given instance method
    object optional param parameter return returns should string their there these value values where which while
    would
    """.split()  # noqa: SIM905
)
_SAMPLE_VALUES = ("zebra", "42", "/srv/data.bin")


@dataclass(frozen=True)
class Definition:
    kind: str
    name: str
    path: str
    first: int
    last: int

    @property
    def head(self) -> Span:
        return Span(self.path, self.first, min(self.last, self.first + HEAD_LINES))


class Source:
    """A checked-out corpus: its source lines, and the names that it defines exactly once."""

    def __init__(self, corpus: Corpus, tree: Path) -> None:
        paths = git(tree, "ls-files", "-z").split("\0")
        self.files = {p: read_lines(tree / p) for p in paths if p.endswith(corpus.suffixes) and (tree / p).is_file()}
        self.text = "\n".join("\n".join(lines) for lines in self.files.values())
        pattern = re.compile(_DEFINITION[corpus.language])
        self.all = [
            Definition(m["kind"], m["name"], path, n, _block_end(lines, n))
            for path, lines in self.files.items()
            for n, line in enumerate(lines, 1)
            if (m := pattern.match(line))
        ]
        count = Counter(d.name.lower() for d in self.all)
        self.unique = [
            d for d in self.all if count[d.name.lower()] == 1 and len(d.name) >= 5 and is_main_source(d.path)
        ]

    def main_lines(self) -> Iterator[tuple[str, int, str]]:
        for path, lines in self.files.items():
            if is_main_source(path):
                yield from ((path, n, line) for n, line in enumerate(lines, 1))

    def calls(self, name: str, wanted: Callable[[str], bool]) -> tuple[Span, ...]:
        call = re.compile(rf"\b{name}\(")
        return tuple(
            _around(path, n)
            for path, lines in self.files.items()
            if wanted(path)
            for n, line in enumerate(lines, 1)
            if name in line and call.search(line) and not _COMMENT.match(line)
        )

    def doc(self, d: Definition) -> str:
        lines = self.files[d.path]
        if d.path.endswith(".py"):
            below = " ".join(lines[d.first : d.first + 3])
            return below.split('"""')[1] if below.lstrip().startswith('"""') else ""
        top = d.first - 1
        while top and _COMMENT.match(lines[top - 1]):
            top -= 1
        return " ".join(lines[top : d.first - 1][:4])


Case = tuple[str, tuple[tuple[Span, ...], ...]]


def _symbol(source: Source, d: Definition) -> Case | None:
    """The bare name, the name after its keyword, or the name typed as words."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_+", " ", d.name).strip().lower()
    line = source.files[d.path][d.first - 1]
    keyworded = f"{d.kind} {d.name}" if d.kind and f"{d.kind} {d.name}" in line else d.name
    return (d.name, keyworded, words)[int(_digest(d.name), 16) % 3], ((d.head,),)


def _typo(source: Source, d: Definition) -> Case | None:
    middle = len(d.name) // 2
    typed = d.name[:middle] + d.name[middle + 1] + d.name[middle] + d.name[middle + 2 :]
    return (typed, ((d.head,),)) if len(d.name) >= 9 and typed not in source.text else None


def _concept(source: Source, d: Definition) -> Case | None:
    words = [
        w
        for w in dict.fromkeys(re.findall(r"\b[a-z]{5,}\b", source.doc(d).lower()))
        if w not in _PLAIN and w not in d.name.lower()
    ]
    return ("|".join(words[:3]), ((d.head,),)) if len(words) >= 3 else None


def _caller(source: Source, d: Definition) -> Case | None:
    calls = source.calls(d.name, lambda p: p != d.path and is_main_source(p) and not p.endswith(".h"))
    return (d.name, ((d.head,), calls)) if calls else None


def _test(source: Source, d: Definition) -> Case | None:
    calls = source.calls(d.name, is_test)
    return (d.name, ((d.head,), calls)) if calls else None


def _messages(source: Source, filled: bool) -> Iterator[Case]:
    """An error as its reader sees it; the answer is the line and its function's signature."""
    for path, n, line in source.main_lines():
        quoted = re.search(r'"([^"]{20,})"|`([^`]{20,})`', line) if _RAISES.search(line) else None
        text = (quoted[1] or quoted[2]) if quoted and not _COMMENT.match(line) else ""
        owners = [d for d in source.all if d.path == path and d.first < n <= d.last] if text else []
        if not owners or source.text.count(text) > 1 or bool(_PLACEHOLDER.search(text)) != filled:
            continue
        if len(re.findall(r"[A-Za-z]{2,}", _PLACEHOLDER.sub("", text))) >= 3:
            yield _as_printed(text), ((_around(path, n),), (Span(path, owners[-1].first, owners[-1].first),))


def _as_printed(template: str) -> str:
    values = cycle(_SAMPLE_VALUES)
    return _PLACEHOLDER.sub(lambda _: next(values), template.replace("\\n", " ")).strip()


def _constants(source: Source) -> Iterator[Case]:
    found = [(m[1], path, n) for path, n, line in source.main_lines() if (m := _CONSTANT.match(line))]
    count = Counter(name for name, _, _ in found)
    return ((name, ((Span(path, n, n),),)) for name, path, n in found if count[name] == 1)


def tasks(corpus: Corpus, tree: Path, tier: str, limit: int) -> Iterator[Task]:
    source = Source(corpus, tree)
    definitions = sorted((d for d in source.unique if in_tier(_digest(d.name), tier)), key=lambda d: _digest(d.name))

    def each(make: Callable[[Source, Definition], Case | None]) -> Iterator[Case]:
        return filter(None, (make(source, d) for d in definitions))

    def sampled(cases: Iterator[Case]) -> Iterator[Case]:
        return iter(sorted((c for c in cases if in_tier(_digest(c[0]), tier)), key=lambda c: _digest(c[0])))

    families = {
        "symbol": each(_symbol),
        "concept": each(_concept),
        "caller": each(_caller),
        "test": each(_test),
        "error": sampled(_messages(source, filled=False)),
        "config": sampled(_constants(source)),
        "error-filled": sampled(_messages(source, filled=True)),
        "typo": each(_typo),
    }
    for family, cases in families.items():
        for _, (query, needs) in zip(range(limit), cases, strict=False):
            yield Task(family, corpus.commit, query, needs, 1.0)


def _digest(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()


def _around(path: str, line: int) -> Span:
    return Span(path, max(line - MARGIN, 1), line + MARGIN)


def _block_end(lines: list[str], first: int) -> int:
    """The last line indented under line `first`, a wrapped signature included."""

    def indent(line: str) -> int:
        return len(line) - len(line.lstrip())

    last = first
    for n, line in enumerate(lines[first:], first + 1):
        if not line.strip():
            continue
        if indent(line) <= indent(lines[first - 1]) and not re.match(r"\s*([){]|where\b)", line):
            break
        last = n
    return last
