"""What was asked and answered in one span."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from factwright_core.messages.retrieval import Fetched, Results
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_serving.viewer.errors import MissingError

_LEFT_OUT = "[left out of this export]"
_FENCED = re.compile(r"(<(page|outline|links|passage|result)\b[^>]*>\n).*?(\n</\2>)", re.DOTALL)


class Call(msgspec.Struct, frozen=True, kw_only=True):
    effect: str | None
    attributes: dict[str, Any]
    request: Any
    response: Any


def kind(row: Row) -> str | None:
    """The name of the effect's message, if the span is one."""
    return row.attributes.get("factwright.effect")


def effects(record: QuickReader, claim: str, *kinds: str) -> list[Row]:
    """The claim's answered effects of these kinds, those that it shares with other claims included."""
    return [row for row in map(record.original, record.rows(claim)) if kind(row) in kinds and row.response]


def call(record: QuickReader, claim: str, span: str) -> Call:
    if (row := record.row(claim, span)) is None:
        raise MissingError("The claim has no such span.")
    source = record.original(row)
    return Call(
        effect=kind(source),
        attributes=source.attributes | row.attributes,
        request=_readable(record.plain(source.request)),
        response=_readable(record.plain(source.response)),
    )


def copies(record: QuickReader, claim: str, url: str) -> Iterator[Fetched]:
    """Every answer that the claim got when it asked for this page, in order."""
    for row in effects(record, claim, "SearchOwn"):
        hits = msgspec.convert(record.plain(row.response), Results).hits
        yield from (Fetched(page=hit.page) for hit in hits if hit.page and hit.url == url)
    for row in effects(record, claim, "FetchPage", "ReadCorpus", "ReadIndexed"):
        request = record.plain(row.request)
        if url == request.get("url"):
            yield msgspec.convert(record.plain(row.response), Fetched)
        elif url in request.get("urls", ()):
            yield msgspec.convert(record.plain(row.response)[request["urls"].index(url)] or {}, Fetched)


def without_pages(whole: Call, quotes: tuple[str, ...]) -> Call:
    """A page's text is in the answer to its fetch and, in pieces, in search results and in what models were asked.
    This goes by the names of fields, so that it holds for every effect that has them."""

    def withheld(value: Any, name: str = "") -> Any:
        if name == "page" and value:
            return {**{field: value.get(field) for field in ("url", "title", "published")}, "text": _LEFT_OUT}
        if isinstance(value, dict):
            return {field: withheld(x, field) for field, x in value.items()}
        if isinstance(value, list):
            return [withheld(x, name) for x in value]
        if name == "content":
            return _FENCED.sub(rf"\1{_LEFT_OUT}\3", value)
        if name in ("texts", "snippet"):  # an encoder reads a quote after its page's title
            return next((quote for quote in quotes if value.endswith(quote)), _LEFT_OUT)
        return value

    return replace(whole, request=withheld(whole.request), response=withheld(whole.response))


def _readable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _readable(x) for name, x in value.items()}
    if isinstance(value, list):
        return list(map(_readable, value))
    return f"{len(value):,} bytes" if isinstance(value, bytes) else value
