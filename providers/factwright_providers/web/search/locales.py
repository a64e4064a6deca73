"""A request's language tag as the language and country that providers want."""

import re

# Where most of a language's web is written.
_COUNTRIES = {
    "am": "et", "ar": "sa", "bg": "bg", "bn": "bd", "cs": "cz", "da": "dk", "de": "de", "el": "gr",
    "en": "us", "es": "es", "fa": "ir", "fi": "fi", "fr": "fr", "gu": "in", "he": "il", "hi": "in",
    "hr": "hr", "hu": "hu", "id": "id", "it": "it", "ja": "jp", "kn": "in", "ko": "kr", "ml": "in",
    "mr": "in", "ms": "my", "ne": "np", "nl": "nl", "no": "no", "pa": "in", "pl": "pl", "pt": "br",
    "ro": "ro", "ru": "ru", "si": "lk", "sk": "sk", "sr": "rs", "sv": "se", "sw": "ke", "ta": "in",
    "te": "in", "th": "th", "tl": "ph", "tr": "tr", "uk": "ua", "ur": "pk", "vi": "vn", "zh": "cn",
}  # fmt: skip
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?:([a-z]{2})|\d{3}))?")


def language(tag: str) -> str:
    """`pt` for `pt-BR`, and English for what is no tag. Safe to put in a host name."""
    match = _TAG.fullmatch(tag.lower())
    return match[1] if match and match[1] != "und" else "en"


def country(tag: str) -> str | None:
    match = _TAG.fullmatch(tag.lower())
    return (match and match[2]) or _COUNTRIES.get(language(tag))
