"""Brings a claim's files into the record. Only the driver needs to see the disk that they are on."""

import asyncio
from pathlib import Path

from factwright_core.claims import Claim
from factwright_core.context import Context
from factwright_core.errors import MediaError
from factwright_core.imaging import Attachment, DownloadMedia, OpenMedia
from factwright_core.media import MediaSettings


async def attach(ctx: Context, settings: MediaSettings, claim: Claim) -> tuple[Attachment, ...]:
    attachments = []
    for number, source in enumerate(claim.media, 1):
        if source.lower().startswith(("http://", "https://")):
            downloaded = await ctx.call(DownloadMedia(url=source))
            if (digest := downloaded.digest) is None:
                raise MediaError(f"{source}: {downloaded.problem}. Check the address, or give a saved copy.")
        else:
            digest = await ctx.store(await asyncio.to_thread(_read, Path(source), settings.max_bytes))
        opened = await ctx.call(OpenMedia(digest=digest))
        if opened.problem:
            raise MediaError(f"{source}: {opened.problem}")
        kind = "picture" if opened.stills[0].seconds is None else "video"
        attachments.append(Attachment(name=f"{kind} {number}", digest=digest, stills=opened.stills))
    return tuple(attachments)


def _read(path: Path, limit: int) -> bytes:
    try:
        if (size := path.stat().st_size) > limit:
            raise MediaError(
                f"{path}: the file has {size:,} bytes and the limit is {limit:,}. "
                "Give a smaller copy, or raise media.max_bytes."
            )
        return path.read_bytes()
    except OSError as error:
        raise MediaError(f"{path}: {error.strerror}. Check the path.") from None
