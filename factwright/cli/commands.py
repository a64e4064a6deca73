"""One function a command."""

import sys
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import msgspec

from factwright import config, runs
from factwright.background import Job
from factwright.cli import display, health
from factwright.cli.arguments import SETTING
from factwright.cli.progress import Progress
from factwright_bench import scoring
from factwright_bench.datasets import read_claims
from factwright_core.errors import InputError


@dataclass(frozen=True)
class Report:
    value: object
    for_people: str
    exit_code: int = 0

    def as_json(self) -> str:
        return msgspec.json.encode(self.value).decode()


def check(arguments: Namespace) -> Report:
    from factwright.api import Checker

    with Checker(config=arguments.config, **_given(arguments)) as checker:
        result = checker.check(
            arguments.text, media=arguments.media, date=arguments.date, claimant=arguments.claimant, out=arguments.out
        )
    return Report(result, display.result(result), int(result.status == "failed"))


def run(arguments: Namespace) -> Report:
    from factwright.engine import Batch, Engine, Watcher
    from factwright.inputs import load_setup

    settings, out = config.load_settings(_given(arguments), arguments.config), Path(arguments.out)
    batch, engine = Batch.read(Path(arguments.claims), settings), Engine(load_setup(settings))
    try:
        with Progress() as progress:
            results = Job(engine.run(batch, out, arguments.limit, Watcher(progress.start, progress.advance))).wait()
    finally:
        Job(engine.close()).wait()
    scores = runs.score(out)
    verdicts = [f"{display.result(result)}\n\n{'-' * 60}" for result in results if arguments.show]
    where = f"Results are in {out / 'results.jsonl'}."
    if scores.failed:
        print("Repeat the command to retry the claims that failed.", file=sys.stderr)
    return Report(scores, "\n\n".join([*verdicts, scoring.describe(scores), where]), int(scores.failed > 0))


def inspect(arguments: Namespace) -> Report:
    file = read_claims(Path(arguments.file))
    for note in file.notes:
        print(f"{arguments.file}: {note}", file=sys.stderr)
    return Report(file.records(), display.claim_file(file))


def score(arguments: Namespace) -> Report:
    scores = runs.score(arguments.run)
    return Report(scores, scoring.describe(scores))


def doctor(arguments: Namespace) -> Report:
    findings = health.examine(_given(arguments), arguments.config)
    return Report(findings, display.health(findings), 0 if all(finding.ok for finding in findings) else 2)


def _given(arguments: Namespace) -> dict[str, object]:
    given: dict[str, object] = {}
    for pair in arguments.set:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set {pair}: write NAME=VALUE, such as search.pages=8.")
        given[name.strip()] = value
    flags = {name.removeprefix(SETTING): x for name, x in vars(arguments).items() if name.startswith(SETTING)}
    return given | {name: value for name, value in flags.items() if value is not None}
