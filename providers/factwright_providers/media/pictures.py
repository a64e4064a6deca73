"""Still pictures, between bytes and Pillow."""

import io
import struct
import warnings
from typing import Any

from PIL import ExifTags, Image

from factwright_providers.media.formats import sniff

FRAME_SIDE = 1600
"""The longest side of a decoded picture or key frame."""

DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
"""The ways in which Pillow and libheif report a damaged file."""

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")


def open_picture(data: bytes) -> Image.Image:
    """Reads the header only, so the size can be checked before any pixel is decoded."""
    formats: tuple[str, ...] = _FORMATS
    if sniff(data) == "image/heic":
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats = ("HEIF",)
    with warnings.catch_warnings(action="ignore"):
        return Image.open(io.BytesIO(data), formats=formats)


def exif(picture: Image.Image, directory: ExifTags.IFD | None = None) -> dict[int, Any]:
    """The tags of one directory, or none where it is damaged: the pixels may be sound all the same."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(picture.getexif().get_ifd(directory) if directory else picture.getexif())
    except DAMAGE:
        return {}


def upright(picture: Image.Image) -> Image.Image:
    """In RGB, as a viewer would show it: turned as its EXIF says, and on white where it is transparent."""
    picture.load()
    if (orientation := exif(picture).get(ExifTags.Base.Orientation)) in _TURNS:
        picture = picture.transpose(_TURNS[orientation])
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256).convert("L")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")


def load(jpeg: bytes) -> Image.Image:
    """The pixels of a `Frame`."""
    return upright(open_picture(jpeg))


def encode(picture: Image.Image, side: int = FRAME_SIDE, quality: int = 92) -> bytes:
    picture = picture.copy()
    picture.thumbnail((side, side), Image.Resampling.LANCZOS)
    picture.info.clear()
    out = io.BytesIO()
    picture.save(out, "JPEG", quality=quality)
    return out.getvalue()


def small_jpeg(jpeg: bytes, side: int = 1024, max_bytes: int = 500_000) -> bytes:
    """A `Frame`'s picture within both limits and without metadata, for a vision model or a provider."""
    picture = load(jpeg)
    side = min(side, max(picture.size))
    while len(out := encode(picture, side, quality=85)) > max_bytes:
        if side <= 16:
            raise ValueError(f"no JPEG fits in {max_bytes} bytes")
        side = side * 3 // 4
    return out
