"""The writer and its verifier on public data. The actors run in this process, and every encoder score is kept in OUT.

python -m scripts.measure_articles task DATA OUT [N]       the local writer and the baseline, on the first N claims
python -m scripts.measure_articles padded DATA OUT [N]     the same claims, with their evidence buried in rubbish
python -m scripts.measure_articles verifier DATA OUT [N]   AUC on WiCE
"""

import asyncio
import json
import random
import shelve
import shutil
import sys
import textwrap
import types
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from sklearn.metrics import roc_auc_score

from factwright import cli
from factwright.cli.commands.score_articles import nli
from factwright_actors.writer import line_wraps, sentences
from factwright_actors.writer.nli_verifier import CitedSource, support
from factwright_bench.scoring.articles import article_scores, entailment
from factwright_core.domain.articles import Article
from factwright_core.messages import wire
from factwright_core.settings import Settings
from factwright_core.settings.sections import EncoderSettings, WriteSettings
from factwright_formats.articles import citations, predictions
from factwright_formats.articles.checkthat import read_task
from factwright_providers.encoders.text import Encoders
from tests.support.in_process import without_ray

TUNED_CLAIMS, TUNED_SENTENCES = 30, 100
WALLS = [
    ["Log in to continue", "You must log in to see this page.", "Forgot account?", "Create new account"],
    ["404", "Sorry, the page you were looking for could not be found.", "Return to the front page"],
]


def keep_scores(out):
    """Makes the cross-encoders answer from a file whatever they have answered before."""
    load = Encoders._classifier

    def classifier(self, role, name):
        model = load(self, role, name)

        def logits(pairs):
            keys = [wire.digest(wire.encode((name, pair))) for pair in pairs]
            with shelve.open(out / "scores") as kept:
                if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in kept}:
                    kept.update(zip(new, model.logits(list(new.values())), strict=True))
                return np.array([kept[key] for key in keys])

        return types.SimpleNamespace(labels=model.labels, logits=logits)

    Encoders._classifier = classifier


def written(claims, out, limit):
    shutil.rmtree(out, ignore_errors=True)
    with without_ray():
        assert cli.main(["write", str(claims), "--out", str(out), "--limit", str(limit)]) == 0
    found = msgspec.json.Decoder(Article).decode_lines((out / "articles.jsonl").read_bytes())
    return {article.id: article for article in found}


class Table:
    def __init__(self):
        self.entailer = entailment.Entailer(nli(Settings(), entailment.MODEL))
        print("| Articles | Claims | Mean | Entailment | Recall | Precision | Coverage |")

    def add(self, name, texts, items, real=None):
        """`real` gives each claim's URLs, where others were added that coverage should not count."""
        scored = article_scores.score(predictions.Submission(texts, []), items, self.entailer.decide, "").articles
        rows = [
            [x.entailment or 0, x.citation_recall, x.citation_precision, x.coverage]
            if real is None
            else [
                x.entailment or 0,
                x.citation_recall,
                x.citation_precision,
                len(real[x.id] & {*x.covered}) / len(real[x.id]),
            ]
            for x in scored
        ]
        for part, some in ((f"all {len(rows)}", rows), (f"last {len(rows) - TUNED_CLAIMS}", rows[TUNED_CLAIMS:])):
            if some:
                means = np.mean(some, axis=0)
                print(
                    f"| {name} | {part} | " + " | ".join(f"{x:.3f}" for x in (means.mean(), *means)) + " |", flush=True
                )


def inline(articles):
    return {key: citations.inline(article) for key, article in articles.items()}


def baseline(request):
    """A way to score without writing: each source's first sentence, cited."""
    lines = []
    for document in request.documents:
        if found := [x for paragraph in line_wraps.paragraphs(document.text) for x in sentences.split(paragraph)]:
            lines.append(citations.cite(found[0], [document.url]))
    return "\n".join(lines)


def task(data, out, limit=116):
    items = read_task(data / "task3")[: int(limit)]
    articles, table = written(data / "task3", out / "task", limit), Table()
    table.add("Local writer", inline(articles), items)
    bodies = {
        key: msgspec.structs.replace(x, paragraphs=(), submission=x.submission[1:-1]) for key, x in articles.items()
    }
    table.add("Local writer, without opening and conclusion", inline(bodies), items)
    table.add("First sentences", {item.claim.id: baseline(item.request()) for item in items}, items)
    print("Format problems:", predictions.read(out / "task", items).problems)


def padded(data, out, limit=116):
    """Every source is wrapped at 78 columns between real menus, and the first is buried in 300,000 characters of other
    pages. Each claim gains a duplicate, an empty file, a missing one, two walls and a page about something else."""
    pages = [row["evidence"] for row in wice(data)]
    rows, draw = json.loads((data / "task3" / "claims.json").read_text())[: int(limit)], random.Random(0)
    folder = out / "padding" / "evidence_docs"
    folder.mkdir(parents=True, exist_ok=True)

    def menu():
        return [line for page in draw.sample(pages, 3) for line in page if len(line) < 30][:60]

    def filler(size):
        lines = []
        while sum(map(len, lines)) < size:
            lines += draw.choice(pages)
        return lines

    def dump(name, *parts):
        blocks = [x for part in parts for line in part for x in line.split("\n\n")]
        lines = [line for block in blocks for line in (*textwrap.wrap(block, 78, break_on_hyphens=False), "")]
        (folder / name).write_text(json.dumps(lines))

    real = {row["metadata"]["id"]: set(row["metadata"]["premise_articles"]) for row in rows}
    for row in rows:
        key, sources = row["metadata"]["id"], row["metadata"]["premise_articles"]
        shutil.copyfile(data / "task3" / "articles" / f"{key}.json", folder / f"{key}.json")
        for number, name in enumerate(sources.values()):
            text = json.loads((data / "task3" / "articles" / name).read_text())
            around = 0 if number else 150_000
            dump(name, menu(), filler(around), text, filler(around), menu())
        added = {"copy": [menu(), text], "empty": [], "login": WALLS[:1], "error": WALLS[1:], "other": [filler(1)]}
        for name, parts in added.items():
            dump(f"{key}_{name}.json", *parts)
        sources |= {f"https://{name}.example/{key}": f"{key}_{name}.json" for name in (*added, "missing")}
    (folder.parent / "test.json").write_text(json.dumps(rows))

    items, table = read_task(folder.parent), Table()
    table.add("Clean", inline(written(data / "task3", out / "clean", limit)), read_task(data / "task3")[: int(limit)])
    articles = written(folder.parent, out / "padded", limit)
    table.add("Padded", inline(articles), items, real)
    print("Format problems:", predictions.read(out / "padded", items).problems)


def wice(data):
    return [json.loads(line) for line in (data / "wice" / "dev.jsonl").read_text().splitlines()]


class Direct:
    """A context that goes straight to the encoders."""

    settings = EncoderSettings()
    encoders = Encoders(settings)

    async def call(self, message):
        pairs = [(text, message.statement) for text in message.texts]
        return self.encoders.entail_pairs(pairs, self.settings.nli(message.english))


def verifier(data, out, limit=349):
    rows, found = wice(data)[: int(limit)], []
    for row in rows:
        lines = [line.removeprefix("(meta data) ") for line in row["evidence"]]
        title = next((line.removeprefix("TITLE: ") for line in lines if line.startswith("TITLE: ")), "")
        witness = CitedSource([x for line in lines for x in sentences.split(line)], title)
        score = asyncio.run(support(Direct(), row["claim"], [witness], english=True))
        passes = score >= WriteSettings().support
        found.append((row["label"], score, passes))
    for name, part in ((f"all {len(found)}", found), (f"after the first {TUNED_SENTENCES}", found[TUNED_SENTENCES:])):
        if part:
            area = roc_auc_score([label == "supported" for label, _, _ in part], [score for _, score, _ in part])
            passed = {y: round(fmean(x for label, _, x in part if label == y), 3) for y in sorted({x[0] for x in part})}
            print(f"{name}: AUC {area:.3f}; share passed {passed}")


if __name__ == "__main__":
    what, data, out, *more = sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    keep_scores(Path(out))
    {"task": task, "padded": padded, "verifier": verifier}[what](Path(data), Path(out), *more)
