"""What a link may ask for in vain, and how failures are put to a reader."""

from factwright_core.domain.claims import Claim, with_file_names
from factwright_core.errors import InputError


class MissingError(InputError):
    """The record has no such claim, span, page or picture."""

    @classmethod
    def claim(cls, key: str) -> "MissingError":
        return cls(f"The run has no claim with the id {key!r}. Ids are in the first column of its table.")


def explained(error: Exception, to_a_stranger: bool) -> str:
    """Only someone who has named the folders themselves is told of paths."""
    if to_a_stranger:
        return "The check has not started, or its record cannot be read."
    return str(error) if isinstance(error, InputError) else f"The record is damaged: {error}."


def by_name(text: str, claim: Claim) -> str:
    return with_file_names(text, claim.media, claim.media_names)
