"""Subtitles, as SubRip or WebVTT."""

import re

_CUE = re.compile(r"^(?:\d+:)?\d\d:\d\d[.,]\d{3} --> ", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^>\n]+)>")


def lines(text: str) -> list[tuple[str, float]]:
    """Each with the second at which it shows. None if the text is not subtitles."""
    if not _CUE.search(text, 0, 2000):
        return []
    import pysubs2

    found: list[tuple[str, float]] = []
    form = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    for cue in pysubs2.SSAFile.from_string(_VOICE.sub(r"\1: ", text), form):
        for line in filter(None, map(str.strip, cue.plaintext.splitlines())):
            if not found or found[-1][0] != line:  # rolling captions show each line twice
                found.append((line, cue.start / 1000))
    return found
