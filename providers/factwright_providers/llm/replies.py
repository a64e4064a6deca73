"""Getting a usable answer out of what a language model sent."""

import functools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jsonschema

from factwright_core.errors import UNDECODABLE

_MARKS = re.compile(
    r"(?P<object>\{)"
    r"|(?P<thinks><(?:\w+:)?(?:think|thinking|thought)>|\[THINK\]|<\|channel>thought|<\|channel\|>analysis)"
    r"|(?P<answers></(?:\w+:)?(?:think|thinking|thought)>|\[/THINK\]|<channel\|>|<\|channel\|>final<\|message\|>)"
)
_FIRST_KEY = re.compile(r"""\{\s*["']?(\w+)""")
_FENCE = re.compile(r"\s*(```\w*)?\s*")
_LETTER = re.compile(r"([A-Z])(?![A-Za-z])")
_DECODER = json.JSONDecoder(strict=False)

# Lists are bounded only so that a server stops a rambling model. Their readers take what they need.
_Validator = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
    jsonschema.Draft202012Validator, dict.fromkeys(("maxItems", "additionalProperties"), lambda *_: ())
)


class UnusableReplyError(ValueError):
    """The message says what is wrong, in words that can be sent back to the model."""


@dataclass(frozen=True)
class Reply:
    json: str
    """It fits the schema."""
    rest: str
    """What the model wrote after it."""


@dataclass(frozen=True)
class _Written:
    start: int
    end: int
    value: Any
    """None if it is not JSON."""


def without_lengths(schema: str) -> Any:
    """The schema that is sent. Under xgrammar, a string of bounded length can hold no quotation mark or escape."""
    return json.loads(schema, object_hook=lambda part: {key: x for key, x in part.items() if key != "maxLength"})


def read(content: str, reasoning: str, schema: str, finished: bool = True) -> Reply:
    """The model's answer, fenced or among prose. Only its last try counts: earlier objects are drafts.

    A reply that was cut off counts only if it begins with its answer. Some servers file the whole of a reply as
    reasoning, so a finished one with no content counts if its reasoning ends with the answer.
    """
    validator = _validator(schema)
    misfiled = finished and not content.strip()
    text = reasoning if misfiled else content
    start, tries = _scan(text, validator.schema["properties"])
    if not finished:
        tries = [x for x in tries[:1] if _FENCE.fullmatch(text, start, x.start)]
    if misfiled and not (tries and _FENCE.fullmatch(text, tries[-1].end)):
        raise UnusableReplyError("the reply has reasoning and no answer" if text.strip() else "the reply is empty")
    if not tries or tries[-1].value is None:
        raise UnusableReplyError("the reply is not a JSON object of the kind asked for")
    answer = next(x for x in tries if x.value == tries[-1].value)  # a repetition is surer of itself than it should be
    value = _tidied(answer.value, validator.schema)
    if error := jsonschema.exceptions.best_match(validator.iter_errors(value)):
        raise UnusableReplyError(f"the JSON is wrong at {error.json_path}: {error.message[:200]}")
    return Reply(json.dumps(value, ensure_ascii=False).encode(errors="replace").decode(), text[answer.end :])


def has_thoughts(content: str) -> bool:
    """Whether it begins with reasoning, or holds the end of some."""
    return _scan(content, {})[0] > 0


@functools.lru_cache(maxsize=256)
def _validator(schema: str) -> Any:
    return _Validator(json.loads(schema))


def _scan(text: str, fields: dict[str, Any]) -> tuple[int, list[_Written]]:
    """Where the reasoning ends, and each try after it at an object with some of these fields."""
    start, tries, at = 0, list[_Written](), 0
    while mark := _MARKS.search(text, at):
        at = mark.end()
        if not mark["object"]:  # a chat template may have written the opening mark itself
            start, tries = at if mark["answers"] else len(text), []
            continue
        try:
            value, at = _DECODER.raw_decode(text, mark.start())
            keys = list(value)
        except UNDECODABLE:
            value, keys = None, [key[1]] if (key := _FIRST_KEY.match(text, mark.start())) else []
        if start <= mark.start() and fields.keys() & keys:
            tries.append(_Written(mark.start(), at, value))
    return start, tries


def _tidied(value: Any, schema: dict[str, Any]) -> Any:
    """Texts are cut to their length. Without a grammar, models leave out empty lists and write null for nothing."""
    match value, schema["type"]:
        case None, "string" | "array":
            return "" if schema["type"] == "string" else []
        case str(), "string":
            return value[: schema.get("maxLength")]
        case list(), "array":
            return [_tidied(item, schema["items"]) for item in value]
        case dict(), "object":
            fields = schema["properties"]
            lists = {name: None for name in fields if fields[name]["type"] == "array" and value.keys() <= fields.keys()}
            return {name: _tidied((lists | value)[name], fields[name]) for name in fields if name in lists | value}
    return value


def letter_logprobs(tokens: Sequence[dict[str, Any]], field: str, rest: str = "") -> dict[str, float]:
    """For the one-letter value of `field`, where `rest` follows its object: the log-probability of each letter that
    could have stood there. The tokens may begin with reasoning, so they are counted from the end."""
    opening = re.compile(rf'"{re.escape(field)}"\s*:\s*"(?=[A-Z]")')
    openings = list(opening.finditer("".join(token["token"] for token in tokens)))
    if (place := len(openings) - len(opening.findall(rest)) - 1) < 0:
        return {}
    offset = openings[place].end()
    for token in tokens:
        if offset < len(token["token"]):
            break
        offset -= len(token["token"])
    if not token.get("top_logprobs"):
        return {}
    # A token may hold the quote before the letter or after it; its rivals must begin the same way.
    prefix, letters = token["token"][:offset], dict[str, float]()
    for rival in (*token["top_logprobs"], token):
        if rival["token"].startswith(prefix) and (letter := _LETTER.match(rival["token"], offset)):
            letters[letter[1]] = max(rival["logprob"], letters.get(letter[1], -1e9))
    return letters
