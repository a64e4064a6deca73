"""The text in a picture."""

import functools
import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from factwright_core.domain.media import Region, TextLine
from factwright_core.runtime.telemetry import disable_telemetry
from factwright_providers.media import pictures

_SIDE = 1280
_MIN_CONFIDENCE = 0.8
_BLOCK_GAP, _OTHER_SIZE = 0.7, 1.6
"""In heights of a line."""
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}


class PageLine(NamedTuple):
    """Distances are in pixels."""

    words: list[tuple[str, float, float]]
    """Each with the blank that follows it, and with its left and right edge."""
    legible: bool
    centre: tuple[float, float]
    length: float
    height: float
    tilt: float
    """In radians, clockwise."""


def read_text(jpeg: bytes) -> tuple[TextLine, ...]:
    """The lines in a `Frame`'s picture, top to bottom. Reads Latin, Chinese and Japanese script."""
    picture = pictures.load(jpeg)
    picture.thumbnail((_SIDE, _SIDE))
    if min(picture.size) < 16:
        return ()
    found = _engine()(np.ascontiguousarray(np.asarray(picture)[..., ::-1]))
    if not getattr(found, "txts", None):
        return ()
    lines = []
    for box, text, score in zip(found.boxes, found.txts, found.scores, strict=True):
        edges = np.clip(np.array([box.min(axis=0), box.max(axis=0)]) / picture.size, 0, 1).ravel()
        # Textures are often read as one stray character.
        if len(text.strip()) > 1:
            region = Region(*(round(float(edge), 3) for edge in edges))
            lines.append(TextLine(text.strip(), round(float(score), 3), region))
    return tuple(lines)


def as_laid_out(lines: Sequence[TextLine]) -> str:
    """A line of text for each row, and an empty one where a block ends: at a gap, or a change in the size of type."""
    text = lines[0].text if lines else ""
    for before, line in itertools.pairwise(lines):
        above, box = before.region, line.region
        low, high = sorted((above.bottom - above.top, box.bottom - box.top))
        if box.top < above.bottom - low / 2:
            text += " "
        else:
            text += "\n" if box.top - above.bottom < _BLOCK_GAP * low and high < _OTHER_SIZE * low else "\n\n"
        text += line.text
    return text


def read_page(picture: Image.Image, part: tuple[int, int, int, int]) -> list[PageLine]:
    """Every line in a part of an upright page, legible or not. A lone digit is kept: it may be a table's cell."""
    found = _engine(for_pages=True)(np.ascontiguousarray(np.asarray(picture.crop(part))[..., ::-1]))
    if not getattr(found, "txts", None):
        return []
    lines = []
    for box, text, score, pieces in zip(found.boxes, found.txts, found.scores, found.word_results, strict=False):
        (dx, dy), (x, y) = (box[1] - box[0] + box[2] - box[3]) / 2, box.mean(axis=0) + part[:2]
        words, rest = [], text
        for word, _, corners in filter(lambda piece: piece[2], pieces):
            rest = rest.partition(word)[2]
            xs = [float(part[0] + corner[0]) for corner in corners]
            words.append((word + " " * (not rest[:1].strip()), min(xs), max(xs)))
        size = math.hypot(dx, dy), math.dist(box[0], box[3])
        lines.append(PageLine(words, score >= _MIN_CONFIDENCE, (float(x), float(y)), *size, math.atan2(dy, dx)))
    return lines


@functools.cache
def _engine(for_pages: bool = False) -> Any:
    disable_telemetry()
    import rapidocr

    # Given no paths, RapidOCR would download any model that it missed.
    folder = Path(rapidocr.__file__).parent / "models"
    paths = {f"{stage}.model_path": str(folder / name) for stage, name in _MODELS.items()}
    options = {"Global.log_level": "error", "Global.text_score": _MIN_CONFIDENCE, "Det.limit_side_len": 320}
    if for_pages:
        # Turning lines one by one would make a 9 of a 6.
        options |= {"Global.text_score": 0, "Global.return_word_box": True, "Global.use_cls": False}
    return rapidocr.RapidOCR(params=paths | options)
