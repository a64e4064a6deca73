"""How much of a page's supporting evidence is in the search result that a language model is shown, on WiCE.

    python -m scripts.measure_cut DATA [CLAIMS]

A seeded sample of the claims that their page supports, fully or partly. The claim is the query.
WiCE gives several sets of supporting sentences for a claim, and each arm is scored on its best set.
"""

import asyncio
import functools
import json
import random
import re
import sys
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from factwright_actors.search import excerpts
from factwright_actors.search.fetching import Document
from factwright_actors.search.workspace import OpenPage
from factwright_core.domain.pages import Page
from factwright_core.messages import vectors
from factwright_core.messages.retrieval import Fetched
from factwright_core.settings import Settings
from factwright_providers.encoders.text import Encoders

SETTINGS = Settings()
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Direct:
    """A context that goes straight to the encoders."""

    def __init__(self):
        self._encoders, self._answer = Encoders(SETTINGS.encoders), functools.cache(self._compute)

    async def call(self, message):
        return self._answer(message)

    def _compute(self, message):
        return vectors.pack(self._encoders.embed(message.texts, message.query))


def page_of(sentences):
    """WiCE has lost the paragraphs, so sentences run on, and headings and menu items keep to their own lines."""
    title = next((x.removeprefix("TITLE: ") for x in sentences if x.startswith("TITLE: ")), "")
    text = "".join(x + (" " if re.search(r"""[.!?]["'”’)]*$""", x) else "\n") for x in sentences)
    return Page(url="https://page.example/", title=title, text=text)


def shown(ctx, claim, page):
    if len(page.text) <= SETTINGS.search.whole:
        return page.text
    opened = OpenPage(1, Document(page, "page", Fetched()))
    (ranked,) = asyncio.run(excerpts.best_lines(ctx, [(opened, [claim])], SETTINGS.ranking.scored))
    lines = excerpts.surroundings(opened.layout, ranked, excerpts.RESULT_ROOMS)
    return " ".join(opened.layout.lines[number] for number in sorted(lines))


def arms(ctx, tokenizer, claim, page):
    yield "Whole pages", page.text
    ends = [0, *(end for _, end in tokenizer.encode(page.text).offsets)]
    yield "A search result", (text := shown(ctx, claim, page))
    yield "Truncated to as many tokens", page.text[: ends[min(len(tokenizer.encode(text)), len(ends) - 1)]]


def survival(text, sentences, gold):
    """The largest share of a set of supporting sentences that is in the text, each of them whole."""
    words = " ".join(text.split())
    return max(np.mean([" ".join(sentences[n].split()) in words for n in one]) for one in gold if one)


def main(data, count=120):
    rows = [json.loads(line) for line in Path(data, "wice", "dev.jsonl").read_text().splitlines()]
    rows = [row for row in rows if row["label"] != "not_supported" and any(row["supporting_sentences"])]
    ctx, tokenizer, found = Direct(), Tokenizer.from_pretrained(TOKENIZER), {}
    for row in random.Random(0).sample(rows, min(int(count), len(rows))):
        sentences = [line.removeprefix("(meta data) ").strip() for line in row["evidence"]]
        for arm, text in arms(ctx, tokenizer, row["claim"], page_of(sentences)):
            kept = survival(text, sentences, row["supporting_sentences"])
            found.setdefault(arm, []).append((len(tokenizer.encode(text)), kept))
    whole = np.mean(found["Whole pages"], axis=0)[0]
    print(f"{len(found['Whole pages'])} of {len(rows)} claims")
    print("| Shown | Tokens a page | Share of tokens | Supporting sentences | Claims with any | Claims with all |")
    for arm, pairs in found.items():
        tokens, kept = np.array(pairs).T
        error = 1.96 * kept.std() / len(kept) ** 0.5
        print(
            f"| {arm} | {tokens.mean():,.0f} | {tokens.mean() / whole:.1%} | {kept.mean():.0%} ± {100 * error:.0f} "
            f"| {np.mean(kept > 0):.0%} | {np.mean(kept == 1):.0%} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
