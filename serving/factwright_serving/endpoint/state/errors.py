"""An outage of the database or the storage, which the endpoint outlives."""

import logging
import time

from factwright_serving.http.problems import Busy

PAUSE = 1
"""Seconds between tries."""

_QUIET = 30

log = logging.getLogger("factwright")


class UnavailableError(Busy):
    """A client is told to try again. Only the log is told why, and not for every request."""

    _logged = float("-inf")

    def __init__(self, what: str, cause: object) -> None:
        super().__init__(503, f"The server's {what} cannot be used at the moment. Try again.", 5)
        self.cause = " ".join(str(cause).split())
        if time.monotonic() - UnavailableError._logged > _QUIET:
            UnavailableError._logged = time.monotonic()
            log.getChild("outage").warning("The %s cannot be used: %s", what, self.cause)
