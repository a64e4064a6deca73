"""Where a `Checker`'s work is done: by actors of its own, or by an endpoint. Both live on the background loop."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from factwright.api.arguments import StrPath
from factwright.background import Job
from factwright_core.domain.results import Check, Evidence, Result
from factwright_core.errors import InputError

if TYPE_CHECKING:
    from factwright.api.local import Local
    from factwright.api.remote import Remote

T = TypeVar("T")
Backend: TypeAlias = "Local | Remote"
OnResult = Callable[[Result], object]
OnStep = Callable[[Sequence[Check], Sequence[Evidence]], object]
"""Is told where a check stands after each iteration of its planner."""


def choose(
    settings: Mapping[str, object], config: StrPath | None, server: str | None, key: str | None = None
) -> Backend:
    """Imports only the one that is wanted."""
    if server is None:
        if key is not None:
            raise InputError("key is for an endpoint. Give its address as `server`.")
        from factwright.api.local import Local

        return Local(settings, config)
    from factwright.api.remote import Remote

    return Remote(server, key, {**settings, "config": config})


def complete(backend: Backend, work: Coroutine[Any, Any, T]) -> T:
    """Waits for `work`, and then closes."""
    try:
        return Job(work).wait()
    finally:
        Job(backend.close()).wait()
