"""Manipulation and deepfake detectors, which are the user's own functions.

A detector is called with the file's own bytes and MIME type. It returns a score from 0 (untouched) to 1 (manipulated
or generated), a score and a line of explanation, or None for a file that it does not judge.
"""

import numbers
from collections.abc import Iterable

from factwright_core.domain.media import Detection, Media
from factwright_core.errors import PartError
from factwright_core.runtime.parts import Runner


async def detect(detectors: Iterable[Runner], media: Media) -> tuple[Detection, ...]:
    return tuple(filter(None, [await _detect(detector, media) for detector in detectors]))


async def _detect(detector: Runner, media: Media) -> Detection | None:
    name = detector.name
    try:
        answer = await detector.call(media.data, media.mime)
    except PartError as error:  # Someone else's code: its failure should not cost the claim.
        detail = f"The detector failed: {str(error).splitlines()[-1]}"
        return Detection(detector=name, detail=detail, traceback=str(error))
    if answer is None:
        return None
    score, detail = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, "")
    if not isinstance(score, numbers.Real) or not 0 <= float(score) <= 1:
        return Detection(detector=name, detail=f"The detector gave {answer!r:.80}, not a score from 0 to 1.")
    return Detection(detector=name, score=float(score), detail=str(detail))
