"""From untrusted bytes to `Media`, or to an error that says what is wrong with them."""

from collections.abc import Iterator

from PIL import Image

from factwright_core.domain.media import Frame, Media
from factwright_core.errors import InputError
from factwright_core.settings.sections import MediaSettings
from factwright_providers.media import formats, pictures, video

MIN_SIDE = 16

_ANIMATED = ("image/gif", "image/png", "image/webp", "image/avif")


def decode(data: bytes, name: str, settings: MediaSettings) -> Media:
    """The picture or video in `data`. `name`, such as its path or URL, serves only to start an error."""
    import av

    place = name and f"{name}: "
    try:
        return _decode(data, settings)
    except InputError as error:
        raise InputError(f"{place}{error}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{place}{_too_many_pixels(settings)}") from None
    except (av.FFmpegError, *pictures.DAMAGE):
        raise InputError(f"{place}the file is damaged or cut short. Download or export it again.") from None


def _decode(data: bytes, settings: MediaSettings) -> Media:
    if not data:
        raise InputError("the file is empty. Download or export it again.")
    if len(data) > settings.max_bytes:
        raise InputError(
            f"the file has {len(data):,} bytes and the limit is {settings.max_bytes:,}. "
            "Give a smaller copy, or raise media.max_bytes."
        )
    mime = formats.sniff(data)
    if mime is None:
        what = "a web page or other markup" if data[:256].lstrip().startswith(b"<") else "something else"
        raise InputError(
            f"the content is not a picture or a video but {what}. "
            "Give a JPEG, PNG, WebP, GIF, HEIC, AVIF, MP4, MOV or WebM file."
        )
    if formats.is_cut_short(data, mime):
        raise EOFError
    if mime.startswith("video/"):
        with video.open_recording(data) as container:
            seconds = (container.duration or 0) / 1e6
            _check_length(seconds, settings)
            for stream in container.streams.video[:1]:
                if stream.codec_context is not None:
                    _check_pixels(stream.width * stream.height, settings)
        return _moving(data, mime, seconds, settings)
    picture = pictures.open_picture(data)
    _check_pixels(picture.width * picture.height, settings)
    if mime in _ANIMATED and getattr(picture, "is_animated", False):
        return _moving(data, mime, 0, settings)
    picture = pictures.upright(picture)
    _check_sides(picture)
    frames = (Frame(pictures.encode(picture)),)
    return Media(data=data, mime=mime, width=picture.width, height=picture.height, frames=frames)


def _moving(data: bytes, mime: str, seconds: float, settings: MediaSettings) -> Media:
    def checked() -> Iterator[video.Moment]:
        """Headers can lie or be silent, so the limits hold for what is decoded too."""
        nonlocal seconds
        for count, moment in enumerate(video.moments(data, mime)):
            if count >= video.MAX_FRAMES:
                raise InputError(f"the video has more than {video.MAX_FRAMES:,} frames. Give a shorter part.")
            _check_pixels(moment.pixels, settings)
            _check_length(moment.seconds, settings)
            seconds = max(seconds, moment.end)
            yield moment

    keys = video.key_moments(checked(), settings.key_frames, sampled=mime not in _ANIMATED)
    if not keys:
        raise EOFError
    first = keys[0].picture()
    _check_sides(first)
    return Media(
        data=data,
        mime=mime,
        width=first.width,
        height=first.height,
        seconds=round(seconds, 3),
        frames=tuple(Frame(pictures.encode(key.picture()), round(key.seconds, 3)) for key in keys),
    )


def _check_pixels(pixels: int, settings: MediaSettings) -> None:
    if pixels > settings.max_pixels:
        raise InputError(_too_many_pixels(settings))


def _too_many_pixels(settings: MediaSettings) -> str:
    return (
        f"the picture unpacks to more than the limit of {settings.max_pixels:,} pixels. "
        "Scale it down, or raise media.max_pixels."
    )


def _check_length(seconds: float, settings: MediaSettings) -> None:
    if seconds > settings.max_seconds:
        raise InputError(
            f"the video is longer than the limit of {settings.max_seconds:g} seconds. "
            "Give the part that matters, or raise media.max_seconds."
        )


def _check_sides(picture: Image.Image) -> None:
    if min(picture.size) < MIN_SIDE:
        raise InputError(
            f"the picture has only {picture.width} by {picture.height} pixels. "
            f"Give one with at least {MIN_SIDE} each way."
        )
