"""Guidance as the app shows it, and the map of the articles that a pool was learned from."""

import contextlib
import math
from collections import Counter
from pathlib import Path

import msgspec

from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.guidance import Guidance, load_guidance
from factwright_core.errors import InputError
from factwright_core.settings.setup import Setup
from factwright_record.quick_reader import QuickReader
from factwright_serving.viewer import pictures

_MOST_POINTS = 5000
_STATEMENT = 160


class Specification(msgspec.Struct, frozen=True):
    blueprint: Blueprint
    yaml: str


class BlueprintList(msgspec.Struct, frozen=True):
    blueprints: list[Specification]
    strategy: str = ""
    run: str | None = None
    """The one whose they are."""


class Point(msgspec.Struct, frozen=True, kw_only=True):
    statement: str = ""
    cluster: str | None = None
    blueprint: str | None = None
    position: tuple[float, float] | None = None


class Map(msgspec.Struct, frozen=True, kw_only=True):
    points: list[Point] = []
    clusters: list[tuple[str, str, int]] = []
    """Each one's blueprint, name and size."""
    drawing: str | None = None
    """A pool of an earlier release has no positions, only this picture of them."""


def listed(guidance: Guidance | None, run: str | None = None) -> BlueprintList:
    from factwright_induction.pool.pool_files import as_yaml

    if guidance is None:
        return BlueprintList([])
    found = [Specification(x, as_yaml(x).decode()) for x in (*guidance.blueprints, guidance.fallback)]
    return BlueprintList(found, guidance.strategy, run)


def pool_of(record: QuickReader, named: Guidance | None, its_pool: Path | None) -> Path | None:
    """The pool that guided the run, if it is still as it was: where the run found it, or the one that is named."""
    guidance, setup = record.meta("guidance", Guidance), record.meta("setup", Setup)
    with contextlib.suppress(InputError):
        if (pool := setup and setup.settings.guidance) and Path(pool).is_dir() and load_guidance(pool) == guidance:
            return Path(pool)
    return its_pool if named == guidance else None


def strategy_map(folder: Path | None) -> Map:
    from factwright_induction.pool import pool_files, report

    if folder is None or not (file := folder / pool_files.ARTICLES).is_file():
        return Map()
    try:
        articles = msgspec.json.Decoder(Point).decode_lines(file.read_bytes())
        placed = [msgspec.structs.replace(x, statement=x.statement[:_STATEMENT]) for x in articles if x.position]
        drawn = None if placed or not (folder / report.MAPS).is_file() else (folder / report.MAPS).read_bytes()
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{file}: {error}. Learn the pool again.") from None
    sizes = Counter((x.blueprint, x.cluster) for x in articles if x.blueprint and x.cluster)
    return Map(
        points=placed[:: math.ceil(len(placed) / _MOST_POINTS) or 1],
        clusters=[(*names, size) for names, size in sizes.most_common()],
        drawing=pictures.data_url("image/png", drawn) if drawn else None,
    )
