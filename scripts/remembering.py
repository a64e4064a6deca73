"""Lets measurements that run the same claims many times compute each encoder score once."""

import contextlib
import sqlite3
import zlib

import numpy as np

from factwright_cluster.replaying import EFFECTS
from factwright_core import urls, vectors, wire
from factwright_providers import index
from factwright_providers.encoders import Encoders

_WORDS = urls.words
_ANSWERS = """SELECT json_extract(attributes, '$."factwright.effect"') AS kind, q.data, a.data FROM spans
              JOIN blobs q ON q.digest = request JOIN blobs a ON a.digest = response
              WHERE kind IN ('Embed', 'Rerank', 'Entail', 'SearchCorpus')"""


def recorded(run):
    with contextlib.closing(sqlite3.connect(run / "trace.sqlite")) as db:
        for kind, asked, answered in db.execute(_ANSWERS):
            request = wire.decode(zlib.decompress(asked), EFFECTS[kind])
            reply = wire.open_answer(request, wire.raw_answer(zlib.decompress(answered)))
            if kind == "SearchCorpus":
                yield (kind, (request.limit, request.until, True), request.query), list(reply.hits)
            else:
                about = request.statement if kind == "Entail" else request.query
                values = vectors.unpack(reply) if kind == "Embed" else reply
                yield from zip([(kind, about, one) for one in request.texts], values, strict=True)


def remember_scores(*runs):
    """Makes this process's encoders and index answer from memory, starting with what runs on one corpus recorded."""
    memory = {key: value for run in runs for key, value in recorded(run)}

    def recalled(kind, about, texts, compute):
        if new := [one for one in dict.fromkeys(texts) if (kind, about, one) not in memory]:
            memory.update(zip([(kind, about, one) for one in new], compute(new), strict=True))
        return tuple(memory[kind, about, one] for one in texts)

    embed, rerank, entail = Encoders.embed, Encoders.rerank, Encoders.entail
    Encoders.embed = lambda self, texts, query=False: np.array(
        recalled("Embed", query, texts, lambda new: embed(self, new, query))
    )
    Encoders.rerank = lambda self, query, texts: recalled("Rerank", query, texts, lambda new: rerank(self, query, new))
    Encoders.entail = lambda self, claim, texts, english: recalled(
        "Entail", claim, texts, lambda new: entail(self, claim, new, english)
    )
    search = index.CorpusIndex.search
    index.CorpusIndex.search = lambda self, query, vector, limit, until=None: recalled(
        "SearchCorpus",
        (limit, until, urls.words is _WORDS),
        [query],
        lambda _: [search(self, query, vector, limit, until)],
    )[0]
