"""What the simulated model replies. It uses the tools as a frontier model did through a relay, at the same length."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from factwright_bench.load import prose

Reply = dict[str, Any]

_COURSES = (
    *("C.", "C.", "C.", "C=.", "CC.", "S C.", "S CC.", "S CCC.", "SC CC.", "SS CC.", "SSC CC.", "SSC CCC=.", "SSCC C."),
    *("SSCCC .", "SSSCC CC.", "R CC== .", "S CC== .", "SC SCCC C.", "SSC R CC.", "SSC RCC C.", "SSC SR CCCC."),
    *("SSC SSRC CC.", "SC R SCC .", "SSC SCC R CC."),
)
"""The turns of its 24 tasks over long documents: Search, Read, Cite, = to calculate, and a full stop to report."""
_OPEN_SHARE = 0.4
"""Of all its tasks, those that left a check open, so that the planner reviewed them."""
_GOES_ON = 0.2
"""Of the reviews, those that began another task."""
_WHOLE_PAGES = "SSS SSS CCCCCC."
"""The thesis's two rounds of three queries, for a conversation that begins with no results."""


@dataclass(frozen=True)
class Prompt:
    said: Sequence[str]
    """The user's messages."""
    fields: dict[str, Any]
    """The properties of the reply's schema."""
    chance: random.Random

    def found(self, pattern: str) -> list[Any]:
        return re.findall(pattern, "\n".join(self.said), re.MULTILINE)

    def says(self, sentences: int = 1) -> str:
        return prose.sentences(self.chance, sentences)


def reply(name: str, said: Sequence[str], schema: dict[str, Any]) -> Reply:
    return _REPLIES[name](Prompt(said, schema["properties"], random.Random("\n".join(said))))


def _opening(prompt: Prompt) -> Reply:
    return {
        "reading": prompt.says(2),
        "ambiguous": "",
        "questions": [f"Is it so that the {prose.headline(prompt.chance)}?" for _ in range(2)],
        "advice": prompt.says(),
        "procedure": prompt.chance.choice(prompt.found(r"^(\w+): ") or [""]),
    }


def _research(prompt: Prompt) -> Reply:
    task = random.Random(prompt.said[0])
    unprompted = "<searches>" not in prompt.said[0]
    course = (_WHOLE_PAGES if unprompted else task.choice(_COURSES)).split()
    turn = course[min(len(prompt.said), len(course)) - 1]
    places = [(int(page), int(line)) for page, line in prompt.found(r'^<page number="(\d+)".*\nL(\d+) ')]
    chosen = prompt.chance.sample(places, len(places))
    tools: Reply = {
        "search": [_search(prompt) for _ in range(turn.count("S"))],
        "read": [_read(prompt, page) for page, _ in chosen[: turn.count("R")]],
        "cite": [_cite(prompt, *place) for place in chosen[: turn.count("C")]],
        "calculate": [{"expression": "4120 / 96300 * 100", "shows": prompt.says()}] * turn.count("="),
        "report": [_report(prompt, [page for page, _ in chosen], task.random() < _OPEN_SHARE)] * turn.count("."),
    }
    return {name: tools.get(name, []) for name in prompt.fields} | {"thought": prompt.says()}


def _search(prompt: Prompt) -> Reply:
    return {"words": prose.headline(prompt.chance), "site": "", "language": "en", "since": "", "until": ""}


def _read(prompt: Prompt, page: int) -> Reply:
    return {"page": page, "find": prose.headline(prompt.chance), "first": 0, "last": 0}


def _cite(prompt: Prompt, page: int, line: int) -> Reply:
    return {"page": page, "first": line, "last": line, "shows": prompt.says(), "stance": "context", "lacks": ""}


def _report(prompt: Prompt, pages: list[int], left_open: bool) -> Reply:
    answer = {
        "answer": prose.headline(prompt.chance),
        "pages": pages[:2],
        "status": "unclear" if left_open else "supported",
    }
    checks = [{"id": name, **answer} for name in prompt.found(r"^(\w+) \(un\w+\): ")]
    return {"answer": prompt.says(2), "checks": checks, "not_found": [prose.headline(prompt.chance)] * left_open}


def _review(prompt: Prompt) -> Reply:
    goes_on = prompt.chance.random() < _GOES_ON
    way = prompt.found(r"^- (\w+): if ")[0] if goes_on else "finalize"
    tasks = [{"agent": "search", "task": prompt.says()}] * goes_on
    return {"thought": prompt.says(), "checks": [], "next": way, "tasks": tasks}


def _judge(prompt: Prompt) -> Reply:
    evidence = prompt.found(r'<evidence id="(E\d+)"')[:3]
    rationale = prompt.says(3) + (f" [{', '.join(evidence)}]" if evidence else "")
    return {"rationale": rationale, "question": "", "label": prompt.chance.choice(prompt.fields["label"]["enum"])}


_REPLIES: dict[str, Callable[[Prompt], Reply]] = {
    "opening": _opening,
    "describe": lambda x: {"description": x.says(3), "agrees": x.says(), "conflicts": ""},
    "research": _research,
    "review": _review,
    "judge": _judge,
}
