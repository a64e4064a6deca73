"""Published data sets, recognised by their keys and put into our own columns."""

import re
from collections.abc import Callable
from typing import Any

import msgspec

from factwright_bench.datasets.gold_labels import label_in, veritas_label
from factwright_bench.datasets.rows import Row, Table, match_columns
from factwright_core.errors import InputError
from factwright_core.labels import SCHEMES

Record = dict[str, Any]

_MEDIA_TOKEN = re.compile(r"\s*<(?:image|video):\d+>\s*")
_WATCLAIMCHECK_RATINGS = {0: "false", 1: "misleading", 2: "true"}


def recognise(table: Table) -> Table | None:
    """`table` in our columns, plus `score` and `evidence`, if it is a data set that we know."""
    for name, scheme, matches, convert in _DATA_SETS:
        if any(matches(row.values) for row in table.rows):
            rows = [Row(row.place, _converted(row, name, convert)) for row in table.rows]
            return Table(name, rows, typed=True, scheme=scheme)
    return None


def _converted(row: Row, name: str, convert: Callable[[Record], Record]) -> Record:
    """What `convert` finds, over the fields that go by names of ours."""
    named = row.fields(match_columns(row.values, row.place))
    try:
        found = convert(row.values)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`")
        raise InputError(f"{row.place}: not a claim as {name} files have them ({problem}). Correct it.") from None
    return {
        **{key: value for key, value in named.items() if not isinstance(value, dict)},
        **{key: value for key, value in found.items() if value is not None},
        "review_url": [named.get("review_url"), found.get("review_url")],
    }


class _Answer(msgspec.Struct):
    source_url: str | None = None


class _Question(msgspec.Struct):
    answers: list[_Answer] | None = None


class _Averitec(msgspec.Struct):
    questions: list[_Question] | None = None


def _is_averitec(record: Record) -> bool:
    marks = {"fact_checking_article", "reporting_source", "location_ISO_code", "required_reannotation"}
    return "claim" in record and (bool(marks & record.keys()) or {"questions", "claim_date"} <= record.keys())


def _averitec(record: Record) -> Record:
    questions = msgspec.convert(record, _Averitec).questions or []
    day_first = re.fullmatch(r"\s*(\d\d?)-(\d\d?)-(\d{4})\s*", str(record.get("claim_date")))
    return {
        "date": day_first and "-".join(reversed(day_first.groups())),
        "evidence": [answer.source_url for question in questions for answer in question.answers or []],
    }


class _Rated(msgspec.Struct):
    score: float | None = None


class _Rating(msgspec.Struct):
    integrity: _Rated | float | None = None


class _Medium(msgspec.Struct):
    type: str = "image"
    file_path: str | None = None
    file_name: str = ""


class _Review(msgspec.Struct):
    url: str | None = None
    published: str | None = None


class _Veritas(_Rating):
    verdict: _Rating | None = None
    media: list[_Medium | str] | None = None
    reviews: list[_Review] | None = None


def _is_veritas(record: Record) -> bool:
    media, verdict = record.get("media"), record.get("verdict")
    return "text" in record and (
        "integrity" in record
        or (isinstance(verdict, dict) and "integrity" in verdict)
        or ("claim_id" in record and "reviews" in record)
        or (isinstance(media, list) and any(map(_is_veritas_medium, media)))
    )


def _is_veritas_medium(item: object) -> bool:
    return isinstance(item, dict) and ("file_path" in item or "file_name" in item)


def _veritas(record: Record) -> Record:
    claim = msgspec.convert(record, _Veritas, strict=False)
    integrity = (claim.verdict or claim).integrity
    score = integrity.score if isinstance(integrity, _Rated) else integrity
    if score is not None and not -1 <= score <= 1:
        raise msgspec.ValidationError(f"the integrity score {score} is not between -1 and 1")
    text, reviews = record.get("text"), claim.reviews or []
    first_review = min((review.published for review in reviews if review.published), default=None)
    return {
        "claim": _MEDIA_TOKEN.sub(" ", text) if isinstance(text, str) else text,
        "media": [x if isinstance(x, str) else x.file_path or f"{x.type}s/{x.file_name}" for x in claim.media or []],
        "label": None if score is None else veritas_label(score),
        "score": score,
        "review_url": [review.url for review in reviews],
        "review_date": first_review,
    }


class _Metadata(msgspec.Struct):
    premise_articles: dict[str, Any] | None = None


class _Ruling(msgspec.Struct):
    rating: int | None = None
    original_rating: str | bool | None = None
    review_url: str | None = None


class _WatClaimCheck(msgspec.Struct):
    metadata: _Metadata
    label: _Ruling | None = None


def _is_watclaimcheck(record: Record) -> bool:
    return "claim" not in record and isinstance(record.get("metadata"), dict) and "claim" in record["metadata"]


def _watclaimcheck(record: Record) -> Record:
    claim = msgspec.convert(record, _WatClaimCheck, strict=False)
    metadata, review = record["metadata"], claim.label or _Ruling()
    if review.rating is not None and review.rating not in _WATCLAIMCHECK_RATINGS:
        raise msgspec.ValidationError(f"the rating {review.rating} is not 0, 1 or 2")
    # The reviewer's own word comes first: the data set files "pants-fire" under partly true.
    worded = label_in(SCHEMES["default"], str(review.original_rating))
    rated = None if review.rating is None else _WATCLAIMCHECK_RATINGS[review.rating]
    return {
        **{key: metadata.get(key) for key in ("id", "claim", "claimant", "review_date")},
        "date": metadata.get("claim_date"),
        "label": worded.name if worded else rated,
        "review_url": review.review_url,
        "evidence": list(claim.metadata.premise_articles or ()),
    }


_DATA_SETS = (
    ("watclaimcheck", "default", _is_watclaimcheck, _watclaimcheck),
    ("veritas", "veritas7", _is_veritas, _veritas),
    ("averitec", "averitec", _is_averitec, _averitec),
)
