"""Finding and calling a user's function. Search providers, judges, detectors and measures all go through here."""

import asyncio
import functools
import importlib
import inspect
import os
import pkgutil
import sys
import sysconfig
import traceback
from collections.abc import Callable, Container, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factwright_core.domain.parts import PREFIX
from factwright_core.errors import InputError, PartError

Function = Callable[..., Any]

_LIBRARIES = ("site-packages", "dist-packages")


@dataclass(frozen=True)
class Part:
    """A function on its way to the process that will call it. Only the user's own say makes one, never a record."""

    name: str
    pickled: bytes | None = None
    """For one that cannot be imported by its name, such as a notebook's."""
    folders: tuple[str, ...] = ()
    """Where the user's own modules are imported from."""
    modules: tuple[str, ...] = ()
    """The paths of those modules that have been imported."""

    @classmethod
    def of(cls, name: str, function: Function) -> "Part":
        folders = tuple(dict.fromkeys(filter(_is_the_users, map(os.path.abspath, sys.path))))
        return cls(name, None if _is_at(name, function) else _pickled(name, function), folders, (*_modules(folders),))

    def load(self) -> Function:
        sys.path[:0] = [x for x in self.folders if x not in sys.path and Path(x).is_dir()]
        if self.pickled is None:
            return load(self.name, self.name)
        import cloudpickle

        function: Function = cloudpickle.loads(self.pickled)
        return function


class Runner:
    """Loads a function on a thread of its own and calls it only there, one call at a time, so that it may keep a
    connection or a model in its module. What an `async` function returns is awaited on the caller's loop."""

    def __init__(self, name: str, load: Callable[[], Function]) -> None:
        self.name, self._thread = name, ThreadPoolExecutor(1)
        self._function = functools.cache(load)

    async def prepare(self) -> None:
        await self._on_thread(self._function)

    async def call(self, *arguments: object) -> object:
        """Raises `PartError`. What a generator yields comes as a list."""
        try:
            answer = await self._on_thread(lambda: _drained(self._function()(*arguments)))
            answer = await answer if inspect.isawaitable(answer) else answer
            return [x async for x in answer] if inspect.isasyncgen(answer) else _drained(answer)
        except (Exception, SystemExit) as error:
            raise failure(self.name, error) from None

    async def _on_thread(self, work: Callable[[], Any]) -> Any:
        def guarded() -> Any:
            try:
                return work()
            except StopIteration as error:  # a future cannot hold it, and would never end
                raise failure(self.name, error) from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, guarded)


def load(name: str, setting: str) -> Function:
    """Imports `python:MODULE:FUNCTION`, from an installed package or else from the current folder."""
    module, _, attribute = name.removeprefix(PREFIX).partition(":")
    if not all(word.isidentifier() for word in f"{module}.{attribute}".split(".")):
        raise InputError(f"{setting}: {name!r} is not a function's name. Write it as {PREFIX}MODULE:FUNCTION.")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        function: object = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{setting}: cannot import {module}. Install it, run from its folder, or correct the name.\n"
            + _users_traceback(error)
        ) from None
    for word in attribute.split("."):
        function = getattr(function, word, None)
    if not callable(function):
        raise InputError(f"{setting}: {module} has no callable {attribute!r}. Correct the name.")
    return function


def name_of(function: Function) -> str:
    inner = function.func if isinstance(function, functools.partial) else function
    own = getattr(function, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    return f"{PREFIX}{getattr(inner, '__module__', None) or '__main__'}:{own}"


def failure(name: str, error: BaseException) -> PartError:
    return error if isinstance(error, PartError) else PartError(f"{name} failed:\n{_users_traceback(error)}")


def _users_traceback(error: BaseException) -> str:
    """Without the frames that led to the user's code."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and ((file := report.stack[0].filename) == __file__ or _is_pythons(file)):
        del report.stack[0]
    return "".join(report.format()).rstrip()


def _drained(answer: object) -> object:
    return list(answer) if isinstance(answer, Iterator) else answer


def _is_at(name: str, function: Function) -> bool:
    try:
        return not name.startswith(f"{PREFIX}__main__:") and pkgutil.resolve_name(name.removeprefix(PREFIX)) == function
    except (ImportError, AttributeError, ValueError):
        return False


def _pickled(name: str, function: Function) -> bytes:
    import cloudpickle

    try:
        data: bytes = cloudpickle.dumps(function)
    except Exception as error:  # whatever an object's own `__reduce__` raises
        raise InputError(
            f"{name} cannot be sent to the process that calls it ({error}). "
            "Open that inside the function, or move the function to a module."
        ) from None
    return data


def _is_installed(path: str) -> bool:
    return any(folder in _LIBRARIES for folder in Path(path).parts)


def _is_pythons(path: str) -> bool:
    return path.startswith(("<frozen ", sysconfig.get_path("stdlib"))) and not _is_installed(path)


def _is_the_users(folder: str) -> bool:
    return Path(folder).is_dir() and not _is_installed(folder) and not _is_pythons(folder)


def _modules(folders: Container[str]) -> Iterator[str]:
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if spec and name == spec.name and "." not in name and name.partition("_")[0] != "factwright":
            path = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
            if str(path.parent) in folders and (path.is_dir() or path.suffix == ".py"):
                yield str(path)
