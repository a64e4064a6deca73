"""What a file says of itself: EXIF and XMP in a picture, tags in a video."""

import datetime
import html
import math
import re
from collections.abc import Mapping
from typing import Any

from PIL.ExifTags import GPS, IFD, Base

from factwright_core.domain.media import Media, Metadata
from factwright_providers.media.pictures import exif, open_picture
from factwright_providers.media.video import open_recording

_AI_SOURCE = re.compile(r"digitalsourcetype/((?:compositeWithT|t)rainedAlgorithmicMedia)\b")
_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")
_APPLE = "com.apple.quicktime."


def read_metadata(media: Media) -> Metadata:
    """Fields that are absent or unreadable stay empty."""
    return _of_video(media) if media.mime.startswith("video/") else _of_picture(media)


def ai_markers(text: str) -> tuple[str, ...]:
    return tuple(sorted(set(_AI_SOURCE.findall(text))))


def parse_time(value: object, offset: object = None) -> datetime.datetime | None:
    """From ISO 8601, or from EXIF's `2020:01:31 12:00:00` and its separate offset."""
    text = re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", _text(value))
    for spelling in (text + _text(offset), text):
        try:
            return datetime.datetime.fromisoformat(spelling)
        except ValueError:
            continue
    return None


def _of_picture(media: Media) -> Metadata:
    picture = open_picture(media.data)
    main, shot, gps = exif(picture), exif(picture, IFD.Exif), exif(picture, IFD.GPSInfo)
    packet = picture.info.get("xmp") or b""
    xmp = packet.decode(errors="replace") if isinstance(packet, bytes) else packet
    return Metadata(
        taken=parse_time(shot.get(Base.DateTimeOriginal), shot.get(Base.OffsetTimeOriginal))
        or parse_time(_xmp_value(xmp, "exif:DateTimeOriginal", "photoshop:DateCreated")),
        modified=parse_time(main.get(Base.DateTime), shot.get(Base.OffsetTime))
        or parse_time(_xmp_value(xmp, "xmp:ModifyDate", "xap:ModifyDate")),
        position=_gps_position(gps),
        camera=_camera(main.get(Base.Make), main.get(Base.Model)),
        software=_text(main.get(Base.Software))
        or _xmp_value(xmp, "xmp:CreatorTool", "xap:CreatorTool")
        or _text(picture.info.get("Software")),
        ai_markers=ai_markers(xmp),
    )


def _of_video(media: Media) -> Metadata:
    with open_recording(media.data) as container:
        tags = {name.lower().removeprefix(_APPLE): value for name, value in container.metadata.items()}
    place = _ISO_6709.match(tags.get("location.iso6709") or tags.get("location", ""))
    return Metadata(
        taken=parse_time(tags.get("creationdate") or tags.get("creation_time")),
        position=_position(float(place[1]), float(place[2])) if place else None,
        camera=_camera(tags.get("make"), tags.get("model")),
        software=_text(tags.get("software") or tags.get("encoder")),
    )


def _xmp_value(xmp: str, *names: str) -> str:
    """A simple property, written as an attribute or as an element."""
    for name in names:
        if found := re.search(rf"""[\s<]{name}(?:="([^"<]*)"|='([^'<]*)'|>([^<]*)<)""", xmp):
            return _text(html.unescape(found[1] or found[2] or found[3] or ""))
    return ""


def _gps_position(gps: Mapping[int, Any]) -> tuple[float, float] | None:
    try:
        north, east = (
            sum(float(part) / 60**place for place, part in enumerate(gps[tag]))
            * (-1 if _text(gps.get(side)).upper() in ("S", "W") else 1)
            for tag, side in ((GPS.GPSLatitude, GPS.GPSLatitudeRef), (GPS.GPSLongitude, GPS.GPSLongitudeRef))
        )
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    return _position(north, east)


def _position(north: float, east: float) -> tuple[float, float] | None:
    # A camera without a fix writes zeros.
    if math.isnan(north + east) or abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return None
    return round(north, 6), round(east, 6)


def _camera(make: object, model: object) -> str:
    maker, name = _text(make), _text(model)
    return name if name.lower().startswith(maker.lower().partition(" ")[0]) else f"{maker} {name}".strip()


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return " ".join(value.partition("\0")[0].split())[:200] if isinstance(value, str) else ""
