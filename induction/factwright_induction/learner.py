"""The actor that learns."""

import functools

from factwright_cluster.runtime.actor import Actor
from factwright_core.domain.learned import Library
from factwright_core.runtime.context import Context
from factwright_induction import clustering, reasoners, step_cache, strategy
from factwright_induction.articles.bodies import read_body
from factwright_induction.fingerprints.fingerprint import Fingerprint
from factwright_induction.messages import Distil, Induce, Induction, ReadArticle
from factwright_induction.predictors import probe
from factwright_induction.synthesis.synthesiser import Synthesiser


class Learner(Actor):
    async def on_read(self, ctx: Context, message: ReadArticle) -> Fingerprint:
        body = read_body(message.article)
        return await reasoners.learning(self.setup).fingerprint(ctx, message.article, body)

    async def on_induce(self, ctx: Context, message: Induce) -> Induction:
        settings, cases = self.settings, message.cases
        embed = functools.partial(step_cache.embed, embedder=settings.encoders.embedder)
        async with ctx.step("cluster") as step:
            rows = await embed(step, texts=[case.fingerprint.describe() for case in cases])
            inputs = (rows.tobytes(), settings.learn.seed, settings.learn.min_cluster, settings.learn.max_share)
            work = functools.partial(self.compute, lambda: clustering.find_clusters(rows, settings.learn))
            layout = await step_cache.once(step, "cluster", inputs, clustering.Clustering, work)
        notes = list(layout.notes)
        async with ctx.step("synthesise") as step:
            synthesiser = Synthesiser(step, settings, reasoners.learning(self.setup), cases, rows, notes)
            procedures, library = await synthesiser.pool(layout.labels)
        async with ctx.step("fit") as step:
            names = {cases[n].id: x.blueprint.name for x in procedures for n in x.members}
            stated = [case for case in sorted((*cases, *message.dropped), key=probe.age) if case.statement]
            claims = await embed(step, texts=[case.statement for case in stated], query=True)
            predictors, evaluation = await self.compute(lambda: probe.fit(settings, stated, claims, names))
        if not predictors.actions.labels:  # without claims, nothing can say which checks a claim needs
            library = Library()
        return Induction(procedures, library, predictors, evaluation, layout.positions, notes)

    async def on_distil(self, ctx: Context, message: Distil) -> str:
        async with ctx.step("strategy") as ctx:
            return await strategy.distil(ctx, self.settings, reasoners.learning(self.setup), message.cases)
