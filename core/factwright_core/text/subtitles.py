"""Subtitles, as SubRip or WebVTT."""

import contextlib
import html
import io
import re

_OPENING = re.compile(r"WEBVTT|\d+\s*\n(?:\d+:)?\d\d:\d\d[.,]\d{3} --> ")


def lines(text: str) -> list[tuple[str, float]]:
    """Each with the second at which it shows. None if the text is not subtitles."""
    if not _OPENING.match(text := text.lstrip()):
        return []
    import webvtt

    found: list[tuple[str, float]] = []
    with contextlib.suppress(webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        for cue in webvtt.from_buffer(io.StringIO(text, None), "vtt" if text.startswith("W") else "srt").captions:
            said = html.unescape(f"{cue.voice}: {cue.text}" if cue.voice else cue.text)
            for line in filter(None, map(str.strip, said.splitlines())):
                if not found or found[-1][0] != line:  # rolling captions show each line twice
                    found.append((line, float(cue.start_in_seconds)))
    return found
