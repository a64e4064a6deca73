"""The one HTML page: served with links to its files, or exported with all of them inside."""

import base64
import functools
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from factwright_core.messages import wire
from factwright_serving.viewer.pictures import data_url

MARK = '<meta name="generator" content="Factwright">'

_BOOT = '<script type="application/json" id="boot">'
_STATIC = Path(__file__).parent / "static"
_ALWAYS = "default-src 'none'; img-src data: blob:; base-uri 'none'; form-action 'none'"
POLICY = (
    f"{_ALWAYS}; script-src 'self'; style-src 'self'; connect-src 'self'; media-src blob:; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)


class File(NamedTuple):
    text: str
    media_type: str


@functools.cache
def files() -> dict[str, File]:
    """In the order of loading."""
    paths = [*sorted(_STATIC.glob("style/*.css")), _STATIC / "bundle.js"]
    kinds = {".css": "text/css", ".js": "text/javascript"}
    return {x.relative_to(_STATIC).as_posix(): File(x.read_text("utf-8"), kinds[x.suffix]) for x in paths}


def served(checking: object) -> str:
    return _html(_links(), {"checking": checking})


@functools.cache
def _links() -> tuple[str, ...]:
    def link(name: str, file: File) -> str:
        address = f"ui/static/{name}?v={wire.digest(file.text.encode())[:12]}"
        is_style = file.media_type == "text/css"
        return f'<link rel="stylesheet" href="{address}">' if is_style else f'<script defer src="{address}"></script>'

    return tuple(link(*pair) for pair in files().items())


def exported(archive: object, *, has_files: bool) -> str:
    """`has_files` lets it load scripts from beside it, which is the only way to read data from a disk."""
    style = "\n".join(file.text for file in files().values() if file.media_type == "text/css")
    scripts = [file.text for file in files().values() if file.media_type == "text/javascript"]
    allowed = " ".join([*map(_hash, scripts), *(["'self'"] if has_files else [])])
    licences = (_STATIC / "LICENSES.txt").read_text("utf-8").replace("--", "==")
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{_ALWAYS}; script-src {allowed}; '
        f'style-src {_hash(style)}">',
        f"<style>{style}</style>",
        *(f"<script>{script}</script>" for script in scripts),
        f"<!--\n{licences}-->",
    ]
    return _html(head, {"checking": False, "archive": archive})


def boot_in(html: bytes) -> bytes:
    """The JSON that an exported page begins with."""
    return html.partition(_BOOT.encode())[2].partition(b"</script>")[0]


def inert_json(value: object) -> str:
    """It cannot end the script element that it stands in."""
    return msgspec.json.encode(value).decode().replace("<", r"\u003c")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _html(head: Sequence[str], boot: object) -> str:
    icon = data_url("image/svg+xml", (_STATIC / "icon.svg").read_bytes())
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta name="referrer" content="no-referrer">',
        f'<title>Factwright</title><link rel="icon" href="{icon}">',
        f"{_BOOT}{inert_json(boot)}</script>",
        *head,
        '</head><body><div id="app"></div><noscript>This page needs JavaScript.</noscript></body></html>\n',
    ]
    return "\n".join(lines)
