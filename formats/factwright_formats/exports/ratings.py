"""Editors' ratings as a labelled claims file."""

import collections
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from factwright_core.domain.claims import Claim
from factwright_core.domain.results import EditorsRating
from factwright_core.text import urls
from factwright_formats.claims.archives import CLAIM_FILES
from factwright_formats.exports.formats import Document, as_json
from factwright_record.reader import RunReader


class Rated(NamedTuple):
    run: Path
    claim: Claim
    rating: EditorsRating
    digests: tuple[str, ...]
    """Of its media, in the run's record."""


def latest(runs: Iterable[Path]) -> list[Rated]:
    """The last rating that each claim was given, so that no claim counts twice."""
    found = sorted((one for run in runs for one in _rated_in(run)), key=lambda one: one.rating.time)
    return list({(x.claim.text, x.claim.date, x.claim.claimant, x.digests): x for x in found}.values())


def document(rated: Sequence[Rated]) -> Document:
    """It names media as their checks did."""

    def items() -> Iterator[dict[str, Any]]:
        return _rows(rated, [one.claim.media for one in rated])

    uploads = any(not (urls.is_web(x) or PurePath(x).is_absolute()) for one in rated for x in one.claim.media)
    warnings = ("Some claims have uploaded files. To include them, give --out a name that ends in .zip.",) * uploads
    return Document(
        items=items,
        text=lambda: as_json(items()),
        claims=len(rated),
        encoding="utf-8",
        failed=0,
        pending=0,
        warnings=warnings,
    )


def write_zip(rated: Sequence[Rated], file: IO[bytes]) -> None:
    """With the media, so that it can be run anywhere."""
    with zipfile.ZipFile(file, "w") as archive:
        media = [[f"media/{digest}" for digest in one.digests] for one in rated]
        archive.writestr(CLAIM_FILES[0], "".join(as_json(_rows(rated, media))))
        for digest, run in {digest: one.run for one in rated for digest in one.digests}.items():
            with RunReader(run) as record:
                archive.writestr(f"media/{digest}", record.blob(digest))


def _rated_in(run: Path) -> Iterator[Rated]:
    with RunReader(run) as record:
        for result in record.each_result():
            if result.rating and result.verdict and (claim := record.claim(result.id)):
                dossier = record.dossier(claim.id)
                yield Rated(run, claim, result.rating, tuple(x.digest for x in dossier.media) if dossier else ())


def _rows(rated: Sequence[Rated], media: Sequence[Sequence[str]]) -> Iterator[dict[str, Any]]:
    met: collections.Counter[str] = collections.Counter()
    for (_, claim, rating, _), files in zip(rated, media, strict=True):
        met[claim.id] += 1  # different runs may have used one id
        yield {
            "id": claim.id if met[claim.id] == 1 else f"{claim.id} ({met[claim.id]})",
            "claim": claim.text,
            "label": rating.label,
            "date": claim.date and claim.date.isoformat(),
            "claimant": claim.claimant,
            "language": claim.language,
            "media": list(files),
            "review_url": list(claim.review_urls),
            "review_date": claim.review_date and claim.review_date.isoformat(),
            "rated_by": rating.author,
            "rated_at": rating.time.isoformat(timespec="seconds"),
            "note": rating.note,
        }
