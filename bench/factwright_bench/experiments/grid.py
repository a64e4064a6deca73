"""An experiment's file: a grid of planners, guidance conditions and judges, and the evidence arms of Table 2."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from factwright_bench.experiments.ablations import ARMS
from factwright_core.errors import suggest
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.sections import Count, Section
from factwright_core.text import yaml_file

FORMAT = 1

Layer = dict[str, object]
"""Settings, as factwright.toml has them."""


class Cell(NamedTuple):
    planner: str
    guidance: str
    judge: str
    arm: str = "all"

    def retrieval(self, out: Path) -> Path:
        return out / "runs" / slug(self.planner) / slug(self.guidance) / "retrieval"

    def folder(self, out: Path) -> Path:
        return self.retrieval(out).with_name(f"{slug(self.judge)}--{self.arm}")


class Judge(Section, frozen=True, kw_only=True):
    model: str
    prompts: str | None = None
    """A folder, of which only judge.md counts."""


class Ablations(Section, frozen=True, kw_only=True):
    """What is left out is the first planner, every guidance condition, the first judge, and every arm."""

    planner: str | None = None
    guidance: tuple[str, ...] = ()
    judge: str | None = None
    arms: tuple[str, ...] = tuple(ARMS)


class Grid(Section, frozen=True, kw_only=True):
    """Each axis maps the name in the tables to a model, a guidance path or, for the first two, any settings."""

    format: Literal[1] = 1
    claims: str
    limit: Count | None = None
    settings: Layer = msgspec.field(default_factory=dict)
    planners: Annotated[dict[str, str | Layer], Meta(min_length=1)]
    guidance: Annotated[dict[str, str | Layer], Meta(min_length=1)]
    judges: Annotated[dict[str, str | Judge], Meta(min_length=1)] = msgspec.field(
        default_factory=lambda: {LOCAL: LOCAL}
    )
    ablations: Ablations | None = None

    def table_1(self) -> list[Cell]:
        return [Cell(p, g, j) for p in self.planners for g in self.guidance for j in self.judges]

    def table_2(self) -> list[Cell]:
        if (wanted := self.ablations) is None:
            return []
        planner, judge = wanted.planner or next(iter(self.planners)), wanted.judge or next(iter(self.judges))
        return [Cell(planner, g, judge, arm) for arm in wanted.arms for g in wanted.guidance or self.guidance]

    def judge(self, name: str) -> Judge:
        given = self.judges[name]
        return Judge(model=given) if isinstance(given, str) else given

    def layers(self, cell: Cell) -> tuple[Layer, Layer]:
        planner, guidance = self.planners[cell.planner], self.guidance[cell.guidance]
        return (
            {"model": planner} if isinstance(planner, str) else planner,
            {"guidance": guidance} if isinstance(guidance, str) else guidance,
        )


def load_grid(path: Path) -> Grid:
    document = yaml_file.load(path)
    document.refuse_newer(FORMAT)
    grid = document.convert(Grid)
    for axis in ("planners", "guidance", "judges"):
        if clash := same_slug(getattr(grid, axis)):
            raise document.error(f"{axis}.{clash}", "this name and another would share a folder. Rename one.")
    if wanted := grid.ablations:
        for place, names, known in (
            ("planner", [wanted.planner], grid.planners),
            ("guidance", wanted.guidance, grid.guidance),
            ("judge", [wanted.judge], grid.judges),
            ("arms", wanted.arms, ARMS),
        ):
            if wrong := next((name for name in names if name and name not in known), None):
                raise document.error(f"ablations.{place}", f"there is no {wrong!r}. {suggest(wrong, known)}")
    return grid


def slug(name: str) -> str:
    """A name that is safe for a folder."""
    return re.sub(r"[^\w.]+", "-", name.casefold()).strip("-.") or "unnamed"


def same_slug(names: Iterable[str]) -> str | None:
    """The first name that has an earlier one's slug."""
    seen: dict[str, str] = {}
    return next((name for name in names if seen.setdefault(slug(name), name) != name), None)
