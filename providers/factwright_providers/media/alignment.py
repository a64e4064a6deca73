"""Ways in which one picture might lie upon another: from perceptual hashes, then from key points.

Each is an affine map, as every digital edit is. A second photograph of a scene has another
perspective, which no such map undoes.
"""

import functools
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from factwright_providers.media import pictures
from factwright_providers.media.layout import Pixels, graphic_mask

SIDE = 640
_SMALLEST_SIDE = 320
_KEY_POINTS = 1200
_HASH_DISTANCE = 48
"""Bits of 256. Generous, since a hash only proposes."""
_RATIO = 0.85
_MIN_INLIERS = 8
_FITS = 3


class Sample:
    """A picture at working size, with what is derived from it on demand."""

    def __init__(self, jpeg: bytes) -> None:
        picture = pictures.load(jpeg)
        longest = max(picture.size)
        scale = min(max(longest, _SMALLEST_SIDE), SIDE) / longest
        self.width, self.height = (max(1, round(side * scale)) for side in picture.size)
        self.enlarged = max(scale, 1)
        self.colour = np.asarray(picture.resize((self.width, self.height), Image.Resampling.LANCZOS))
        self.grey = cv2.cvtColor(self.colour, cv2.COLOR_RGB2GRAY)

    @functools.cached_property
    def graphic(self) -> Pixels:
        return graphic_mask(self.grey)

    @functools.cached_property
    def thumbnail(self) -> Pixels:
        return cv2.resize(self.grey, (64, 64), interpolation=cv2.INTER_AREA).astype(np.float32)

    @functools.cached_property
    def key_points(self) -> tuple[Pixels, Pixels]:
        """Their positions and RootSIFT descriptors."""
        sift = cv2.SIFT.create(contrastThreshold=0.01, enable_precise_upscale=True)
        points = _spread(list(sift.detect(self.grey, None)))
        if not points:
            return np.empty((0, 2), np.float32), np.empty((0, 128), np.float32)
        described, descriptors = sift.compute(self.grey, points)
        roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
        return np.array([point.pt for point in described], np.float32), roots


@functools.lru_cache(maxsize=48)
def sample(jpeg: bytes) -> Sample:
    return Sample(jpeg)


def _spread(points: list[cv2.KeyPoint]) -> list[cv2.KeyPoint]:
    """The strongest of each neighbourhood in turn, so that lettering cannot crowd out a soft photograph."""
    taken: dict[tuple[float, float], int] = {}
    ranked = []
    for point in sorted(points, key=lambda point: (-point.response, point.pt, point.angle)):
        cell = (point.pt[0] // 64, point.pt[1] // 64)
        taken[cell] = taken.get(cell, 0) + 1
        ranked.append((taken[cell], point))
    return [point for _, point in sorted(ranked, key=lambda pair: pair[0])[:_KEY_POINTS]]


def by_hash(copy: Sample, origin: Sample) -> Iterator[Pixels]:
    """Maps from origin to copy, edge to edge, for each of the eight flips and turns that hashes alike."""
    wanted = _hash(copy.thumbnail)
    for swap in (False, True):
        for down in (1, -1):
            for across in (1, -1):
                turned = (origin.thumbnail.T if swap else origin.thumbnail)[::down, ::across]
                if np.count_nonzero(_hash(turned) != wanted) <= _HASH_DISTANCE:
                    turn = np.diag([across * copy.width, down * copy.height])[:, :: -1 if swap else 1]
                    linear = turn / (origin.width, origin.height)
                    yield np.column_stack([linear, _middle(copy) - linear @ _middle(origin)])


def _hash(thumbnail: Pixels) -> Pixels:
    low = cv2.dct(np.ascontiguousarray(thumbnail))[1:17, 1:17]
    return np.asarray(low > np.median(low))


def _middle(picture: Sample) -> Pixels:
    return np.array([(picture.width - 1) / 2, (picture.height - 1) / 2])


def by_key_points(copy: Sample, origin: Sample) -> Iterator[Pixels]:
    """Maps from origin to copy. There can be several: a shared logo gives one, the photograph another."""
    points, descriptors = copy.key_points
    origin_points, origin_descriptors = origin.key_points
    if min(len(points), len(origin_points)) < _MIN_INLIERS:
        return
    for mirrored in (False, True):
        ours, theirs = _pairs(_mirrored(descriptors) if mirrored else descriptors, origin_descriptors)
        source, target = origin_points[theirs], points[ours]
        for _ in range(_FITS):
            if len(source) < _MIN_INLIERS:
                break
            affine, flags = cv2.estimateAffine2D(source, target, ransacReprojThreshold=2, maxIters=1000)
            if affine is None:
                break
            inliers = flags.ravel() > 0
            if len(np.unique(target[inliers].round(), axis=0)) < _MIN_INLIERS:
                break
            if _is_plausible(affine[:, :2], mirrored):
                yield affine
            source, target = source[~inliers], target[~inliers]


def _mirrored(descriptors: Pixels) -> Pixels:
    """What SIFT would give for the mirror image: its rows of cells and its directions run backwards."""
    return descriptors.reshape(-1, 4, 4, 8)[:, ::-1, :, -np.arange(8)].reshape(-1, 128)


def _pairs(ours: Pixels, theirs: Pixels) -> tuple[Pixels, Pixels]:
    """The key points that are each other's nearest, and clearly so."""
    likeness = ours @ theirs.T
    rows, nearest = np.arange(len(ours)), likeness.argmax(axis=1)
    best = likeness[rows, nearest]
    mutual = best >= likeness.max(axis=0)[nearest]
    likeness[rows, nearest] = -1
    chosen = mutual & (1 - best < _RATIO**2 * (1 - likeness.max(axis=1)))
    return rows[chosen], nearest[chosen]


def _is_plausible(linear: Pixels, mirrored: bool) -> bool:
    most, least = np.linalg.svd(linear, compute_uv=False)
    return bool((np.linalg.det(linear) < 0) == mirrored and least > 1 / 8 and most < min(8, 2.5 * least))
