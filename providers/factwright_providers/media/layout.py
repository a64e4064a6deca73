"""Telling a photograph from the graphics around it: frames, bars, captions and logos."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[Any]

_WINDOW = 31
_FLAT_SHARE = 0.3


def graphic_mask(grey: Pixels) -> Pixels:
    """True on flat ground and on the lettering upon it. A camera seldom leaves an area quite flat."""
    spread = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    flat = (spread <= 1).astype(np.float32)
    # Small print has no flat pixels between its strokes, but most of it is still the colour of its ground.
    ground = cv2.dilate(grey, np.ones((7, 7), np.uint8)), cv2.erode(grey, np.ones((7, 7), np.uint8))
    mask: Pixels = cv2.blur(flat, (_WINDOW, _WINDOW)) > _FLAT_SHARE
    for shade in _ground_shades(grey, flat):
        near = np.minimum(*(cv2.absdiff(extreme, np.full_like(grey, shade)) for extreme in ground)) <= 12
        exact = cv2.blur((np.abs(grey.astype(np.int16) - shade) <= 6).astype(np.float32), (15, 15))
        mask |= near & (exact > _FLAT_SHARE)
    return mask


def _ground_shades(grey: Pixels, flat: Pixels) -> list[int]:
    """The shades that each fill at least a fiftieth of the picture, quite flat."""
    counts = np.bincount(grey[flat > 0], minlength=256)
    return [int(shade) for shade in np.argsort(-counts, kind="stable")[:3] if counts[shade] > grey.size / 50]


def without_frame(picture: Image.Image) -> Image.Image | None:
    """The photograph inside a screenshot, or between bars or captions. None where there is no frame."""
    small = picture.convert("L")
    small.thumbnail((480, 480))
    grey = np.asarray(small)
    photo = cv2.morphologyEx((~graphic_mask(grey)).astype(np.uint8), cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    count, _, stats, _ = cv2.connectedComponentsWithStats(photo)
    if count < 2:
        return None
    left, top, width, height, _ = stats[1 + np.argmax(stats[1:, cv2.CC_STAT_AREA])]
    if not 0.05 < width * height / grey.size < 0.85:
        return None
    scale = picture.width / small.width
    return picture.crop((left * scale, top * scale, (left + width) * scale, (top + height) * scale))


def without_bars(picture: Image.Image) -> Image.Image:
    """Without the plain rows and columns at its edges."""
    grey = np.asarray(picture.convert("L"))
    rows, columns = (np.flatnonzero(grey.std(axis=axis) > 3) for axis in (1, 0))
    if not rows.size or not columns.size:
        return picture
    return picture.crop((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))
