"""Brings the sources that a person adds into the record, as pages."""

from pathlib import PurePath

from msgspec.structs import replace

from factwright_core.domain.dossiers import SuppliedPage
from factwright_core.domain.results import Supplied
from factwright_core.domain.revisions import Addition
from factwright_core.errors import UnusableError
from factwright_core.messages import wire
from factwright_core.messages.retrieval import Fetched, FetchPage, ReadCorpus, ReadFile
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_core.text import urls

_UNTITLED = "A supplied document"


async def read(ctx: Context, settings: Settings, source: Addition, author: str) -> SuppliedPage:
    fetched = await (_fetch(ctx, settings, source.url) if source.url else _open(ctx, source))
    if (page := fetched.page) is None:
        cure = (
            "Paste its text, or add a saved copy." if source.url else "Add a document or a web page, or paste the text."
        )
        raise UnusableError(f"{source.name} cannot be read: {fetched.problem}. {cure}")
    # A saved web page is cited by its canonical link.
    url = source.url or (page.url if urls.is_web(page.url) else f"urn:supplied:{wire.digest(source.data)[:12]}")
    title = source.title or page.title or ("" if urls.is_web(url) else _UNTITLED)
    digest = await ctx.store(wire.encode(replace(fetched, page=replace(page, url=url, title=title))))
    return SuppliedPage(url=url, digest=digest, supplied=Supplied(author, source.name))


async def _fetch(ctx: Context, settings: Settings, url: str) -> Fetched:
    """From the web if need be, even for a check that searched only a corpus."""
    if settings.uses_corpus:
        held = await ctx.call(ReadCorpus(url=url, claim=ctx.header.claim if settings.knowledge_store else None))
        if held.page:
            return held
    return await ctx.call(FetchPage(url=url))


async def _open(ctx: Context, source: Addition) -> Fetched:
    suffix = PurePath(source.file_name).suffix.lower() if source.file_name else ".txt"
    return await ctx.call(ReadFile(digest=await ctx.store(source.data), suffix=suffix))
