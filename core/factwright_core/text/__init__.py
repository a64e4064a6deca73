"""Sentences, passages, keywords and copies, in any script."""

from factwright_core.text.copies import repeats, share_in, wording
from factwright_core.text.splitting import PASSAGE_WIDTH, in_context, passages, sentence_spans, with_headers
from factwright_core.text.words import exact_terms, has_phrase, keywords, vocabulary

__all__ = [
    "PASSAGE_WIDTH",
    "exact_terms",
    "has_phrase",
    "in_context",
    "keywords",
    "passages",
    "repeats",
    "sentence_spans",
    "share_in",
    "vocabulary",
    "with_headers",
    "wording",
]
