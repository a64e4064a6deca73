"""What learning found, as figures and as Report.md."""

import collections
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

import msgspec

from factwright_core.settings import Settings
from factwright_core.text import urls
from factwright_formats.tables import Table
from factwright_induction.fingerprints.fingerprint import Case, Profile
from factwright_induction.fingerprints.methods import OTHER, spaced
from factwright_induction.pipeline import Outcome
from factwright_induction.predictors.probe import ProbeEvaluation
from factwright_induction.synthesis.synthesiser import Procedure

MAPS = "maps.png"

_LISTED, _MISFITS = 6, 20


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    reasoner: str
    embedder: str
    seed: int
    articles: int
    verdict_only: int
    failed: int
    clustered: int
    noise: int
    clusters: int
    blueprints: dict[str, int]
    """The articles behind each."""
    repairs: int
    probe: ProbeEvaluation | None
    domains: int
    notes: list[str]


def summarise(outcome: Outcome, settings: Settings) -> Summary:
    procedures, predictors = outcome.induction.procedures, outcome.induction.predictors
    sizes = {procedure.blueprint.name: len(procedure.members) for procedure in procedures}
    remarks = {
        "There is no probe: it needs two blueprints with ten claims each.": not predictors.probe.labels,
        "No article links or names a source, so there are no domain priors.": not predictors.domains.labels,
    }
    return Summary(
        reasoner=settings.model,
        embedder=settings.encoders.embedder,
        seed=settings.learn.seed,
        articles=len(outcome.cases) + len(outcome.dropped) + len(outcome.failed),
        verdict_only=len(outcome.dropped),
        failed=len(outcome.failed),
        clustered=sum(sizes.values()),
        noise=len(outcome.cases) - sum(sizes.values()),
        clusters=sum(len(procedure.clusters) for procedure in procedures),
        blueprints=sizes,
        repairs=sum(len(procedure.repairs) for procedure in procedures),
        probe=outcome.induction.evaluation,
        domains=len(predictors.domains.labels),
        notes=[*outcome.notes, *(remark for remark, holds in remarks.items() if holds)],
    )


def headline(summary: Summary) -> str:
    failed = f", {summary.failed:,} could not be read" if summary.failed else ""
    return (
        f"Of {summary.articles:,} articles, {summary.verdict_only:,} gave only a verdict{failed} and "
        f"{summary.noise:,} fitted no cluster. The other {summary.clustered:,} formed {summary.clusters} cluster(s), "
        f"which gave {len(summary.blueprints)} blueprint(s) beside the generic one."
    )


def about_probe(probe: ProbeEvaluation | None) -> str:
    if probe is None:
        return "There were too few articles to try a probe on held-out ones."
    held = f"the {probe.tested:,} articles from {probe.since} on" if probe.since else f"{probe.tested:,} other articles"
    sure = f", and right on {probe.confident_accuracy:.1%} of those" if probe.confident_accuracy is not None else ""
    return (
        f"Fitted on {probe.trained:,} articles, the probe routes {probe.accuracy:.1%} of {held} correctly; always "
        f"choosing the commonest blueprint gets {probe.majority:.1%}. "
        f"It is confident about {probe.confident:.1%}{sure}."
    )


def markdown(outcome: Outcome, summary: Summary) -> str:
    procedures, cases = outcome.induction.procedures, outcome.cases
    blueprints = Table(
        ("Blueprint", "Articles", "Share", "Settled by", "Domains"), [_row(x, cases, summary) for x in procedures]
    )
    clusters = Table(
        ("Cluster", "Articles", "Blueprint", "Examples"),
        [
            (x.name, f"{len(x.members):,}", f"`{y.blueprint.name}`", "<br>".join(_link(cases[n]) for n in x.examples))
            for y in procedures
            for x in y.clusters
        ],
    )
    merges = [
        f"`{x.blueprint.name}` joins clusters {', '.join(cluster.name.partition(':')[0] for cluster in x.clusters)}."
        for x in procedures
        if x.clusters[1:]
    ]
    parts = [
        "# What was learned",
        f"Reasoner `{summary.reasoner}`, embedder `{summary.embedder}`, seed {summary.seed}. {headline(summary)}",
        _bullets(map(_plain, summary.notes), ""),
        f"![Fingerprints, coloured by cluster and by blueprint]({MAPS})",
        "## Blueprints",
        blueprints.markdown().rstrip(),
        "## Clusters",
        "A cluster is named after its commonest type of claim and decisive action. A letter marks half of a split.",
        clusters.markdown().rstrip(),
        "## Merges",
        _bullets(merges),
        "## Repairs",
        _bullets(f"`{x.blueprint.name}`: {_plain(change)}" for x in procedures for change in x.repairs),
        "## What did not fit",
        _misfits([*cases, *outcome.dropped]),
        "## Probe",
        about_probe(summary.probe),
    ]
    if outcome.failed:
        parts += ["## Not read", _bullets(_plain(f"{url}: {why}") for url, why in sorted(outcome.failed.items()))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _misfits(cases: Sequence[Case]) -> str:
    claims = [case for case in cases if case.fingerprint.claim_type == OTHER]
    steps = [(how, case) for case in cases for how in case.fingerprint.unlisted]
    parts = [
        f"Claims of no listed type: {len(claims):,} of {len(cases):,}.",
        _bullets(map(_link, claims[:_MISFITS]), ""),
        f"Steps that match no listed action, which only a language model can tell: {len(steps):,}.",
        _bullets((f"{_plain(how)} ({_link(case)})" for how, case in steps[:_MISFITS]), ""),
    ]
    return "\n\n".join(filter(None, parts))


def _row(procedure: Procedure, cases: Sequence[Case], summary: Summary) -> tuple[str, ...]:
    own, name = [cases[n] for n in procedure.members], procedure.blueprint.name
    decisive = [f"{spaced(action)} {x:.0%}" for action, x in Profile.of(own).decisive.items() if x >= 0.05]
    domains = collections.Counter(source.domain for case in own for source in case.fingerprint.sources)
    return (
        f"[{name}]({name}.yaml)",
        f"{len(own):,}",
        f"{len(own) / summary.clustered:.0%}",
        ", ".join(decisive[:_LISTED]),
        ", ".join(domain for domain, _ in domains.most_common(_LISTED)),
    )


def _link(case: Case) -> str:
    label = _plain(case.statement[:110] or case.url or "An article without a claim")
    return f"[{label}]({quote(case.url, safe=':/?=&%#')})" if urls.is_web(case.url) else label


def _plain(text: str) -> str:
    """Words from an article or a model, which must not act as markup. A table escapes its own bars."""
    return re.sub(r"([\\\[\]<>*`])", r"\\\1", " ".join(text.split()))


def _bullets(lines: Iterable[str], otherwise: str = "None.") -> str:
    return "\n".join(f"- {line}" for line in lines) or otherwise
