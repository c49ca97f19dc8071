"""Windows ranked by a static embedding model, alone or fused with BM25."""

from __future__ import annotations

import importlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from . import chunks, ranked
from .checkout import File
from .pack import pack
from .search import Answer, Request
from .words import subwords

# Reciprocal rank fusion: its usual constant, and how far down each ranking counts.
DAMPING = 60
DEPTH = 200

# From texts to a NumPy array with a row for each.
Encoder = Callable[[list[str]], Any]


def load(model: str) -> Encoder:
    if not model:
        raise SystemExit("the embedding baselines need SLICEGREP_MODEL")
    try:
        model2vec = importlib.import_module("model2vec")
    except ImportError:
        raise SystemExit("the embedding baselines need `pip install model2vec`") from None
    encode: Encoder = model2vec.StaticModel.from_pretrained(model, normalize=True).encode
    return encode


def alone(encode: Encoder, request: Request) -> Answer:
    return pack(_nearest(encode, request), request.budget)


def fused(encode: Encoder, request: Request) -> Answer:
    scores: dict[tuple[File, range], float] = defaultdict(float)
    for ranking in _nearest(encode, request), ranked.rank(chunks.windows, ranked.bm25, request):
        for rank, window in enumerate(islice(ranking, DEPTH), 1):
            scores[window] += 1 / (DAMPING + rank)
    return pack(sorted(scores, key=scores.__getitem__, reverse=True), request.budget)


def _nearest(encode: Encoder, request: Request) -> Iterator[tuple[File, range]]:
    [query] = encode([" ".join(subwords(request.query))])
    scored = []
    for file in request.checkout.files(request.scope):
        windows, vectors = file.analysed("embeddings", partial(_embed, encode, file))
        scored += [(cosine, file, lines) for cosine, lines in zip((vectors @ query).tolist(), windows, strict=True)]
    scored.sort(key=lambda window: -window[0])
    return ((file, lines) for cosine, file, lines in scored if cosine > 0)


def _embed(encode: Encoder, file: File) -> tuple[list[range], Any]:
    windows, by_line = chunks.windows(file.lines), [" ".join(subwords(line)) for line in file.lines]
    path = " ".join(subwords(file.path))
    return windows, encode([" ".join([path, *by_line[lines.start : lines.stop]]) for lines in windows])
