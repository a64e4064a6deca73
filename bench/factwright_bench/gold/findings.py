"""Gold findings, and whether the evidence holds them. Nothing here loads a model."""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal

import msgspec

from factwright_bench.gold import finding_rules
from factwright_core import text
from factwright_core.domain.results import Evidence
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.messages import wire
from factwright_core.runtime.files import write_whole
from factwright_formats.gold_file import Finding, Gold
from factwright_formats.json_lines import by_id

FILE = "findings.jsonl"
FORMAT = 1

_SHARED, _FEWEST_WORDS, _FEWEST_IN_A_PART, _STEM = 0.6, 3, 8, 6


class Findings(msgspec.Struct, frozen=True, kw_only=True):
    """A claim's gold findings, and what a model has made of some quotes. Stored: only ever add fields."""

    format: Literal[1] = 1
    id: str = ""
    items: tuple[Finding, ...] = ()
    read: dict[str, tuple[int, ...]] = {}
    """For each `quote_digest`, the findings that the quote states."""
    reader: str | None = None

    @classmethod
    def of(cls, gold: Gold, claim: str) -> "Findings":
        return cls(id=gold.id, items=gold.findings or finding_rules.by_rule(gold.article, claim))

    def stated(self, claim: str, quote: str) -> Sequence[int]:
        """The findings that `quote` states: as a model read it, or else by the words that they share."""
        if (known := self.read.get(quote_digest(quote))) is not None:
            return known
        return [n for n, finding in enumerate(self.items) if overlap(finding, claim, quote) >= _SHARED]

    def held(self, claim: str, evidence: Iterable[Evidence]) -> list[bool]:
        found = {n for item in evidence for n in self.stated(claim, item.quote)} if self.items else set()
        return [n in found for n in range(len(self.items))]


def statement(finding: Finding) -> str:
    return f"{finding.question} {finding.text}".strip()


def overlap(finding: Finding, claim: str, quote: str) -> float:
    """The share of a finding's own words that the quote has, or the reverse if the quote is a part of a long one.
    The claim's words do not count, since any page on the topic has them."""
    known = _stems(claim)
    choices = (_stems(finding.text) - known, _stems(statement(finding)) - known, _stems(statement(finding)))
    wanted = next((words for words in choices if len(words) >= _FEWEST_WORDS), choices[-1])
    offered = _stems(quote)
    return len(wanted & offered) / max(1, min(len(wanted), max(_FEWEST_IN_A_PART, len(offered - known))))


def quote_digest(quote: str) -> str:
    return wire.digest(quote.encode())[:16]


@functools.lru_cache(256)
def _stems(words: str) -> frozenset[str]:
    """Short Latin words are mostly grammar; a word's ending is mostly inflection."""
    return frozenset(x[:_STEM] for x in text.vocabulary(words) if len(x) > 3 or not (x.isascii() and x.isalpha()))


def write_findings(path: Path, findings: Iterable[Findings]) -> None:
    write_whole(path, (msgspec.json.encode(one) + b"\n" for one in findings))


def open_findings(path: Path, only: Collection[str] | None = None) -> AbstractContextManager[Mapping[str, Findings]]:
    def decode(line: bytes, number: int) -> Findings:
        try:
            stated = msgspec.json.decode(line, type=dict[str, object])
            refuse_newer(path, stated.get("format"), FORMAT)
            return msgspec.convert(stated, Findings)
        except UNDECODABLE as error:
            raise InputError(f"{path}, line {number}: {error}. Delete it, and repeat `factwright findings`.") from None

    return by_id(path, decode, only)
