"""What kind of file some bytes are, and whether all of it is there."""

import re

_SIGNATURES = {
    b"\xff\xd8\xff": "image/jpeg",
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"GIF87a": "image/gif",
    b"GIF89a": "image/gif",
    b"\x1a\x45\xdf\xa3": "video/webm",
}
_BRANDS = {
    "image/avif": {b"avif", b"avis"},
    "image/heic": {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"},
    "video/quicktime": {b"qt  "},
}
_SOUND = {
    rb"RIFF....WAVE": "wav",
    rb"FORM....AIF[FC]": "aiff",
    rb"OggS": "ogg",
    rb"fLaC": "flac",
    rb"#!AMR": "amr",
    rb"\xff[\xf0\xf1\xf8\xf9]": "aac",
    rb"ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]": "mp3",
}
_BOXES = (b"moov", b"mdat", b"moof", b"meta", b"wide", b"free")
_SEGMENT = b"\x18\x53\x80\x67"


def sniff(data: bytes) -> str | None:
    """The MIME type, from the content alone. None for anything that we do not decode."""
    for signature, mime in _SIGNATURES.items():
        if data.startswith(signature):
            return mime
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "image/webp"
    if data[4:8] == b"ftyp":
        end = min(int.from_bytes(data[:4]), 256)
        brands = {data[start : start + 4] for start in range(8, end, 4)}
        return next((mime for mime, known in _BRANDS.items() if brands & known), "video/mp4")
    # Early QuickTime files have no `ftyp` box.
    if data[4:8] in _BOXES and int.from_bytes(data[:4]) <= len(data):
        return "video/quicktime"
    return None


def demuxer(data: bytes) -> str | None:
    """FFmpeg's name for the format of a recording. With it named, FFmpeg cannot take the file for a playlist and open
    what that lists."""
    if (mime := sniff(data)) is not None:
        return "matroska" if mime == "video/webm" else "mov" if mime.startswith("video/") else None
    return next((name for signature, name in _SOUND.items() if re.match(signature, data, re.DOTALL)), None)


def is_cut_short(data: bytes, mime: str) -> bool:
    """Whether the container promises more bytes than there are. Video decoders just stop early."""
    if mime == "video/webm":
        return _segment_end(data) > len(data)
    if mime in ("video/mp4", *_BRANDS):
        return _last_box_end(data) > len(data)
    return False


def _last_box_end(data: bytes) -> int:
    start = 0
    while start + 8 <= len(data):
        size = int.from_bytes(data[start : start + 4])
        if size == 1:
            size = int.from_bytes(data[start + 8 : start + 16])
        # Some phones append data of their own, which is no box.
        if size < 8 or (start + size > len(data) and data[start + 4 : start + 8] not in _BOXES):
            break
        start += size
    return start


def _segment_end(data: bytes) -> int:
    found = data.find(_SEGMENT, 0, 1024)
    start = found + len(_SEGMENT)
    if found < 0 or start >= len(data):
        return 0
    width = 9 - data[start].bit_length()
    unknown = (1 << 7 * width) - 1  # What a live recording gives as its size.
    size = int.from_bytes(data[start : start + width]) & unknown
    return 0 if size == unknown else start + width + size
