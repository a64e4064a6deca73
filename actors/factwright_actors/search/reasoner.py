"""What the search agent asks of its reasoner. The tools check every answer."""

from collections.abc import Sequence
from typing import Protocol

import msgspec

from factwright_actors.search.tools.calculate import Calculate
from factwright_actors.search.tools.cite import Cite
from factwright_actors.search.tools.open_link import Open
from factwright_actors.search.tools.outputs import Output
from factwright_actors.search.tools.read import Read
from factwright_actors.search.tools.report import Report
from factwright_actors.search.tools.search import Reach, Search
from factwright_core.runtime.context import Context


class Move(msgspec.Struct, frozen=True, kw_only=True):
    """The tools that one turn uses."""

    cite: list[Cite] = []
    calculate: list[Calculate] = []
    search: list[Search] = []
    read: list[Read] = []
    open: list[Open] = []
    report: list[Report] = []

    @property
    def looks(self) -> bool:
        return bool(self.search or self.read or self.open)


class SearchReasoner(Protocol):
    """Made for one task, over its workspace."""

    reach: Reach

    async def begin(self, ctx: Context) -> list[Search]:
        """The searches that can be made without seeing anything."""

    async def move(self, ctx: Context, outputs: Sequence[Output], last: bool) -> Move | None:
        """What to do about the outputs of the turn before. None if it has nothing more to do."""

    def unfinished(self) -> list[Cite]:
        """What to keep if it is stopped before it has reported."""
