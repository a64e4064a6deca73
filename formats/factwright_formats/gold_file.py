"""What the people who labelled a claim found, and a run's `gold.jsonl`."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from factwright_core.domain.labels import Scheme
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.runtime.files import write_whole
from factwright_formats.json_lines import by_id

FORMAT = 1


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """One fact that the fact-checker established."""

    text: str
    question: str = ""
    """What `text` answers, where it would not stand alone."""
    url: str | None = None


class Gold(msgspec.Struct, frozen=True, kw_only=True):
    """What a claims file says is right for one claim. Only scoring sees it."""

    id: str
    label: str | None = None
    score: float | None = None
    """From -1 to 1, where the data set rates claims on a scale."""
    evidence: tuple[str, ...] = ()
    """The URLs of the fact-checker's sources, without the claim's own review."""
    findings: tuple[Finding, ...] = ()
    article: str = ""
    """The fact-check's text, verdict and all, where the data set has it."""


class _Version(msgspec.Struct):
    format: int


def write_gold(path: Path, gold: Iterable[Gold], scheme: Scheme) -> None:
    """Replaces `path` in one step. Each line names the scheme that its label is spelled in."""
    lines = ({"format": FORMAT, "scheme": scheme.name, **msgspec.structs.asdict(one)} for one in gold)
    write_whole(path, (msgspec.json.encode(line) + b"\n" for line in lines))


def open_gold(path: Path, only: Collection[str] | None = None) -> AbstractContextManager[Mapping[str, Gold]]:
    """The gold data at `path`, by id; none if there is no such file, as in a run on unlabelled claims."""
    return by_id(path, lambda line, number: _decode(line, f"{path}, line {number}"), only)


def read_gold(path: Path, only: Collection[str] | None = None) -> tuple[Gold, ...]:
    with open_gold(path, only) as gold:
        return tuple(gold.values())


def _decode(line: bytes, place: str) -> Gold:
    try:
        refuse_newer(f"{place}: the file", msgspec.json.decode(line, type=_Version).format, FORMAT)
        return msgspec.json.decode(line, type=Gold)
    except UNDECODABLE as error:
        raise InputError(
            f"{place}: not a line of gold data ({error}). Repeat `factwright run` to write the file again."
        ) from None
