"""Settings from a function's keywords."""

from collections.abc import Mapping
from typing import Any

from factwright import config, own_parts
from factwright_core.settings import Settings


def settings_of(keywords: Mapping[str, Any]) -> Settings:
    """For work that calls no function of the user's."""
    given, _ = own_parts.in_settings({name: x for name, x in keywords.items() if name != "config"})
    return config.load_settings(given, keywords.get("config"))
