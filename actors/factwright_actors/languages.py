"""Which language a claim or a quote is in."""

import functools
from typing import Any

_ENGLISH_UNLESS = 0.9
"""Short English claims full of names are easily taken for Dutch or Tagalog, so another guess must be sure."""


def detect(text: str) -> str:
    language, confidence = _identifier().classify(text)
    plain = all(letter.isascii() for letter in text if letter.isalpha())
    return "en" if plain and confidence < _ENGLISH_UNLESS else str(language)


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
