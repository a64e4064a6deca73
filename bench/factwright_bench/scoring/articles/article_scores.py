"""The task's four measures. Citation recall and precision are ALCE's (Gao et al., 2023). The official scorer's
models and splitting are unknown, so these scores are approximate."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean

import msgspec

from factwright_bench.scoring.articles.entailment import Question
from factwright_core.domain.articles import Cited
from factwright_formats.articles import citations
from factwright_formats.articles.checkthat import TaskClaim
from factwright_formats.articles.predictions import Submission

Decide = Callable[[Iterable[Question]], Mapping[Question, bool]]

_COUNTED = 3
"""Citations of one sentence."""
_AT_ONCE = 20
"""Articles. Their sentences share batches."""
_SHOWN = 10


class Unsupported(msgspec.Struct, frozen=True):
    sentence: str
    reason: str


class ArticleScores(msgspec.Struct, frozen=True, kw_only=True):
    id: int | str
    mean: float | None
    entailment: float | None
    """None without a reference article, and so is the mean."""
    citation_recall: float
    citation_precision: float
    coverage: float
    sentences: int
    covered: tuple[str, ...]
    unsupported: tuple[Unsupported, ...]


class Scores(msgspec.Struct, frozen=True, kw_only=True):
    approximate: bool = True
    model: str
    claims: int
    missing: int
    """Claims without an article. They score 0."""
    with_reference: int
    mean: float | None
    entailment: float | None
    citation_recall: float
    citation_precision: float
    coverage: float
    problems: list[str]
    articles: list[ArticleScores]


def score(
    submission: Submission,
    items: Sequence[TaskClaim],
    decide: Decide,
    model: str,
    advance: Callable[[int, int], object] = lambda done, claims: None,
) -> Scores:
    scored: list[ArticleScores] = []
    for start in range(0, len(items), _AT_ONCE):
        cases = [_Case(item, submission.articles.get(item.claim.id, "")) for item in items[start : start + _AT_ONCE]]
        answers = decide(itertools.chain.from_iterable(case.questions() for case in cases))
        scored += [case.scores(answers) for case in cases]
        advance(len(scored), len(items))
    entailments = [x.entailment for x in scored if x.entailment is not None]
    entailment = fmean(entailments) if entailments else None
    recall, precision = fmean(x.citation_recall for x in scored), fmean(x.citation_precision for x in scored)
    coverage = fmean(x.coverage for x in scored)
    return Scores(
        model=model,
        claims=len(items),
        missing=sum(item.claim.id not in submission.articles for item in items),
        with_reference=len(entailments),
        mean=None if entailment is None else fmean((entailment, recall, precision, coverage)),
        entailment=entailment,
        citation_recall=recall,
        citation_precision=precision,
        coverage=coverage,
        problems=submission.problems,
        articles=scored,
    )


class _Case:
    def __init__(self, item: TaskClaim, article: str) -> None:
        self._item, self._reference = item, item.reference()
        self._sentences = citations.parse(article, item.sources)
        cited = {url for sentence in self._sentences for url in sentence.urls}
        self._texts = {url: item.document(url).text for url in item.sources if url in cited}

    def questions(self) -> Iterator[Question]:
        for sentence in self._sentences:
            if self._reference:
                yield (self._reference,), sentence.text
            for size in range(1, len(counted := self._counted(sentence)) + 1):
                yield from (self._question(urls, sentence) for urls in itertools.combinations(counted, size))

    def scores(self, answers: Mapping[Question, bool]) -> ArticleScores:
        credited: list[str] = []
        unsupported = []
        for sentence in self._sentences:
            urls = self._counted(sentence)
            if not urls or not answers[self._question(urls, sentence)]:
                reason = "not entailed" if urls else "unknown source" if sentence.urls else "no citation"
                unsupported.append(Unsupported(sentence.text, reason))
                continue
            for place, url in enumerate(urls):
                others = urls[:place] + urls[place + 1 :]
                if answers[self._question((url,), sentence)] or not answers[self._question(others, sentence)]:
                    credited.append(url)
        total, counted = len(self._sentences), sum(len(self._counted(sentence)) for sentence in self._sentences)
        recall, precision = (total - len(unsupported)) / max(1, total), len(credited) / max(1, counted)
        coverage = len(set(credited)) / max(1, len(self._item.sources))
        entailment = None
        if self._reference:
            entailment = sum(answers[(self._reference,), x.text] for x in self._sentences) / max(1, total)
        return ArticleScores(
            id=self._item.id,
            mean=None if entailment is None else fmean((entailment, recall, precision, coverage)),
            entailment=entailment,
            citation_recall=recall,
            citation_precision=precision,
            coverage=coverage,
            sentences=total,
            covered=tuple(dict.fromkeys(credited)),
            unsupported=tuple(unsupported),
        )

    def _counted(self, sentence: Cited) -> tuple[str, ...]:
        return sentence.urls[:_COUNTED] if all(url in self._texts for url in sentence.urls) else ()

    def _question(self, urls: Sequence[str], sentence: Cited) -> Question:
        return tuple(self._texts[url] for url in urls), sentence.text


def describe(scores: Scores) -> str:
    def row(name: object, one: Scores | ArticleScores) -> str:
        values = (one.mean, one.entailment, one.citation_recall, one.citation_precision, one.coverage)
        return f"{name!s:<18}" + "".join(f"{'-' if x is None else f'{x:.3f}':>12}" for x in values)

    titles = ("Mean", "Entailment", "Recall", "Precision", "Coverage")
    header = f"{'Claim':<18}" + "".join(f"{title:>12}" for title in titles)
    lines = [header]
    for article in scores.articles:
        lines.append(row(article.id, article))
        lines += [f"    {x.reason}: {x.sentence}" for x in article.unsupported]
    lines += ["", header, row(f"All {scores.claims:,}", scores), ""]
    lines.append(f"Approximate: judged by {scores.model}, and not by the task's own scorer.")
    if scores.missing:
        lines.append(f"Claims without an article, which score 0: {scores.missing:,}.")
    if scores.with_reference < scores.claims:
        lines.append(f"Entailment is over the {scores.with_reference:,} claims that have a reference article.")
    return "\n".join([*lines, describe_format(scores.problems)])


def describe_format(problems: Sequence[str]) -> str:
    if not problems:
        return "The format is valid."
    rest = [f"and {len(problems) - _SHOWN:,} more (see --json)"] if len(problems) > _SHOWN else []
    return "\n  ".join(["The format is not valid:", *problems[:_SHOWN], *rest])
