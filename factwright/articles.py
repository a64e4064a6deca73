"""Writes articles into a folder, for a run's results or a task's claims."""

import collections
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factwright import inputs
from factwright.engine import Batch, Engine, folder_or_scratch
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools, article_driver
from factwright_cluster.runtime.article_driver import ArticleJob, Written
from factwright_core.domain.articles import Article
from factwright_core.domain.results import Result, Usage
from factwright_core.errors import require_limit
from factwright_core.settings import Settings
from factwright_formats.articles import article_requests, pages
from factwright_formats.articles.publishing import IN_A_RUN, LINES, publish


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """What a folder of articles holds."""

    out: str
    written: int
    failed: dict[str, str]
    """Each claim's error, by id."""
    notices: dict[str, list[str]]
    """The ids of the articles that carry each code."""
    usage: Usage
    unjudged: int = 0
    """Claims of the run that have no verdict, and so no article."""

    def markdown(self) -> dict[str, str]:
        """Each article, by its claim's id."""
        lines = (Path(self.out) / LINES).read_bytes() if self.written else b""
        return {article.id: pages.markdown(article) for article in msgspec.json.Decoder(Article).decode_lines(lines)}


def engine(settings: Settings) -> Engine:
    """Only what writing needs, so that no corpus, search provider or judge has to be set up."""
    settings = replace(inputs.with_servers(settings), search_model=None, judge=None)
    return Engine(
        inputs.bare_setup(settings),
        [*actor_pools.services(settings, lazy=True), *actor_pools.agents(settings, "writer")],
    )


async def write(
    engine: Engine, wanted: Sequence[ArticleJob], out: Path, limit: int | None, watcher: Watcher[Written]
) -> list[Written]:
    """Writes the articles that `out` lacks. However that ends, its files hold every one that is finished."""
    require_limit(limit)
    settings = engine.setup.settings
    with article_driver.open_article_folder(out, settings, wanted) as opened:
        try:
            if left := [x for x in wanted[:limit] if x.claim.id not in opened.written]:
                actors = await engine.actors()
                watcher.started(opened.written.values(), len(left))
                await opened.write(actors, settings, left, watcher.ended)
        finally:
            ended = {x.id: opened.written[x.claim.id] for x in wanted if x.claim.id in opened.written}
            publish(out, {key: x.article for key, x in ended.items() if x.article})
    return list(ended.values())


async def check_and_write(engine: Engine, batch: Batch, out: Path | None) -> tuple[Result, Written | None]:
    with folder_or_scratch(out) as folder:
        result = await engine.check(batch, folder)
        if result.verdict is None:
            return result, None
        wanted, _ = article_requests.from_run(folder)
        return result, (await write(engine, wanted, folder / IN_A_RUN, None, Watcher()))[0]


def summary(out: Path, ended: Sequence[Written], unjudged: int = 0) -> Summary:
    notices = collections.defaultdict(list)
    for one in ended:
        for code in dict.fromkeys(notice.code for notice in (one.article.notices if one.article else ())):
            notices[code].append(one.id)
    return Summary(
        out=str(out),
        written=sum(one.article is not None for one in ended),
        failed={one.id: one.error for one in ended if one.error},
        notices=dict(notices),
        usage=sum((one.usage for one in ended), Usage()),
        unjudged=unjudged,
    )
