"""Messages to the gate, which owns the rates and budgets that hold across all actors."""

from typing import Protocol

from factwright_core.messages.journal import Spend
from factwright_core.messages.wire import Message


class Pacer(Protocol):
    """Rates that hold across all actors, for one provider or host (`key`) each."""

    async def wait(self, key: str, interval: float) -> None:
        """Returns when a request may go out, at least `interval` seconds after the last."""

    async def pause(self, key: str, seconds: float) -> None:
        """Holds back everyone's requests, after a 429."""


class Wait(Message[None], frozen=True, kw_only=True):
    """Answered when it is the sender's turn at `key`; the next turn comes `interval` seconds later."""

    role = "gate"

    key: str
    interval: float
    optional: bool = False
    """Whether `Withdraw` may end the wait, with a `WithdrawnError`."""


class Withdraw(Message[None], frozen=True, kw_only=True):
    """Ends the optional waits of the sender's step whose turn is more than `beyond` seconds away."""

    role = "gate"

    beyond: float


class Pause(Message[None], frozen=True, kw_only=True):
    role = "gate"

    key: str
    seconds: float


class Lease(Message[None], frozen=True, kw_only=True):
    """Sets budget aside for a call until `Release`. Refused with a budget error."""

    role = "gate"

    id: str
    spend: Spend
    verdict: bool = False
    """Whether the call may use the share of the claim's budget that is kept for the judge."""


class Release(Message[None], frozen=True, kw_only=True):
    role = "gate"

    id: str
