"""Expected failures inside this package. `Web` turns each into a value."""

from typing import Literal

Failure = Literal["throttled", "refused", "failed"]


class WebError(Exception):
    """The message is a short phrase for the user."""


class ForbiddenError(WebError):
    """The address guard or robots.txt says no. Nothing may work around it."""


class TooLargeError(WebError):
    pass


class UnavailableError(WebError):
    """A host is down, or a page is gone or closed to us."""


class DisconnectedError(UnavailableError):
    """A connection broke, so another try may work."""


class ServiceError(WebError):
    """A search provider or the archive did not answer a question."""

    def __init__(self, outcome: Failure, message: str) -> None:
        super().__init__(message)
        self.outcome: Failure = outcome
