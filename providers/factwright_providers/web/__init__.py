"""The open web: search providers, and polite, guarded fetching."""

from typing import TYPE_CHECKING

from factwright_providers.web.catalogue import missing_setup

if TYPE_CHECKING:
    from factwright_providers.web.client import Download, Web

__all__ = ["Download", "Web", "missing_setup"]


def __getattr__(name: str) -> object:
    """Loads the client on first use, so that checking the set-up does not import aiohttp."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from factwright_providers.web import client

    return getattr(client, name)
