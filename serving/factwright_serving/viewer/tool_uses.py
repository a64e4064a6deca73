"""What the search agent did, turn by turn, as told by its recorded calls."""

import collections
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from factwright_core.domain.dossiers import Dossier
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_serving.viewer import calls

_TURN = re.compile(r"([^/]+)/search/turn-(\d+)$")
_TASKS = {"question": "The judge's question", "follow-up": "The editor's question"}
_LINK = re.compile(r"^link (\d+): (.*)", re.MULTILINE)


class Use(msgspec.Struct, frozen=True):
    tool: str
    what: str
    notes: tuple[str, ...] = ()
    url: str | None = None


class Turn(msgspec.Struct, frozen=True, kw_only=True):
    task: str
    number: int
    span: str | None = None
    """Of the model's call. A turn without one was made by rule."""
    thought: str = ""
    uses: tuple[Use, ...] = ()
    remarks: tuple[str, ...] = ()
    """What the tools said back, such as why a citation was refused."""


def turns(record: QuickReader, rows: Sequence[Row], dossier: Dossier | None) -> list[Turn]:
    """`rows` are in the order of their starts. A turn that a resumed claim went through again is given once."""
    children = collections.defaultdict(list)
    for row in rows:
        if (source := record.original(row)).request and not row.error:
            children[row.parent_id].append((row, source))
    found: list[Turn] = []
    for step, place in ((row, _TURN.search(row.step or "")) for row in rows if row.key is None):
        if not (place and dossier):
            continue
        turn = Turn(task=_TASKS.get(place[1], place[1].replace("-", " ").capitalize()), number=int(place[2]))
        own = children[step.span_id]
        if asked := [pair for pair in own if pair[1].attributes.get("gen_ai.prompt.name") == "research"]:
            row, source = asked[-1]
            told = [x["content"] for x in record.plain(source.request)["turns"] if x["role"] == "user"]
            if found and found[-1].number == turn.number - 1:
                found[-1] = replace(found[-1], remarks=_remarks(told[-1]))
            reply = _decoded(record.plain(source.response)["text"])
            uses = tuple(_chosen(reply, dict(_LINK.findall("\n".join(told))), dossier))
            found.append(replace(turn, span=row.span_id, thought=str(reply.get("thought", "")), uses=uses))
        else:
            found.append(replace(turn, uses=_by_rule(record, [source for _, source in own])))
    return list({replace(x, span=None, remarks=()): x for x in found if x.uses or x.span}.values())


def _decoded(reply: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(reply, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}


def _remarks(message: str) -> tuple[str, ...]:
    return tuple(line[2:] for line in itertools.takewhile(lambda line: line.startswith("- "), message.split("\n")))


def _by_rule(record: QuickReader, effects: Sequence[Row]) -> tuple[Use, ...]:
    """A turn that searches fetches its results. Any other fetches the links that it opens."""

    def asked(field: str, *kinds: str) -> list[str]:
        return list(dict.fromkeys(record.plain(x.request)[field] for x in effects if calls.kind(x) in kinds))

    searches = tuple(Use("search", words) for words in asked("query", "SearchWeb", "SearchOwn", "SearchCorpus"))
    return searches or tuple(Use("open", url, url=url) for url in asked("url", "FetchPage", "ReadCorpus"))


def _chosen(reply: dict[str, Any], links: dict[str, str], dossier: Dossier) -> Iterator[Use]:
    """In the order in which they were carried out."""

    def each(tool: str) -> list[collections.defaultdict[str, Any]]:
        listed = reply.get(tool)
        return (
            [collections.defaultdict(str, x) for x in listed if isinstance(x, dict)] if isinstance(listed, list) else []
        )

    def use(tool: str, what: object, *notes: object, url: str | None = None) -> Use:
        return Use(tool, str(what), tuple(map(str, filter(None, notes))), url)

    def of_page(tool: str, said: dict[str, Any], *notes: object) -> Use:
        page = {str(n): hit for n, hit in enumerate(dossier.pages, 1)}.get(str(said["page"]))
        lines = said["first"] and f"lines {said['first']} to {said['last'] or 'the end'}"
        lines = f"line {said['first']}" if lines and said["first"] == said["last"] else lines
        name = page.title or page.url if page else f"page {said['page']}"
        return use(tool, name, lines, *notes, url=page.url if page else None)

    sums = {
        x.quote.rpartition(" = ")[0]: x.quote for x in (*dossier.struck, *dossier.evidence) if x.kind == "calculation"
    }
    for x in each("cite"):
        yield of_page("cite", x, x["shows"], x["lacks"] and f"lacks “{x['lacks']}”")
    for x in each("calculate"):
        yield use("calculate", sums.get(str(x["expression"]).strip(), x["expression"]), x["shows"])
    for x in each("read"):
        yield of_page("read", x, x["find"] and f"looking for “{x['find']}”")
    for x in each("open"):
        yield use("open", links.get(str(x["link"]), f"link {x['link']}"))
    for x in each("search"):
        yield use("search", x["words"], *(f"{name} {x[name]}" for name in ("site", "since", "until") if x[name]))
    for x in each("report"):
        yield use("report", x["answer"], *(f"not found: {what}" for what in x["not_found"]))
