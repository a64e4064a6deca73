"""Failures that are expected, and whose message is written for the user."""

import difflib
from collections.abc import Iterable

UNDECODABLE = (ValueError, RecursionError)
"""What a parser raises for bad data: bad syntax, types or bytes, or nesting deeper than it can follow."""


class FactwrightError(Exception):
    """The base of every error that Factwright raises on purpose."""


class InputError(FactwrightError):
    """A file or a setting is wrong. The message names the file, the place and the cure."""


class ModelError(FactwrightError):
    """A language model gave no usable reply. Fails one claim."""


class MediaError(FactwrightError):
    """A claim's picture or video cannot be used. Fails that claim."""


class UnusableError(FactwrightError):
    """A link or a file that a person gave cannot be read. Fails that input or that revision."""


class SearchError(FactwrightError):
    """No search could be made. Fails one claim, because "nothing found" would not be true."""


class PartError(FactwrightError):
    """A user's own function raised, or returned what it may not. Fails that call."""


class WithdrawnError(FactwrightError):
    """A search's request was not sent: its turn was far off, and its claim can do without it."""


class DeadlineError(FactwrightError):
    """A claim ran out of time."""


class ReplayError(FactwrightError):
    """A replayed claim asks for something that the record does not hold. Fails that claim."""


class RecordError(FactwrightError):
    """A run's folder cannot be written. Ends the run, resumably, since any further call would be paid for and lost."""


class ClaimBudgetError(FactwrightError):
    """A call would take one claim past its budget."""


class RunBudgetError(FactwrightError):
    """A call would take the run past its budget, or a model's account has no credit. Ends the run, resumably."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    if close := difflib.get_close_matches(word, names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Use one of: {', '.join(names)}."


def refuse_newer(place: object, found: object, known: int) -> None:
    """For a stored file whose `format` is `found`."""
    if isinstance(found, int) and found > known:
        raise InputError(f"{place} has format {found}, and this Factwright reads up to {known}. Upgrade Factwright.")


def require_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise InputError(f"limit cannot be {limit}. Give 1 or more.")
