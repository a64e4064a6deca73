"""Our schemas stay inside what vLLM's xgrammar takes. test_vllm.py sends the same ones to vLLM itself."""

import collections

import llguidance
import pytest

from tests.support.model_server import PROMPTS

KEYWORDS = {
    "object": {"properties", "required", "additionalProperties"},
    "array": {"items", "minItems", "maxItems"},
    "string": {"enum"},
    "integer": {"enum"},
    "boolean": set(),
}


def faults(schema, place="$"):
    yield from (f"{place}: {keyword}" for keyword in sorted(schema.keys() - {"type"} - KEYWORDS[schema["type"]]))
    if schema.get("enum") == [] or schema.get("minItems", 0) > schema.get("maxItems", 0):
        yield f"{place}: nothing fits"
    for name, field in schema.get("properties", {}).items():
        yield from faults(field, f"{place}.{name}")
    if "items" in schema:
        yield from faults(schema["items"], f"{place}[]")


def test_every_prompt_is_sent_with_a_schema_that_vllm_and_the_cpu_engine_take(sent):
    assert {call.name for call in sent} == PROMPTS.keys(), "make requests_sent reach the new prompt"
    for call in sent:
        assert list(faults(call.schema)) == [], call.name
        grammar = llguidance.LLMatcher.grammar_from_json_schema(call.schema)
        assert llguidance.LLMatcher.validate_grammar(grammar) == "", call.name


def test_a_prompt_has_one_schema_whatever_it_is_about(sent):
    """The runs differ in their claims, sources, quotes and blueprints. Only the `plain` preset has other tools."""
    assert collections.Counter(call.name for call in sent) == dict.fromkeys(PROMPTS, 1) | {"research": 2}


@pytest.mark.parametrize(
    ("field", "fault"),
    [
        ({"type": "array", "items": {"type": "integer"}, "maxItems": 2, "uniqueItems": True}, "$.a: uniqueItems"),
        ({"type": "array", "items": {"type": "integer", "multipleOf": 5}, "maxItems": 2}, "$.a[]: multipleOf"),
        ({"type": "string", "maxLength": 50}, "$.a: maxLength"),
        ({"type": "string", "enum": []}, "$.a: nothing fits"),
    ],
)
def test_a_schema_outside_the_subset_is_noticed(field, fault):
    assert list(faults({"type": "object", "properties": {"a": field}})) == [fault]
