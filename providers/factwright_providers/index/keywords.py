"""Words as sparse vectors: BM25's weights, to which Qdrant adds the inverse document frequencies."""

import collections
import zlib
from collections.abc import Iterable

from factwright_providers.index.qdrant import Sparse

_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 40


def of_text(words: Iterable[str]) -> Sparse:
    counts = collections.Counter(map(_term, words))
    damping = _K1 * (1 - _B + _B * counts.total() / _USUAL_LENGTH)
    return Sparse(list(counts), [count * (_K1 + 1) / (count + damping) for count in counts.values()])


def of_query(words: Iterable[str]) -> Sparse:
    terms = sorted(set(map(_term, words)))
    return Sparse(terms, [1] * len(terms))


def _term(word: str) -> int:
    return zlib.crc32(word.encode()) >> 1
