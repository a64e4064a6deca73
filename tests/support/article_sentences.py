"""The cases in article_sentences.yaml, as a verifier is given them."""

from pathlib import Path

import yaml

from factwright_actors.writer import sources
from factwright_actors.writer.draft import CLAIM, Brief, Line
from factwright_core.domain.articles import Investigation
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Evidence


def cases():
    """Each as a brief, its lines, and the numbers of the wrong ones."""
    for n, case in enumerate(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))):
        claim = Claim(id=str(n), language="en", **case["claim"])
        pages = dict(enumerate(sources.of_evidence([_evidence(page) for page in case["sources"]]), 1))
        log = Investigation(searches=tuple(case["searches"]), not_found=tuple(case["not_found"]))
        said = dict(enumerate(case["sentences"], 1))
        wrong = {number for number, sentence in said.items() if sentence.pop("wrong", None)}
        lines = [Line(number=number, **sentence) for number, sentence in said.items()]
        yield Brief(claim, case["rating"], {CLAIM: sources.of_claim(claim), **pages}, log), lines, wrong


def _evidence(page):
    name, quote = page.pop("name"), page.pop("text").strip()
    return Evidence(id=name, kind="page", url=f"https://{name}/", quote=quote, **page)
