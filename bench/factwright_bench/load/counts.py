"""What the simulated servers have seen."""

import time

import msgspec

from factwright_core.messages import wire


class Counts(msgspec.Struct, kw_only=True):
    """Seconds are the simulation's own, and so compressed."""

    calls: int = 0
    """Model calls that were answered. Only they count towards tokens and seconds."""
    input_tokens: int = 0
    cached_tokens: int = 0
    """The input tokens that a prefix cache would have held."""
    output_tokens: int = 0
    busy_seconds: float = 0
    """What prefill and decoding take at the stated rates. A late timer adds nothing."""
    searches: int = 0
    pages: int = 0
    arrivals: dict[str, list[float]] = {}
    """When each distinct request came, in seconds since the epoch. The key is the `fingerprint` of its prompt and
    its pictures' digests, of its query and page number, or of its address."""

    def note(self, request: str) -> None:
        self.arrivals.setdefault(fingerprint(request), []).append(time.time())


def fingerprint(request: str) -> str:
    return wire.digest(request.encode())[:16]
