"""Strict YAML (and so JSON) for files that people edit, with errors that name the line."""

import contextlib
import copy
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.text.decoding import complaint, decode

T = TypeVar("T")

MAX_BYTES = 1_000_000
_TEXT = "tag:yaml.org,2002:str"
_BOOL = "tag:yaml.org,2002:bool"


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, and reads only `true` and `false` as booleans, so `no` stays a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_word(self, node: yaml.ScalarNode) -> bool | str:
        word: str = node.value
        return {"true": True, "false": False}.get(word.lower(), word)

    def construct_text(self, node: yaml.ScalarNode) -> str:
        """JSON escapes an emoji as two halves."""
        try:
            return self.construct_scalar(node).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise yaml.MarkedYAMLError(problem="half of a character", problem_mark=node.start_mark) from None


_Loader.add_constructor(_TEXT, _Loader.construct_text)
_Loader.add_constructor(_BOOL, _Loader.construct_word)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_word)


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    root: yaml.Node | None

    def convert(self, kind: type[T]) -> T:
        try:
            return msgspec.convert(self.data, kind)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$")
            place = place.rstrip("`")
            if problem.startswith("Expected `str") and (node := self._find(place)[0]) and node.tag == _BOOL:
                node.tag = _TEXT  # Where a name is wanted, True is one.
                data = _Loader("").construct_document(copy.deepcopy(self.root))
                return Document(self.path, data, self.root).convert(kind)
            if unknown := re.search(r"unknown field `(.+)`", problem):
                place += f".{unknown[1]}"
                problem = "unknown key. Remove it or correct its spelling"
            raise self.error(place.lstrip("."), f"{problem}.") from None

    def refuse_newer(self, known: int) -> None:
        refuse_newer(self.path, self.data.get("format") if isinstance(self.data, dict) else None, known)

    def error(self, place: str, problem: str) -> InputError:
        """An error at `place`, a path such as `nodes[2].to`."""
        return InputError(f"{self.path}, line {self._find(place)[1]}{place and f' ({place})'}: {problem}")

    def _find(self, place: str) -> tuple[yaml.Node | None, int]:
        """The node nearest to `place`, and its line."""
        node, line = self.root, 0
        for key, index in re.findall(r"([^.\[\]]+)|\[(\d+)\]", place):
            if isinstance(node, yaml.SequenceNode) and index:
                node = node.value[int(index)]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == key), None)
                if pair is None:
                    break
                line, node = pair[0].start_mark.line, pair[1]
        return node, line + 1


def read_text(path: Path) -> str:
    """A small text file that a person wrote."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than {MAX_BYTES:,} bytes. Is it the right one?")
        return decode(path.read_bytes(), stated="utf-8").text
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except UnicodeError as error:
        raise InputError(f"{path}: {complaint(error)}") from None


def load(path: Path) -> Document:
    text = read_text(path)
    with contextlib.suppress(*UNDECODABLE):
        json.loads(text)
        text = text.replace("\t", " ")  # JSON may be indented with tabs, and has none in its strings.
    try:
        return Document(path, yaml.load(text, _Loader), yaml.compose(text, _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: {error.problem}. Correct the YAML there.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not readable as YAML ({error}).") from None
