"""The calculate tool: arithmetic and dates, done by code."""

import msgspec

from factwright_actors.common.arithmetic import evaluate
from factwright_actors.search.tools.cite import RELEVANCE
from factwright_actors.search.tools.outputs import Output, Remark
from factwright_actors.search.workspace import Mistake, Workspace
from factwright_core.domain.results import Evidence
from factwright_core.runtime.context import Context


class Calculate(msgspec.Struct, frozen=True):
    """{"expression": "...", "shows": "..."}
    Works out + - * / ^ with brackets, and keeps the result as evidence. Write numbers without separators or units. One
    day minus another, each as YYYY-MM-DD, gives days. In "shows", say what the result is. Cite the figures too, and
    wait for the result if your report depends on it."""

    expression: str
    shows: str = ""

    async def run(self, ctx: Context, work: Workspace) -> list[Output]:
        try:
            said = f"{self.expression.strip()} = {evaluate(self.expression)}"
        except ValueError as error:
            raise Mistake(str(error)) from None
        item = Evidence(
            id="", kind="calculation", url=None, quote=said, takeaway=self.shows.strip() or None, relevance=RELEVANCE
        )
        return [Remark(f"{said}, kept as {work.keep(item)}.")]
