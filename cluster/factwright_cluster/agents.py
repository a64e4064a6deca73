"""The agents as actors. They hold no state, so any member of a pool can take any message."""

from msgspec.structs import replace

from factwright_actors import judge, media, planner, search
from factwright_cluster.actor import Actor
from factwright_core.context import Context
from factwright_core.dossiers import Dossier, Examine, Findings, Investigate, Judge, Research, Ruling


class Planning(Actor):
    async def on_investigate(self, ctx: Context, message: Investigate) -> Dossier:
        async with ctx.agent("planner") as ctx:
            return await planner.investigate(ctx, self.setup, message)


class Searching(Actor):
    async def on_research(self, ctx: Context, message: Research) -> Findings:
        async with ctx.agent("search") as ctx:
            return await search.research(ctx, self.setup, message)


class Examining(Actor):
    async def on_examine(self, ctx: Context, message: Examine) -> Findings:
        async with ctx.agent("media") as ctx:
            return await media.examine(ctx, self.setup, message.dossier)


class Judging(Actor):
    async def on_judge(self, ctx: Context, message: Judge) -> Ruling:
        async with ctx.agent("judge") as ctx:
            return await judge.rule(ctx, replace(self.settings, judge=message.judge), message.dossier, message.scheme)
