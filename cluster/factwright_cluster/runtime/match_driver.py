"""Takes a claim to the archive, and no further."""

from msgspec.structs import replace

from factwright_actors.matcher.agent import look_up
from factwright_cluster.runtime.attachments import attach
from factwright_core.domain.archive import Match
from factwright_core.domain.claims import Claim
from factwright_core.runtime.context import Context
from factwright_core.settings.setup import Setup


async def match(run: Context, setup: Setup, claim: Claim) -> tuple[Match, ...]:
    ctx = Context(run.peers, replace(run.header, claim=claim.id))
    return (await look_up(ctx, setup, claim, await attach(ctx, setup.settings.media, claim))).matches
