"""Messages to the journal, which owns a run's record."""

import zlib

import msgspec

from factwright_core.domain.results import Result, Usage
from factwright_core.messages.wire import Message, digest

Attributes = dict[str, str | int | float | bool]


_SAMPLE, _WORTH_PACKING = 1024, 0.9


class Blob(msgspec.Struct, frozen=True):
    """Bytes as the record keeps them. The sender packs them, since there are many senders and one journal."""

    digest: str
    packed: bytes

    @classmethod
    def of(cls, data: bytes) -> "Blob":
        """Vectors and media do not shrink, and trying would take long."""
        sample = data[len(data) // 2 : len(data) // 2 + _SAMPLE]
        shrinks = len(sample) < _SAMPLE or len(zlib.compress(sample, 1)) < _WORTH_PACKING * _SAMPLE
        return cls(digest(data), zlib.compress(data, 1 if shrinks else 0))


class Span(msgspec.Struct, frozen=True, kw_only=True):
    """A finished OpenTelemetry span. Ids are hexadecimal, times are nanoseconds since the epoch."""

    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    start: int
    end: int
    error: str | None = None
    attributes: Attributes = {}


class Spend(msgspec.Struct, frozen=True, kw_only=True):
    """What calls used up, or are expected to."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    searches: int = 0
    fetches: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def usage(self) -> Usage:
        return Usage(
            model_calls=self.calls, input_tokens=self.input_tokens, output_tokens=self.output_tokens, cost=self.cost
        )


class Totals(msgspec.Struct, frozen=True):
    claim: Spend
    run: Spend


class Recall(Message[bytes | None], frozen=True, kw_only=True):
    """The committed response to the effect with this key."""

    role = "journal"

    key: str


class Commit(Message[bytes | None], frozen=True, kw_only=True):
    """Stores a span. With a `key`, its response becomes that effect's answer, unless another came first:
    then that one is the reply."""

    role = "journal"

    span: Span
    key: str | None = None
    request: Blob | None = None
    response: Blob | None = None
    spend: Spend | None = None


class Append(Message[None], frozen=True, kw_only=True):
    """Stores the spans of steps that have ended, and a claim's states by name, such as `iteration-2` or `dossier`."""

    role = "journal"
    spans: tuple[Span, ...]
    notes: dict[str, Blob]
    files: tuple[Blob, ...] = ()
    """Those that the notes name, if the record may lack them."""


class PutBlob(Message[None], frozen=True, kw_only=True):
    """Stores a file once."""

    role = "journal"

    blob: Blob


class GetBlob(Message[bytes], frozen=True, kw_only=True):
    role = "journal"

    digest: str


class Finish(Message[Result], frozen=True, kw_only=True):
    """Stores a claim's result. The reply carries the usage of every attempt at that claim."""

    role = "journal"

    result: Result


class AskTotals(Message[Totals], frozen=True, kw_only=True):
    role = "journal"


class CloseRun(Message[str | None], frozen=True, kw_only=True):
    """The reply is a warning for the user, if there is one."""

    role = "journal"
