"""The tools that an assistant is offered over the Model Context Protocol."""

import asyncio
import collections
import importlib.metadata
import itertools
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from msgspec.structs import replace
from pydantic import Field

from factwright import mcp_replies as replies
from factwright.api.arguments import single_claim, with_details
from factwright.api.backends import Backend
from factwright.api.remote import Remote
from factwright.background import Job
from factwright.mcp_replies import Reply
from factwright_core.domain.archive import Match
from factwright_core.domain.extraction import Extraction
from factwright_core.domain.results import Check, Evidence, Result
from factwright_core.errors import FactwrightError, InputError
from factwright_core.runtime.tasks import cancel
from factwright_core.text import urls
from factwright_formats import desk_inputs

T = TypeVar("T")

Claim = Annotated[str, Field(description="One statement that stands alone, in any language.")]
Day = Annotated[str | None, Field(description="When it was said, as YYYY-MM-DD.")]
Claimant = Annotated[str | None, Field(description="Who said it.")]
Media = Annotated[Sequence[str], Field(description="http(s) URLs of pictures or videos that came with it.")]

_INSTRUCTIONS = (
    "Factwright checks factual claims against evidence. Use `check` for one claim. For a post or an article, call "
    "`extract` first, and check the claims that matter. A verdict is a machine's, so give its sources and notices "
    f"with it. {replies.WARNING}"
)
_KEPT = 1000
"""Results, for `evidence`."""
_LOOK, _HEARTBEAT = 0.25, 10


def build(checking: Backend) -> MCPServer:
    version = importlib.metadata.version("factwright")
    server: MCPServer = MCPServer("factwright", instructions=_INSTRUCTIONS, version=version, log_level=None)
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    kept: dict[str, Result] = {}

    @tool
    async def check(
        ctx: Context, claim: Claim, date: Day = None, claimant: Claimant = None, media: Media = ()
    ) -> Reply:
        """Investigates one factual claim, and returns a verdict with the quotes that it rests on. This can take
        minutes. `score` runs from -1 (false) to 1 (true). A label such as "unknown" means that the evidence found does
        not settle the claim, and not that it is false."""
        news = collections.deque(["Starting the check."])

        def on_step(checks: Sequence[Check], evidence: Sequence[Evidence]) -> None:
            settled = sum(not x.open for x in checks)
            news.append(f"{settled} of {len(checks)} questions settled, with {len(evidence)} pieces of evidence.")

        def start() -> Awaitable[Result]:
            return Job(checking.check(single_claim(claim, _links(media), date, claimant), None, on_step)).result()

        result = await _reporting(ctx, start, news)
        if result.verdict is None:
            raise ToolError(f"the check failed. {replies.untrusted(result.error)}")
        if not isinstance(checking, Remote):  # an endpoint has ids of its own, and keeps its results
            result = replace(result, id=secrets.token_hex(6))
            kept[result.id] = result
            if len(kept) > _KEPT:
                del kept[next(iter(kept))]
        return replies.result(result)

    @tool
    async def evidence(ctx: Context, id: Annotated[str, Field(description="From `check`.")]) -> Reply:  # noqa: A002
        """Every piece of evidence that a check's judge saw, each with its source and the text around the quote."""
        if isinstance(checking, Remote):
            return replies.evidence(await _reporting(ctx, lambda: Job(checking.result(id)).result()))
        if id not in kept:
            raise ToolError("there is no such result. Give the `id` that `check` returned since this server started.")
        return replies.evidence(kept[id])

    @tool
    async def extract(
        ctx: Context,
        text: Annotated[str, Field(description="A post, an article or a transcript, or an http(s) URL.")],
        date: Day = None,
        claimant: Claimant = None,
        media: Media = (),
    ) -> Reply:
        """Finds the claims in a text or at a link, without checking them. Those most worth a check come first, each
        worded to stand alone. To check one, pass its words to `check`, without the tags."""

        def start() -> Awaitable[Extraction]:
            if desk_inputs.names_a_file(text):
                raise InputError("Files cannot be read. Give the text itself, or an http(s) URL.")
            return Job(checking.extract(with_details(desk_inputs.typed(text), _links(media), date, claimant))).result()

        return replies.extraction(await _reporting(ctx, start))

    @tool
    async def match(ctx: Context, claim: Claim, date: Day = None, media: Media = ()) -> Reply:
        """Looks a claim up in the desk's archive of earlier fact-checks, which is quicker than a check. If `relation`
        is "opposite", the rating is of the contrary claim. If it is "related", the rating does not apply."""

        def start() -> Awaitable[list[Match]]:
            return Job(checking.match(single_claim(claim, _links(media), date, None))).result()

        return replies.matches(await _reporting(ctx, start))

    return server


def _links(media: Sequence[str]) -> Sequence[str]:
    """An assistant may have been talked into its arguments, so none can name a file on this machine."""
    if not all(map(urls.is_web, media)):
        raise InputError("media: give http(s) URLs. Files cannot be read.")
    return media


async def _reporting(ctx: Context, start: Callable[[], Awaitable[T]], news: collections.deque[str] | None = None) -> T:
    """Tells the client the `news` as it comes, and between times that the work goes on."""

    async def report() -> None:
        counter, began, spoke = itertools.count(1), time.monotonic(), time.monotonic()
        while True:
            if news or time.monotonic() - spoke > _HEARTBEAT:
                spoke = time.monotonic()
                said = news.popleft() if news else f"Still working, after {spoke - began:.0f} s."
                await ctx.report_progress(next(counter), None, said)
            else:
                await asyncio.sleep(_LOOK)

    reporter = asyncio.create_task(report())
    try:
        return await start()
    except FactwrightError as error:
        raise ToolError(str(replies.untrusted(str(error)))) from None
    finally:
        await cancel([reporter])
