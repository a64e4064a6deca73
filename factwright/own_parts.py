"""The user's functions, given by name or as objects."""

import itertools
from collections.abc import Iterable, Mapping

from factwright import config
from factwright_core.domain.parts import is_own
from factwright_core.runtime import parts
from factwright_core.runtime.parts import Function, Part

Objects = Mapping[str, Function]
"""Those that were given as objects, by the names that stand for them."""

_LISTS = ("providers", "media.detectors")


def in_settings(given: Mapping[str, object]) -> tuple[dict[str, object], Objects]:
    """The settings by dotted name, with a name in the place of each function."""
    settings, objects = config.flattened(given), dict[str, Function]()
    if callable(judge := settings.get("judge")):
        settings["judge"] = name(judge, objects)
    for key in _LISTS:
        if callable(value := settings.get(key)) or isinstance(value, list | tuple):
            listed = [value] if callable(value) else value
            settings[key] = [name(x, objects) if callable(x) else x for x in listed]
    return settings, objects


def name(function: Function, objects: dict[str, Function]) -> str:
    """Also adds it to `objects`. Functions of one name, as all lambdas are, are numbered from the second on."""
    own = parts.name_of(function)
    names = itertools.chain([own], (f"{own}-{number}" for number in itertools.count(2)))
    return next(x for x in names if objects.setdefault(x, function) == function)


def find(settings_by_name: Mapping[str, str], objects: Mapping[str, Function] = {}) -> dict[str, Part]:
    """Imports them, so that a wrong name stops a run before any work."""
    return {
        x: Part.of(x, objects[x] if x in objects else parts.load(x, setting)) for x, setting in settings_by_name.items()
    }


def judges(names: Iterable[str]) -> dict[str, str]:
    """Those among them that are functions, as `find` takes them."""
    return dict.fromkeys(filter(is_own, names), "judge")
