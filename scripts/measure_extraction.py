"""Measures `factwright extract` on public data.

    python -m scripts.measure_extraction DATA worth|transcripts|articles|posts [FLAGS]

FLAGS go to the command, such as a model.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import roc_auc_score

from factwright_core import text
from scripts.fit_weights import lines

LONGEST, FIRST, TOP, STEM, POSTS = 40, 3, 10, 5, 30


def extracted(inputs: list[dict], flags: list[str]) -> list[list[dict]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "inputs.jsonl")
        file.write_text("".join(json.dumps({"id": n, **one}) + "\n" for n, one in enumerate(inputs)))
        began = time.monotonic()
        command = [sys.executable, "-m", "factwright", "extract", str(file), "--json", *flags]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    print(f"{len(inputs):,} inputs in {time.monotonic() - began:.0f} s")
    return [one["claims"] for one in json.loads(printed)]


def worth(data: Path, flags: list[str]) -> None:
    """A sentence's worth is that of its best claim, and 0 if it has none."""
    rows = lines(data / "checkworthy" / "claimbuster.jsonl")
    found = extracted([{"text": row["text"]} for row in rows], flags)
    truth, worths = [row["checkworthy"] for row in rows], [claims[0]["worth"] if claims else 0 for claims in found]
    print(f"AUC {roc_auc_score(truth, worths):.3f}; on odd lines {roc_auc_score(truth[1::2], worths[1::2]):.3f}")


def transcripts(data: Path, flags: list[str]) -> None:
    """A claim counts if it, or a repeat of it, is on a line that was checked."""
    rows = lines(data / "checkworthy" / "transcripts.jsonl")
    texts = ["\n".join(f"{speaker}: {said}" for speaker, said, _ in row["lines"]) for row in rows]
    found = extracted([{"text": x, "date": row["date"]} for x, row in zip(texts, rows, strict=True)], flags)
    hits, possible, chance = [], [], []
    for row, claims in zip(rows, found, strict=True):
        checked = {n for n, (*_, label) in enumerate(row["lines"], 1) if label}
        places = [{place["line"] for place in (x["place"], *x["repeats"])} for x in claims[:TOP]]
        hits.append(sum(bool(own & checked) for own in places) / TOP)
        possible.append(min(len(checked), TOP) / TOP)
        chance.append(len(checked) / len(row["lines"]))
    print(f"precision at ten {np.mean(hits):.3f}; by chance {np.mean(chance):.3f}; at best {np.mean(possible):.3f}")


def holds_half(claim: str, checked: str, letters: int | None = STEM) -> bool:
    """Of the checked claim's words, without stop words and cut to so many letters."""
    wanted, held = ({word[:letters] for word in text.vocabulary(x) - ENGLISH_STOP_WORDS} for x in (checked, claim))
    return len(claim.split()) <= LONGEST and len(wanted & held) >= len(wanted) / 2


def articles(data: Path, flags: list[str]) -> None:
    rows = lines(data / "article_claims" / "snopes_origins.jsonl")

    def report(name: str, chosen: list[list[str]]) -> None:
        stems, whole = (
            [any(holds_half(x, row["claim"], n) for x in own) for own, row in zip(chosen, rows, strict=True)]
            for n in (STEM, None)
        )
        print(
            f"  {name}: {np.mean(stems):.3f}; on odd lines {np.mean(stems[1::2]):.3f}; whole words {np.mean(whole):.3f}"
        )

    for fields in (["title", "text"], ["text"]):
        pages = ["\n\n".join(row.get(name, "") for name in fields) for row in rows]
        found = extracted([{"text": page} for page in pages], flags)
        sentences = [[x for a, b in text.sentence_spans(page) if (x := page[a:b].strip())] for page in pages]
        print(f"From {' and '.join(fields)}")
        report("the first three sentences", [own[:FIRST] for own in sentences])
        report("any sentence", sentences)
        report("the first three claims", [[x["claim"] for x in own[:FIRST]] for own in found])


def posts(data: Path, flags: list[str]) -> None:
    """Prints a sheet for a grader. Posts are drawn from each language in turn; SEED in the environment draws others."""
    rows = lines(data / "claim_normalisation" / "posts.jsonl")
    random.Random(int(os.environ.get("SEED", 0))).shuffle(rows)
    by_language = [[row for row in rows if row["language"] == x] for x in sorted({row["language"] for row in rows})]
    by_language.sort(key=len, reverse=True)
    drawn = [row for turn in zip(*by_language, strict=False) for row in turn][:POSTS]
    for row, claims in zip(drawn, extracted([{"text": row["post"]} for row in drawn], flags), strict=True):
        print(
            json.dumps(
                {"id": row["id"], "checked": row["claim"], "found": [x["claim"] for x in claims[:2]]},
                ensure_ascii=False,
            )
        )


if __name__ == "__main__":
    {x.__name__: x for x in (worth, transcripts, articles, posts)}[sys.argv[2]](Path(sys.argv[1]), sys.argv[3:])
