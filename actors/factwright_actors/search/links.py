"""Which of a page's links may be offered."""

import re

from factwright_core.domain.pages import Link, Page

_ADDRESSES_A_MODEL = re.compile(
    r"\b(?=[adfils])(?:(?:ignore|disregard|forget)\b[^.]{0,40}\b(?:instructions?|prompts?|rules)|system prompt"
    r"|(?:AI|LLM|language model|assistant)s?\b[^.]{0,60}\b(?:fetch|visit|follow|open))\b",
    re.IGNORECASE,
)


def of(page: Page) -> tuple[Link, ...]:
    """A page that gives a model orders has none."""
    return () if not page.links or _ADDRESSES_A_MODEL.search(page.text) else page.links


def within(page: Page, shown: str) -> list[Link]:
    """Those that stand in the part that is shown, and then those whose place in the text is not known."""
    placed = [link for link in of(page) if link.text.strip() and link.text.strip() in shown]
    return placed + [link for link in of(page) if not link.text.strip() or link.text.strip() not in page.text]
