"""What the simulated model replies: enough to keep each claim working for two rounds, at a real reply's length."""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from factwright_bench.load import prose, workload

SECOND_ROUND = "archive"
"""A word in the queries of the second round, and in the addresses that they find."""

Reply = dict[str, Any]


@dataclass(frozen=True)
class Prompt:
    text: str
    fields: dict[str, Any]
    """The properties of the reply's schema."""
    chance: random.Random

    def fenced(self, tag: str) -> list[str]:
        return re.findall(rf"<{tag}[^>]*>\n(.*?)\n</{tag}>", self.text, re.DOTALL)

    def says(self, sentences: int = 1) -> str:
        return prose.sentences(self.chance, sentences)

    @property
    def evidence(self) -> list[str]:
        return re.findall(r'<evidence id="(E\d+)"', self.text)


def reply(name: str, text: str, schema: dict[str, Any]) -> Reply:
    return _REPLIES[name](Prompt(text, schema["properties"], random.Random(text)))


def _queries(prompt: Prompt) -> list[str]:
    """The first is the claim itself, which the sourcing step would otherwise add as a fourth."""
    claim = prompt.fenced("claim")[0]
    if "Searches already made:\nNone." in prompt.text:
        return [claim, f"{claim} official record", f"{claim} denied"]
    return [f"{claim} {SECOND_ROUND} {kind}" for kind in ("report", "data", "correction")]


def _source(prompt: Prompt) -> Reply:
    check = prompt.fields["searches"]["items"]["properties"]["check"]["enum"][0]
    common = {"check": check, "source": "the body's own published record", "domains": [], "language": "en"}
    aims = zip(("confirm", "confirm", "contradict"), _queries(prompt), strict=True)
    return {"searches": [{**common, "aim": aim, "query": query} for aim, query in aims]}


def _select(prompt: Prompt) -> Reply:
    return {"read": prompt.fields["read"]["items"]["enum"][: workload.QUERIES * workload.PAGES_PER_QUERY]}


def _extract(prompt: Prompt) -> Reply:
    """Quotes the opening of half the passages, and follows no link."""
    passages = prompt.fenced("passage")
    quoted = passages[: min(math.ceil(len(passages) / 2), prompt.fields["quotes"]["maxItems"])]
    quotes = [
        {"passage": number, "quote": text[:200], "takeaway": prompt.says(), "stance": "context"}
        for number, text in enumerate(quoted, 1)
    ]
    return {"quotes": quotes} | ({"follow": []} if "follow" in prompt.fields else {})


def _review(prompt: Prompt) -> Reply:
    enough = f"/{SECOND_ROUND}/" in prompt.text
    line = {"evidence": prompt.evidence[:2], "status": "supported" if enough else "unclear"}
    checks = dict.fromkeys(prompt.fields["checks"]["properties"], line)
    ways = prompt.fields.get("next", {}).get("enum")
    return {"checks": checks} | ({"next": ways[-1 if enough else 0]} if ways else {})


def _judge(prompt: Prompt) -> Reply:
    cited = f" [{', '.join(prompt.evidence[:3])}]" if prompt.evidence else ""
    return {"rationale": prompt.says(3) + cited, "label": prompt.chance.choice(prompt.fields["label"]["enum"])}


_REPLIES: dict[str, Callable[[Prompt], Reply]] = {
    "route": lambda x: {"blueprint": x.chance.choice(x.fields["blueprint"]["enum"])},
    "parts": lambda x: {part: f"Is it so that the {prose.headline(x.chance)}?" for part in x.fields},
    "plan": lambda x: {"actions": [{"action": "web_search", "intent": x.says(), "query_guidance": x.says()}]},
    "source": _source,
    "queries": lambda x: {"queries": _queries(x)},
    "select": _select,
    "extract": _extract,
    "locate": lambda x: {"clues": x.says(2), "places": [{"place": prose.name(x.chance), "percent": 40}]},
    "review": _review,
    "judge": _judge,
}
