"""How many faithful sentences a verifier keeps, and how many wrong ones it stops, with the exact checks beside it.

python -m scripts.measure_verifier OUT                   the NLI encoder
python -m scripts.measure_verifier OUT MODEL API_BASE    a language model, in one call for each case
"""

import asyncio
import collections
import sys
from pathlib import Path

from factwright import articles
from factwright.config import load_settings
from factwright_actors.common.prompting import Model
from factwright_actors.writer import exact_checks
from factwright_actors.writer.llm import LlmWriter
from factwright_actors.writer.nli_verifier import NliVerifier
from factwright_cluster.runtime import driver
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_record.run_folder import open_record
from tests.support import article_sentences
from tests.support.in_process import without_ray


async def reviews(out: Path, given: dict[str, object], cases: list) -> list:
    engine = articles.engine(settings := load_settings(given))
    with open_record(out), without_ray():
        ctx = Context(await engine.actors(), Header(run=str(out)))
        verifier = (
            LlmWriter(ctx, Model.of(engine.setup, "writer")) if given else NliVerifier(ctx, settings.write.support)
        )
        try:
            return await together(verifier.review(brief, lines) for brief, lines, _ in cases)
        finally:
            await driver.close_record(ctx)
            await engine.close()


def main(out: str, model: str = "", api_base: str = "") -> None:
    given = {"model": model, "api_base": api_base, "llm.timeout": 3000} if model else {}
    cases = list(article_sentences.cases())
    right: dict[tuple[str, bool], list[bool]] = collections.defaultdict(list)
    for (brief, lines, wrong), review in zip(
        cases, asyncio.run(reviews(Path(out).absolute(), given, cases)), strict=True
    ):
        for line in lines:
            fault = exact_checks.fault(line, brief, lines) or review.faults.get(line.number)
            is_wrong = line.number in wrong
            for kind in (line.kind, "all"):
                right[kind, is_wrong].append(bool(fault) == is_wrong)
            if bool(fault) != is_wrong:
                print(f"{'Missed' if is_wrong else 'Stopped'}: {line.text} {fault or ''}")
    print("| Kind | Faithful, kept | Wrong, stopped |")
    for kind in sorted({kind for kind, _ in right}):
        print(
            f"| {kind} | " + " | ".join(f"{sum(right[kind, x])} of {len(right[kind, x])}" for x in (False, True)) + " |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
