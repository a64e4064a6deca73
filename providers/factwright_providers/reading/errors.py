from factwright_core.errors import FactwrightError


class UnreadableError(FactwrightError):
    """A document is damaged, of a kind that is not read, or holds no text. The message says which."""
