"""From a caller's arguments to a claim or an input."""

import datetime
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from msgspec.structs import replace

from factwright_core.domain.claims import Claim, claim_text
from factwright_core.domain.extraction import Input
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_core.text.dates import parse_date


class Frame(Protocol):
    """A pandas data frame, described so that pandas need not be installed."""

    def to_dict(self, *arguments: Any, **options: Any) -> Any: ...


StrPath = str | os.PathLike[str]
Day = str | datetime.date
Media = StrPath | Iterable[StrPath]
"""Paths or URLs of pictures and videos."""
Source = str | os.PathLike[str]
"""Text or a URL, or else a `Path`. A string is never taken for a file, since it may be a stranger's post."""
Claims = StrPath | Iterable[str | Mapping[str, Any]] | Mapping[str, Any] | Frame
"""A claims file, claims as strings or dicts, or a data frame. Dicts and frames have a claims file's columns."""


def single_claim(text: str, media: Media, date: Day | None, claimant: str | None) -> Claim:
    day = None if date is None else parse_date(str(date), "date")
    return Claim(id="0", text=claim_text(text, "claim"), date=day, claimant=claimant, media=_located(media))


def single_input(source: Source, media: Media, date: Day | None, claimant: str | None) -> Input:
    from factwright_formats import desk_inputs  # a check through a server does without

    if not isinstance(source, str):
        if (found := desk_inputs.in_file(Path(source))).is_list and len(found.inputs) > 1:
            raise InputError(f"{source} lists {len(found.inputs):,} inputs. Give one, or use `factwright extract`.")
        return with_details(found.inputs[0], media, date, claimant)
    if desk_inputs.names_a_file(source):
        raise InputError(f"{source!r} looks like a file's name. Give a file as a pathlib.Path.")
    return with_details(desk_inputs.typed(source), media, date, claimant)


def with_details(given: Input, media: Media, date: Day | None, claimant: str | None) -> Input:
    """What the input says of itself comes first."""
    day = given.date or (None if date is None else parse_date(str(date), "date"))
    return replace(given, sources=given.sources + _located(media), date=day, claimant=given.claimant or claimant)


def _located(media: Media) -> tuple[str, ...]:
    found = []
    for given in [media] if isinstance(media, str | os.PathLike) else media:
        source = str(given)
        is_url = urls.is_web(source)
        if not is_url and not Path(source).is_file():
            raise InputError(f"media: {source} is not a file. Check the path.")
        found.append(source if is_url else str(Path(source).absolute()))
    return tuple(found)
