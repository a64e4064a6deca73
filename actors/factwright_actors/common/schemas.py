"""JSON schemas for replies, inside what xgrammar, llama.cpp and the strict modes of hosted providers all accept.

A prompt has one schema, whatever the claim: Anthropic compiles only so many a minute. So no schema lists ids or counts
the things in its prompt, and its reader checks those.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import inspect

Schema = dict[str, Any]

_LONGEST_LIST = 12
_TYPES = {inspect.StrType: "string", inspect.IntType: "integer", inspect.BoolType: "boolean"}


def schema_of(kind: object) -> Schema:
    """Of a type made of structs, lists, literals, text, whole numbers and booleans. Every field is required."""
    return _schema(inspect.type_info(kind))


def at_most(count: int) -> msgspec.Meta:
    """Bounds a list in the schema alone, so that a longer reply can still be read."""
    return msgspec.Meta(extra_json_schema={"maxItems": count})


def _schema(kind: inspect.Type) -> Schema:
    match kind:
        case inspect.StructType():
            return record(**{field.name: _schema(field.type) for field in kind.fields})
        case inspect.ListType():
            return several(_schema(kind.item_type), _LONGEST_LIST)
        case inspect.Metadata():
            return _schema(kind.type) | (kind.extra_json_schema or {})
        case inspect.LiteralType():
            return one_of(map(str, kind.values))
    return {"type": _TYPES[type(kind)]}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def several(item: Schema, most: int, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def words(most: int) -> Schema:
    """Servers are not told the length. The text is cut to it on arrival."""
    return {"type": "string", "maxLength": most}


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}
