"""A post's words, without what only a social network needs."""

import regex

from factwright_core.text import urls

_REST = r"[^\s\u3000-\u303f\uff00-\uff0f\uff1a-\uff20]+"
"""Chinese and Japanese put no space after a link, but their punctuation ends it."""
LINK = regex.compile(rf"(?i:https?://|www\.){_REST}|\b[A-Za-z\d][A-Za-z\d.-]{{0,60}}\.[a-z]{{2,4}}/{_REST}")
EMOJI = regex.compile(
    r"(?V1)[[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u20e3]--[©®™]]\u200d?"
)

_SIGNATURE = regex.compile(r"—[^—\n]{1,80}\(@\w+\) [\w ,.]{6,25}\s*$")
_TAG = regex.compile(r"(?<!\w)[#@]([\p{L}_]\w*)")
_JOINT = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|_")


def plain(post: str) -> str:
    """Links and emoji go, and `#HarbourBridge` becomes "Harbour Bridge"."""
    spelled = _TAG.sub(lambda tag: _JOINT.sub(" ", tag[1]), EMOJI.sub(" ", LINK.sub(" ", post)))
    return " ".join(spelled.split())


def unsigned(post: str) -> str:
    """Without the line that an embedded post ends in, as in "— Ada Lund (@ada) March 1, 2026"."""
    return _SIGNATURE.sub("", post)


def links(post: str) -> list[str]:
    """With a scheme, and without the punctuation that follows them."""
    written = (x if x.count("(") == x.count(")") else x.rstrip(").,") for x in LINK.findall(post))
    return [x if urls.is_web(x) else f"https://{x}" for x in (x.rstrip('.,;:!?>”"') for x in written)]
