"""Brings a claim's files into the record. Only the driver needs to see the disk that they are on."""

import asyncio
from pathlib import Path

from factwright_core.domain.claims import Claim
from factwright_core.domain.media import Attachment, read_file
from factwright_core.errors import InputError, MediaError
from factwright_core.messages.media import DownloadMedia, OpenMedia
from factwright_core.runtime.context import Context
from factwright_core.settings.sections import MediaSettings
from factwright_core.text import urls


async def attach(ctx: Context, settings: MediaSettings, claim: Claim) -> tuple[Attachment, ...]:
    """A path that is not absolute lies within the run's folder."""
    attachments = []
    for number, source in enumerate(claim.media, 1):
        if urls.is_web(source):
            downloaded = await ctx.call(DownloadMedia(url=source))
            if (digest := downloaded.digest) is None:
                raise MediaError(f"{source}: {downloaded.problem}. Check the address, or give a saved copy.")
        else:
            try:
                digest = await ctx.store(await asyncio.to_thread(read_file, Path(ctx.header.run, source), settings))
            except InputError as error:  # it fails this claim, and not the run
                raise MediaError(str(error)) from None
        opened = await ctx.call(OpenMedia(digest=digest))
        if opened.problem:
            raise MediaError(f"{source}: {opened.problem}")
        kind = "picture" if opened.stills[0].seconds is None else "video"
        attachments.append(Attachment(name=f"{kind} {number}", digest=digest, stills=opened.stills))
    return tuple(attachments)
