from factwright_core.errors import FactwrightError


class UnreadableError(FactwrightError):
    """A document is damaged, of a kind that is not read, or holds no text. The message says which."""


class NotTextError(UnreadableError):
    """It is no document at all."""


class WallError(UnreadableError):
    """Something stands where the page should be. An archive may have the page."""


class ShellError(WallError):
    """Only a script would show the page."""
