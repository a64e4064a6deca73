"""Settings come from arguments, then `FACTWRIGHT_*` variables, then `factwright.toml`."""

import contextlib
import difflib
import logging
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from factwright_core.domain.labels import SCHEMES
from factwright_core.errors import UNDECODABLE, InputError, suggest
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL, PRESETS, RETIRED
from factwright_core.text import yaml_file

FILE = "factwright.toml"

_PREFIX = "FACTWRIGHT_"
_PARENT = "the parent run"
_PATHS = {
    "corpus",
    "knowledge_store",
    "archive",
    "calibration",
    "guidance",
    "prompts",
    "labels",
    "cache_dir",
    "search.fact_checkers",
    "search.priors",
    "media.trust_anchors",
    "serve.data",
    "serve.keys_file",
}
_IN_A_TABLE = re.compile(r"models\.(.+)\.(params)\.(\w+)")
_NOT_PATHS = {"guidance": ("none",), "prompts": ("none",), "labels": tuple(SCHEMES)}

log = logging.getLogger("factwright")


def load_settings(
    given: Mapping[str, object], file: str | os.PathLike[str] | None = None, inherited: Mapping[str, object] = {}
) -> Settings:
    """`given` may hold sections as dictionaries or dotted names. A None in it leaves that setting alone.
    What a run has `inherited` from its parent yields only to `given`."""
    merged: dict[str, Any] = {}
    if path := config_file(file):
        _apply(merged, _read_toml(path), str(path), path.parent)
    for variable, name in sorted(_variables(), key=lambda pair: pair[1] != "preset"):
        _apply(merged, {name: os.environ[variable]}, variable, Path())
    _apply(merged, inherited, _PARENT, Path())
    _apply(merged, {name: value for name, value in given.items() if value is not None}, "settings", Path())
    return msgspec.convert(merged, Settings, strict=False)


def resolved(layer: Mapping[str, object], origin: str, base: Path) -> dict[str, object]:
    """Settings from a file of another kind, checked, by dotted name and with their paths made absolute."""
    merged: dict[str, Any] = {}
    _apply(merged, layer, origin, base)
    return dict(_flatten(merged, names()))


def flattened(given: Mapping[str, object]) -> dict[str, object]:
    """By dotted name, and without those that leave a setting alone."""
    return dict(_flatten({name: value for name, value in given.items() if value is not None}, names()))


def require_known(given: Mapping[str, object]) -> None:
    known = names()
    for name, _ in _flatten(given, known):
        _keys(name, known, "settings")


def config_file(file: str | os.PathLike[str] | None = None) -> Path | None:
    named = file or os.environ.get(f"{_PREFIX}CONFIG")
    return Path(named) if named else Path(FILE) if Path(FILE).exists() else None


def names() -> dict[str, inspect.Type]:
    """Every setting's dotted name, with its type."""
    return dict(_leaves(inspect.type_info(Settings), ""))


def _leaves(kind: inspect.Type, name: str) -> Iterator[tuple[str, inspect.Type]]:
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield from _leaves(field.type, f"{name}.{field.name}".lstrip("."))
    else:
        yield name, kind


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(yaml_file.read_text(path))
    except UNDECODABLE as error:
        raise InputError(f"{path}: {error}. Correct the TOML there.") from None


def _variables() -> Iterator[tuple[str, str]]:
    """Two underscores stand for a dot. Other programs, Kubernetes among them, set variables with our prefix."""
    known = names()
    for variable, value in sorted(os.environ.items()):
        if variable.startswith(_PREFIX) and value:
            name = variable.removeprefix(_PREFIX).lower().replace("__", ".")
            if name in known or isinstance(known.get(name.rpartition(".")[0]), inspect.DictType):
                yield variable, name
            elif close := difflib.get_close_matches(name, known, n=1, cutoff=0.8):
                log.warning("%s is ignored. Did you mean %s?", variable, _PREFIX + close[0].upper().replace(".", "__"))


def _apply(merged: dict[str, Any], layer: Mapping[str, object], origin: str, base: Path) -> None:
    """Adds one layer, checking each value as it comes, so that an error names where it was set.
    A preset stands for its settings, beneath those that its layer gives."""
    known = names()
    for name, value in _flatten({**PRESETS.get(str(layer.get("preset")), {}), **layer}, known):
        *sections, last = keys = _keys(name, known, origin)
        table = merged
        for section in sections:
            table = table.setdefault(section, {})
        value = _shaped(name, value, known.get(name), base)
        if (
            name == "model"
            and merged.get("model", LOCAL) not in (LOCAL, value)
            and "api_base" in merged
            and "api_base" not in layer
        ):
            merged.setdefault("models", {}).setdefault(merged["model"], {})  # so that the address is known to be its
        table[last] = {**table.get(last, {}), **value} if isinstance(value, Mapping) else value
        try:
            msgspec.convert(merged, Settings, strict=False)
        except msgspec.ValidationError as error:
            problem = str(error).partition(" - at ")[0].replace("`", "")
            choices = re.findall(r"values=\((.*?)\)", repr(known.get(name) or known.get(".".join(keys[:-1]))))
            cure = f"Use one of: {choices[0]}." if choices else "docs/configuration.md lists the settings."
            raise InputError(f"{origin}: {name} cannot be {value!r}. {problem}. {cure}") from None
    for name, meanings in RETIRED.items():
        section, key = name.split(".")
        if merged.get(section, {}).get(key) is not None:
            stated = getattr(getattr(msgspec.convert(merged, Settings, strict=False), section), key)
            del merged[section][key]
            _apply(merged, nearest := meanings[stated], origin, base)
            if stated and nearest:
                log.warning("%s: %s now stands for %s.", origin, name, *(f"{x}={y}" for x, y in nearest.items()))
            elif stated and origin != _PARENT:
                log.warning("%s: %s no longer has any effect.", origin, name)


def _flatten(
    layer: Mapping[str, object], known: Mapping[str, object], prefix: str = ""
) -> Iterator[tuple[str, object]]:
    for key, value in layer.items():
        if isinstance(value, Mapping) and prefix + key not in known:
            yield from _flatten(value, known, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _keys(name: str, known: Mapping[str, inspect.Type], origin: str) -> list[str]:
    if inner := _IN_A_TABLE.fullmatch(name):
        return ["models", *inner.groups()]
    if name.startswith("models.") and name.count(".") > 1:  # a model's name may have dots of its own
        return ["models", *name.removeprefix("models.").rsplit(".", 1)]
    if name in known or isinstance(known.get(name.rpartition(".")[0]), inspect.DictType):
        return name.split(".")
    raise InputError(f"{origin}: there is no setting {name!r}. {suggest(name, known)}")


def _shaped(name: str, value: object, kind: inspect.Type | None, base: Path) -> object:
    """Lists may be given as text, and paths are made absolute: actors run in other folders."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str) and _IN_A_TABLE.fullmatch(name):  # no type says what it is
        with contextlib.suppress(*UNDECODABLE):
            return msgspec.json.decode(value)
    if isinstance(kind, inspect.VarTupleType) and isinstance(value, str):
        value = [item.strip() for item in value.split(os.pathsep if name in _PATHS else ",") if item.strip()]

    def located(path: object) -> object:
        if not isinstance(path, str | os.PathLike) or path in _NOT_PATHS.get(name, ()):
            return path
        return os.path.abspath(base / Path(path).expanduser())  # noqa: PTH100 (resolve() would follow links)

    if name not in _PATHS:
        return value
    return [located(path) for path in value] if isinstance(value, list | tuple) else located(value)
