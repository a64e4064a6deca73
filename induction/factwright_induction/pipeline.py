"""Takes an archive through the stages, with the pool's folder as the record."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from factwright_actors.common.prompting import Model
from factwright_cluster.runtime import actor_pools, driver
from factwright_core.errors import DeadlineError, InputError, ModelError
from factwright_core.messages.journal import AskTotals, Spend
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.tasks import cancel, together
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_induction import step_cache
from factwright_induction.articles.files import Archive, Article
from factwright_induction.fingerprints import cues
from factwright_induction.fingerprints.fingerprint import Case, Fingerprint
from factwright_induction.messages import Distil, Induce, Induction, ReadArticle

FEWEST_ARTICLES = 5
_HOPELESS = 10
"""More failures than this, and than successes, show a fault that is not the articles'."""
_AT_ONCE = 16
_LOG_INTERVAL = 15

log = logging.getLogger("factwright")


@dataclass(frozen=True)
class Outcome:
    cases: list[Case]
    dropped: list[Case]
    failed: dict[str, str]
    """Why, by address."""
    new: int
    """Articles that were not in the record."""
    induction: Induction
    strategy: str
    notes: list[str]
    spend: Spend


def pools(settings: Settings) -> list[actor_pools.Pool]:
    learner = actor_pools.Pool("learner", "factwright_induction.learner.Learner", settings.workers)
    return [*actor_pools.services(settings, lazy=True), learner]


def require_enough(archive: Archive) -> None:
    if len(archive.articles) < FEWEST_ARTICLES:
        found = " ".join([f"There are only {len(archive.articles)} different article(s).", *archive.notes])
        raise InputError(f"{found} Learning needs at least {FEWEST_ARTICLES}, and does well with hundreds. Add more.")


async def learn(peers: Peers, setup: Setup, archive: Archive, folder: Path) -> Outcome:
    """`folder` is absolute, and has a record."""
    run, settings = Context(peers, Header(run=str(folder))), setup.settings
    try:
        reader = _ArticleReader(run, setup)
        read = await reader.all(archive.articles)
        cases, dropped = [x for x in read if x.fingerprint.steps], [x for x in read if not x.fingerprint.steps]
        notes = [*archive.notes, *_about_languages(dropped, settings)]
        if len(cases) < FEWEST_ARTICLES:
            if reader.failed:
                raise ModelError(f"too few articles could be read: {next(iter(reader.failed.values()))}")
            found = f"Only {len(cases)} of the {len(read):,} articles describe how the claim was checked."
            raise InputError(" ".join([found, *notes, f"Learning needs at least {FEWEST_ARTICLES}. Add fuller ones."]))
        log.info("Clustering %s fingerprints, and writing the blueprints and the strategy.", f"{len(cases):,}")
        induction, strategy = await _induce_and_distil(run, cases, dropped)
        spend = (await run.call(AskTotals())).run
    finally:
        await driver.close_record(run)
    return Outcome(cases, dropped, reader.failed, reader.new, induction, strategy, notes + induction.notes, spend)


async def _induce_and_distil(run: Context, cases: list[Case], dropped: list[Case]) -> tuple[Induction, str]:
    """Side by side, because a model folds the strategy one call at a time."""
    inducing = asyncio.ensure_future(run.call(Induce(cases=cases, dropped=dropped)))
    distilling = asyncio.ensure_future(run.call(Distil(cases=cases)))
    stages: list[Awaitable[object]] = [inducing, distilling]
    both = asyncio.ensure_future(together(stages))
    try:
        while not (await asyncio.wait([both], timeout=4 * _LOG_INTERVAL))[0]:
            left = " and ".join(
                name for name, x in (("blueprints", inducing), ("strategy", distilling)) if not x.done()
            )
            calls = (await run.call(AskTotals())).run.calls
            log.info("Still writing the %s%s.", left, f"; {calls:,} model calls so far" if calls else "")
        await both
    finally:
        await cancel([both])
    return inducing.result(), distilling.result()


class _ArticleReader:
    """Stage one. An article that fails is left out, and tried again by the next command."""

    def __init__(self, run: Context, setup: Setup) -> None:
        self._run, self._settings, self._model = run, setup.settings, Model.of(setup, "learner")
        self.new = 0
        self.failed: dict[str, str] = {}

    async def all(self, articles: Sequence[Article]) -> list[Case]:
        queue, cases, shown = enumerate(articles), dict[int, Case](), time.monotonic()

        async def work() -> None:
            nonlocal shown
            for position, article in queue:
                try:
                    cases[position] = Case.of(article, await self._one(article))
                except (ModelError, DeadlineError) as error:
                    self.failed[article.url or article.id] = str(error)
                    if len(self.failed) > max(_HOPELESS, len(cases)):
                        raise ModelError(f"most articles could not be read: {error}") from None
                if time.monotonic() - shown >= _LOG_INTERVAL:
                    shown = time.monotonic()
                    log.info("%s/%s articles fingerprinted", f"{len(cases):,}", f"{len(articles):,}")

        settings = self._settings
        at_once = settings.claims_at_once if settings.language_models else settings.concurrency or _AT_ONCE
        await together(work() for _ in range(at_once))
        return [cases[position] for position in sorted(cases)]

    async def _one(self, article: Article) -> Fingerprint:
        settings = self._settings
        header = replace(self._run.header, claim=article.id, deadline=time.time() + settings.timeout)
        ctx = Context(self._run.peers, header)

        async def read() -> Fingerprint:
            fingerprint = await ctx.call(ReadArticle(article=article))
            self.new += 1
            return fingerprint

        inputs = (self._model, settings.learn.article_characters)
        return await step_cache.once(ctx, "fingerprint", inputs, Fingerprint, read)


def _about_languages(dropped: Sequence[Case], settings: Settings) -> list[str]:
    unread = [x.fingerprint.language for x in dropped if not cues.has_phrases(x.fingerprint.language)]
    if settings.model != LOCAL or not unread:
        return []
    codes = ", ".join(sorted(set(unread)))
    return [f"Left out in languages without rules ({codes}), which a language model could read: {len(unread):,}."]
