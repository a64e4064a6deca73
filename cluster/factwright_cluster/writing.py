"""The writer as an actor. Like the other agents, it holds no state."""

from factwright_actors import writer
from factwright_cluster.actor import Actor
from factwright_core.articles import Article, Write
from factwright_core.context import Context


class Writing(Actor):
    async def on_write(self, ctx: Context, message: Write) -> Article:
        async with ctx.agent("writer") as ctx:
            return await writer.write(ctx, self.settings, message)
