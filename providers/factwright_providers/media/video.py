"""Videos and animations as a stream of moments, and the choice of key frames among them."""

import functools
import io
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from factwright_core.errors import InputError
from factwright_providers.media import formats
from factwright_providers.media.pictures import open_picture, upright

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

THUMBNAIL_SIDE = 96
MAX_FRAMES = 120_000
PIXEL_BUDGET = 4_000_000_000
"""About a minute of full HD. Of a video with more, only the frames that stand alone are decoded."""

_SAMPLE_SECONDS = 0.2
_NEW_SCENE = 12.0
"""The mean difference, out of 255, from every key frame so far."""
_BLANK = 4.0


@dataclass(frozen=True)
class Moment:
    seconds: float
    end: float
    pixels: int
    thumbnail: Callable[[], Image.Image]
    """Small and square, and much quicker than `picture`."""
    picture: Callable[[], Image.Image]


def open_recording(data: bytes) -> "InputContainer":
    import av

    if (demuxer := formats.demuxer(data)) is None:
        raise InputError("the file is not a recording.")
    return av.open(io.BytesIO(data), "r", format=demuxer, metadata_errors="replace")


def moments(data: bytes, mime: str) -> Iterator[Moment]:
    return _video_moments(data) if mime.startswith("video/") else _animation_moments(data)


def key_moments(stream: Iterable[Moment], limit: int, sampled: bool = True) -> list[Moment]:
    """The first moment of each scene. Beyond `limit`, those most like an earlier one give way.

    Unless it is `sampled`, every moment is looked at: each frame of an animation may be a picture of its own.
    """
    kept: list[tuple[Moment, NDArray[np.float32]]] = []
    first, due = None, 0.0
    for moment in stream:
        first = first or moment
        if sampled and moment.end <= due:
            continue
        due = moment.seconds + _SAMPLE_SECONDS
        look = np.asarray(moment.thumbnail().reduce(4), np.float32)
        if look.std(axis=(0, 1)).max() < _BLANK or any(_distance(look, old) < _NEW_SCENE for _, old in kept):
            continue
        kept.append((moment, look))
        if len(kept) > limit:
            pairs = itertools.combinations(range(len(kept)), 2)
            del kept[min(pairs, key=lambda pair: _distance(kept[pair[0]][1], kept[pair[1]][1]))[1]]
    return [moment for moment, _ in kept] or ([first] if first else [])


def _distance(a: NDArray[np.float32], b: NDArray[np.float32]) -> float:
    return float(np.abs(a - b).mean())


def _video_moments(data: bytes) -> Iterator[Moment]:
    with open_recording(data) as container:
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise InputError("the file holds no video that can be decoded. Give a picture or a video.")
        stream = container.streams.video[0]
        rate = float(stream.average_rate or 25)
        length = (container.duration or 0) / 1e6
        if length * rate * stream.width * stream.height > PIXEL_BUDGET:
            stream.codec_context.skip_frame = "NONKEY"
        aspect = min(max(float(stream.sample_aspect_ratio or 1), 0.25), 4)
        start, pixels = None, 0
        for number, frame in enumerate(container.decode(stream)):
            pixels += frame.width * frame.height
            if pixels > 4 * PIXEL_BUDGET:
                raise _too_much("video", 4 * PIXEL_BUDGET)
            time = number / rate if frame.pts is None else frame.time
            start = time if start is None else start
            yield Moment(
                time - start,
                time - start + 1 / rate,
                frame.width * frame.height,
                functools.partial(_shown, frame, THUMBNAIL_SIDE, THUMBNAIL_SIDE),
                functools.partial(_shown, frame, max(1, round(frame.width * aspect)), frame.height),
            )


def _shown(frame: "VideoFrame", width: int, height: int) -> Image.Image:
    pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
    return Image.fromarray(pixels).rotate(frame.rotation, expand=True)


def _animation_moments(data: bytes) -> Iterator[Moment]:
    seconds, pixels = 0.0, 0
    for frame in ImageSequence.Iterator(open_picture(data)):
        pixels += frame.width * frame.height
        if pixels > PIXEL_BUDGET // 4:
            raise _too_much("animation", PIXEL_BUDGET // 4)
        picture = upright(frame)
        end = seconds + (frame.info.get("duration") or 100) / 1000
        thumbnail = functools.partial(picture.resize, (THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.BOX)
        yield Moment(seconds, end, frame.width * frame.height, thumbnail, picture.copy)
        seconds = end


def _too_much(what: str, pixels: int) -> InputError:
    return InputError(f"the {what} unpacks to more than {pixels:,} pixels. Shorten it or scale it down.")
