"""What the writer is asked for: an article on each claim of a task's file, or on each result of a run."""

import functools
from pathlib import Path

from msgspec.structs import replace

from factwright_cluster.runtime.article_driver import ArticleJob
from factwright_core.domain.articles import Document
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Label
from factwright_core.domain.results import EVIDENCE_ID, Evidence, Result
from factwright_core.errors import InputError
from factwright_core.messages.agents import Write
from factwright_formats.articles import ratings
from factwright_formats.articles.checkthat import read_task
from factwright_formats.exports.entries import read_run

_ON_TOPIC = 0.05
"""Nobody has vetted what a search found, so a quote that took no part in the verdict must bear on the claim."""


def from_task(path: Path, evidence: Path | None) -> list[ArticleJob]:
    return [ArticleJob(item.id, item.claim, item.request) for item in read_task(path, evidence)]


def from_run(run: Path) -> tuple[list[ArticleJob], int]:
    """Also how many of its claims have no verdict to write about."""
    entries = read_run(run).entries
    found = [
        ArticleJob(x.id, x.claim, functools.partial(request, x.claim, x.result, x.label))
        for x in entries
        if x.result and x.label
    ]
    if not found:
        raise InputError(f"{run}: no claim has a verdict yet. Repeat `factwright run` first.")
    return found, len(entries) - len(found)


def request(claim: Claim, result: Result, label: Label) -> Write:
    """The pages that carry the claim's media come first, and then the others as the judge ranked them."""
    rationale = result.verdict.rationale if result.verdict else ""
    decisive = set(EVIDENCE_ID.findall(rationale)) if label.value or label.mixed else set()
    useful = [item for item in result.evidence if _is_useful(item, decisive)]
    pages: dict[str, list[Evidence]] = {}
    for item in sorted(useful, key=lambda item: not item.is_copy):
        if item.url:
            pages.setdefault(item.url, []).append(item)
    return Write(
        claim=replace(claim, review_urls=()),
        rating=ratings.of_label(label),
        documents=tuple(_document(url, quotes) for url, quotes in pages.items()),
        observations=tuple(_observation(item) for item in useful if item.url is None),
        notices=result.notices,
    )


def _is_useful(item: Evidence, decisive: set[str]) -> bool:
    if item.id in decisive or item.is_copy or item.stance in ("supports", "refutes"):
        return True
    if item.url is None or item.match:
        return item.topic == "altered"
    return item.bearing is None or item.bearing >= _ON_TOPIC


def _observation(item: Evidence) -> str:
    """A sum alone would tell a reader nothing."""
    return f"{item.takeaway.rstrip('.')}: {item.quote}" if item.takeaway else item.quote


def _document(url: str, quotes: list[Evidence]) -> Document:
    first = quotes[0]
    return Document(
        url=url,
        # A line between them, so that no quote is read as following on from another.
        text="\n\n* * *\n\n".join(dict.fromkeys(item.quote for item in quotes)),
        title=first.title,
        published=first.published,
        snippet=all(item.kind == "snippet" for item in quotes),
        carries_media=first.is_copy,
    )
