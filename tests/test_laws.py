"""The laws of `transform` on generated schemas, for every target in rules/."""

import json
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis_jsonschema import from_schema

from schemalint import check, transform

from support import INTEGER, STRING, TARGETS, obj
from support.generated import call_for, tool_schema
from support.laws import assert_laws, nodes, validator

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def randoms(target, count):
    """Plain seeds, since those that hypothesis draws change with the constants in the source."""
    return [Random(f"{target} {number}") for number in range(count)]


@pytest.mark.parametrize("target", TARGETS)
def test_accepted_reachable_guarded_honest_pure_and_stable(target):
    for random in randoms(target, 80):
        schema = tool_schema(random)
        assert_laws(schema, target, [call_for(random, schema) for _ in range(6)], reshape=random.random() < 0.6)


def test_a_renamed_property_is_exact_only_in_a_closed_object():
    schema = obj({"odd name": INTEGER})
    assert not assert_laws(schema, "anthropic", unasked_calls=[{"odd name": "x"}]).exact
    assert transform(schema | {"additionalProperties": False}, "anthropic").exact


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("number", range(10))
def test_legible_and_bounded(target, number):
    schema = tool_schema(Random(f"{target} {number}"), is_plain=True)
    for name, child in schema["properties"].items():
        child["description"] = f"About {name}."
    result = transform(schema, target, max_nodes=50)
    text = json.dumps(result.schema)
    places = [text.index(f"About {name}.") for name in schema["properties"]]
    assert places == sorted(places) or "never give" in text.lower()
    assert len(list(nodes(result.schema))) <= 2 * len(list(nodes(schema))) + 50 + 20


@pytest.mark.parametrize("target", TARGETS)
def test_what_a_target_takes_whole_comes_back_unchanged(target):
    for random in randoms(target, 20):
        schema = tool_schema(random, is_plain=True)
        result = transform(schema, target)
        assert (result.schema == schema and not result.changes) == (not check(schema, target))


# Draft 7 without recursion, which is what hypothesis-jsonschema generates rightly.
DRAFT_7 = obj(
    {
        "count": INTEGER | {"exclusiveMinimum": 0, "multipleOf": 3},
        "note": {"type": ["string", "null"]},
        "pair": {"type": "array", "items": [STRING, {"enum": [1, "1", None]}], "additionalItems": False},
        "by name": {"type": "object", "additionalProperties": {"oneOf": [STRING, {"type": "object"}]}},
        "anything": {},
    },
    "count",
    additionalProperties=False,
    **{"$schema": "http://json-schema.org/draft-07/schema#"},
)


@pytest.mark.parametrize("target", TARGETS)
@settings(seeded, max_examples=15)
@given(call=from_schema(DRAFT_7, codec="ascii"))
def test_arbitrary_valid_calls_stay_possible(target, call):
    assert validator(DRAFT_7).is_valid(call)
    assert_laws(DRAFT_7, target, [call])
