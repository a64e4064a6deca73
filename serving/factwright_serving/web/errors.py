"""What a link may ask for in vain."""

from factwright_core.errors import InputError


class MissingError(InputError):
    """The record has no such claim, span, page or picture."""

    @classmethod
    def claim(cls, key: str) -> "MissingError":
        return cls(f"The run has no claim with the id {key!r}. Ids are in the first column of its table.")
