"""Who is asking."""

import re
from pathlib import Path

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request

from factwright_core.errors import InputError
from factwright_core.messages import wire
from factwright_core.settings.sections import ServeSettings
from factwright_core.text import yaml_file

ANYONE = ""
"""The owner of everything on a server without keys."""

_KEY = re.compile(r"[!-~]{16,}")
_MAKE_ONE = "Make one with `openssl rand -hex 24`."


def named(name: str) -> str:
    return f"name {name}"


def nameless(digest: str) -> str:
    return f"key {digest}"


def name_of(owner: str) -> str:
    """Empty, if its key has none."""
    return owner.removeprefix(named("")) if owner.startswith(named("")) else ""


def read_keys(path: Path) -> dict[str, str]:
    """The owner of each key, by the key's digest. A key without a name is its own owner."""
    owners: dict[str, str] = {}
    for number, line in enumerate(yaml_file.read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        *name, key = line.split()
        if len(name) > 1 or not _KEY.fullmatch(key):
            raise InputError(
                f"{path}, line {number}: write KEY or NAME KEY, with 16 or more ASCII characters a key. {_MAKE_ONE}"
            )
        digest = wire.digest(key.encode())
        if digest in owners:
            raise InputError(f"{path}, line {number}: this key is given twice. Keep one line.")
        owners[digest] = named(name[0]) if name else nameless(digest)
    if not owners:
        raise InputError(f"{path} holds no key. {_MAKE_ONE}")
    return owners


class Authenticator:
    def __init__(self, settings: ServeSettings) -> None:
        self._owners = read_keys(Path(settings.keys_file)) if settings.keys_file else {}

    @property
    def locked(self) -> bool:
        return bool(self._owners)

    def owner(self, headers: Headers) -> str | None:
        if not self.locked:
            return ANYONE
        scheme, _, key = headers.get("authorization", "").partition(" ")
        # Digests are compared, so the time that it takes says nothing about a key.
        return self._owners.get(wire.digest(key.strip().encode())) if scheme.lower() == "bearer" else None

    def identify(self, request: Request) -> str:
        if (owner := self.owner(request.headers)) is None:
            raise HTTPException(401, "Send a valid key as `Authorization: Bearer KEY`.", {"WWW-Authenticate": "Bearer"})
        return owner
