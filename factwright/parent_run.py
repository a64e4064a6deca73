"""A run as the parent of another: what it hands down, and what the user has asked to change."""

import collections
import contextlib
import dataclasses
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from factwright import config, own_parts, own_prompts, runs
from factwright.engine import calibration_for
from factwright_bench.gold import findings
from factwright_bench.gold.findings import Findings
from factwright_core.domain import pipeline
from factwright_core.domain.calibration import Calibration
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import Scheme, load_scheme
from factwright_core.errors import InputError, require_limit
from factwright_core.runtime.parts import Part
from factwright_core.settings import Settings
from factwright_core.settings.setup import Setup
from factwright_formats.claims.gold_labels import label_in
from factwright_formats.gold_file import Gold, open_gold, write_gold
from factwright_record import recorded_settings
from factwright_record.reader import RunReader
from factwright_record.run_folder import Lineage, RunSpec
from factwright_record.store import SETUP

log = logging.getLogger("factwright")


class Parent:
    def __init__(
        self,
        record: RunReader,
        given: Mapping[str, object],
        file: str | os.PathLike[str] | None = None,
        *,
        only: Sequence[str] = (),
        limit: int | None = None,
    ) -> None:
        """`given` and `file` are the user's settings. `only` names claims by id."""
        self.record, self._file = record, file
        self.given, self._objects = own_parts.in_settings(given)
        self.spec = RunSpec(
            scheme=record.scheme(),
            calibration=record.meta("calibration", Calibration),
            integer_ids=record.meta("integer_ids", bool),
            upper_bound=record.meta("upper_bound", str),
        )
        self.fingerprint, self.setup = record.fingerprint(), recorded_settings.latest_setup(record)
        if not self.fingerprint:
            raise InputError(f"{record.path} has not checked a claim yet. Repeat the command that started it.")
        require_limit(limit)
        self.claims = [claim for claim in record.claims() if not only or claim.id in only]
        if missing := set(only) - {claim.id for claim in self.claims}:
            raise InputError(f"{record.path} has no claim {min(missing)!r}. Its results.jsonl lists the ids.")
        self.claims = self.claims[:limit]
        self._held = contextlib.ExitStack()
        self._gold = self._held.enter_context(open_gold(record.path / runs.GOLD))
        self._assessed = self._held.enter_context(findings.open_findings(record.path / findings.FILE))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def findings(self, claim: Claim) -> Findings:
        return self._assessed.get(claim.id) or Findings.of(self._gold.get(claim.id, Gold(id=claim.id)), claim.text)

    def settings(self, recorded: Setup) -> Settings:
        settings = config.load_settings(self.given, self._file, recorded_settings.inherited_settings(recorded.settings))
        settings = settings if "prompts" in self.given else replace(settings, prompts=None)
        return recorded_settings.with_tables_of(recorded.settings, settings)

    def prompts(self, recorded: Setup) -> dict[str, str]:
        """As the record has them, unless others are given."""
        stated = config.load_settings(self.given, self._file)
        if "prompts" in self.given:
            return own_prompts.load(stated)
        if stated.prompts:
            log.info("The run's own prompts are used. For today's, add --set prompts=%s.", stated.prompts)
        return recorded.prompts

    def parts(self, settings_by_name: Mapping[str, str]) -> dict[str, Part]:
        """A run may be a stranger's, so a function that it names is imported only if the user names it too."""
        stated = config.load_settings(self.given, self._file).own_parts
        for name, setting in settings_by_name.items():
            if name not in stated:
                flag = "--judge" if setting == "judge" else "--provider"
                raise InputError(
                    f"{self.record.path} was made with the function {name!r}, and a run cannot have code imported. "
                    f"If you trust it, give it again with {flag} (`{setting}=` in Python). Or give another."
                )
        return own_parts.find(settings_by_name, self._objects)

    def of_other_pipelines(self) -> list[Claim]:
        """The claims that today's agents would not check call for call as they were checked."""
        versions = self.record.pipelines(claim.id for claim in self.claims)
        return [claim for claim in self.claims if versions[claim.id][-1] != pipeline.VERSION]

    def by_setup(self) -> list[tuple[Setup, list[Claim]]]:
        """The claims of today's pipeline, grouped by what each was checked under."""
        others = {claim.id for claim in self.of_other_pipelines()}
        groups: dict[str | None, list[Claim]] = {}
        for claim in (claim for claim in self.claims if claim.id not in others):
            groups.setdefault(self.record.note_digest(claim.id, SETUP), []).append(claim)
        return [(self.record.note(claims[0].id, SETUP, Setup) or self.setup, claims) for claims in groups.values()]

    def spec_for(self, settings: Settings, lineage: Lineage, upper_bound: str | None) -> RunSpec:
        """The parent's labels unless others are given, and its calibration for as long as that suits."""
        scheme = load_scheme(settings.labels or "") if "labels" in self.given else self.spec.scheme
        if scheme != self.spec.scheme:
            collections.deque(self._gold_under(scheme), 0)  # only for its refusal
        calibration = self.spec.calibration
        if "calibration" in self.given:
            calibration = calibration_for(settings, scheme, self.claims)
        elif calibration and (calibration.scheme, calibration.judge) != (scheme, settings.model_for("judge")):
            calibration = None
        return dataclasses.replace(
            self.spec, scheme=scheme, calibration=calibration, lineage=lineage, upper_bound=upper_bound
        )

    def copy_gold(self, out: Path, scheme: Scheme) -> None:
        if self._gold:
            write_gold(out / runs.GOLD, self._gold_under(scheme), scheme)
        if self._assessed and not (out / findings.FILE).exists():
            findings.write_findings(out / findings.FILE, self._assessed.values())

    def _gold_under(self, scheme: Scheme) -> Iterator[Gold]:
        def converted(gold: Gold) -> Gold:
            if gold.label is None:
                return gold
            if label := label_in(scheme, gold.label):
                return replace(gold, label=label.name)
            raise InputError(
                f"labels: claim {gold.id} has the gold label {gold.label!r}, which no one label of the {scheme.name} "
                "scheme stands for. Choose another scheme."
            )

        return map(converted, self._gold.values())
