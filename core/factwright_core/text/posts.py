"""A post's words, without what only a social network needs."""

import regex

from factwright_core.text import urls

LINK = regex.compile(r"(?i:https?://|www\.)\S+|\b[\w.-]{1,60}\.[a-z]{2,4}/\S+")
EMOJI = regex.compile(
    r"(?V1)[[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u20e3]--[©®™]]\u200d?"
)

_TAG = regex.compile(r"(?<!\w)[#@]([\p{L}_]\w*)")
_JOINT = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|_")


def plain(post: str) -> str:
    """Links and emoji go, and `#HarbourBridge` becomes "Harbour Bridge"."""
    spelled = _TAG.sub(lambda tag: _JOINT.sub(" ", tag[1]), EMOJI.sub(" ", LINK.sub(" ", post)))
    return " ".join(spelled.split())


def links(post: str) -> list[str]:
    """Those that are written out in full, without the punctuation that follows them."""
    written = (x if x.count("(") == x.count(")") else x.rstrip(").,") for x in LINK.findall(post))
    found = (f"https://{x}" if x.startswith("www.") else x for x in (x.rstrip('.,;:!?>”"') for x in written))
    return [x for x in found if urls.is_web(x)]
