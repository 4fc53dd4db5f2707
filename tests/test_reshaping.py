"""The reversible rewrites: how a call looks on the wire, and that it comes back."""

import pytest

from schemalint import ConflictingTargets, InvalidArguments, check, transform

from support import INTEGER, NULL, STRING, corpus_tools, obj, one
from support.laws import assert_laws

MAP = {"type": "object", "additionalProperties": INTEGER}
CASES = {
    "optional": ("openai-strict", obj({"b": STRING}), {}, {"b": None}),
    "null is not absent": (
        "openai-strict",
        obj({"b": {"type": ["string", "null"]}}),
        {"b": None},
        {"b": {"value": None}},
    ),
    "map": ("openai-strict", MAP, {"x": 1}, [{"key": "x", "value": 1}]),
    "free-form": ("anthropic-strict", {"type": "object"}, {"x": [1]}, '{"x": [1]}'),
    "any value": ("gemini", {}, ["text"], {"json": '["text"]'}),
    "other keys": (
        "anthropic-strict",
        obj({"b": STRING}, additionalProperties=True),
        {"c": 1},
        {"other_properties": '{"c": 1}'},
    ),
    "tuple": (
        "gemini",
        {"type": "array", "prefixItems": [STRING, INTEGER], "items": False},
        ["x", 1],
        {"item_1": "x", "item_2": 1},
    ),
    "number enum": ("gemini", {"enum": [1, "1"]}, 1, "1_2"),
    "boolean enum": ("gemini", {"const": True}, True, "true"),
    "empty string": ("gemini", {"enum": ["", "x"]}, "", "(empty)"),
    "quotes": ("openai-strict", {"enum": ['5"', "x"]}, '5"', "5'"),
    "name": ("vertex", obj({"a-b": STRING, "a_b": STRING}), {"a-b": "x"}, {"a_b_2": "x"}),
    "lookalikes": ("openai-strict", {"anyOf": [STRING, {"type": "object"}]}, {}, {"option_2": "{}"}),
    "lookalike text": ("openai-strict", {"anyOf": [STRING, {"type": "object"}]}, "{}", "{}"),
}


@pytest.mark.parametrize("case", CASES)
def test_on_the_wire(case):
    target, node, value, wire = CASES[case]
    assert assert_laws(one(node), target, [{"a": value}]).encode({"a": value}) == {"a": wire}


@pytest.mark.parametrize("case", CASES)
def test_through_arrays_unions_and_recursion(case):
    target, node, value, _ = CASES[case]
    link = obj(
        {"here": {"type": "array", "items": node}, "next": {"anyOf": [{"$ref": "#/$defs/Link"}, NULL]}},
        "here",
    )
    call = {"here": [], "next": None}
    for _ in range(5):
        call = {"here": [value], "next": call}
    result = assert_laws(one({"$ref": "#/$defs/Link"}, **{"$defs": {"Link": link}}), target, [{"a": call}])
    assert result.reshaped


@pytest.mark.parametrize("case", CASES)
def test_without_reshaping_every_call_stays_as_it_is(case):
    target, node, value, _ = CASES[case]
    result = assert_laws(one(node), target, [{"a": value}], reshape=False)
    assert result.accepted == all(change.severity != "error" for change in result.changes)


@pytest.mark.parametrize("target", ["shannon-subset", "openai", "gemini", "mistral"])
def test_another_kind_of_root_is_wrapped(target):
    result = transform({"type": "array", "items": STRING}, target)
    assert result.restore({"value": ["x"]}) == ["x"]


def test_all_of_is_merged_exactly():
    members = [obj({"x": {"type": "number", "minimum": 1}}, "x"), obj({"x": INTEGER, "y": STRING}, "y")]
    result = transform(one({"allOf": members}), "openai-strict")
    merged = obj({"x": {"type": "integer", "minimum": 1}, "y": STRING}, "x", "y", additionalProperties=False)
    assert (result.schema["properties"]["a"], result.exact) == (merged, True)


def test_a_null_default_makes_null_mean_absent_unless_asked():
    schema = obj({"a": {"anyOf": [STRING, NULL], "default": None}})
    assert transform(schema, "openai-strict").restore({"a": None}) == {}
    assert transform(schema, "openai-strict", keep_null=True).restore({"a": {"value": None}}) == {"a": None}


def test_null_stays_where_its_presence_is_tested():
    schema = obj({"a": {"type": ["string", "null"], "default": None}, "b": STRING}, dependentRequired={"b": ["a"]})
    result = transform(schema, "openai-strict")
    assert result.restore(result.encode({"a": None, "b": "x"})) == {"a": None, "b": "x"}


def test_faults_are_told_in_the_models_terms():
    schema = obj({"per day": MAP | {"additionalProperties": {"type": "integer", "minimum": 0}}, "$n": INTEGER}, "$n")
    with pytest.raises(InvalidArguments) as raised:
        transform(schema, "anthropic-strict").restore(
            {"per_day": [{"key": "x", "value": 1}, {"key": "y", "value": -1}]}
        )
    assert raised.value.faults == ["per_day[1].value: expected at least 0, got -1", "n: is required; expected integer"]


def test_formats_are_enforced_on_request():
    schema = one({"type": "string", "format": "date-time"})
    assert transform(schema, "openai").restore({"a": "soon"}) == {"a": "soon"}
    with pytest.raises(InvalidArguments, match="date-time"):
        transform(schema, "openai", formats=True).restore({"a": "soon"})


def test_multiples_are_decimal():
    assert transform(one({"multipleOf": 0.01}), "openai").restore({"a": 19.99}) == {"a": 19.99}


def test_limits_are_met_by_cutting_the_deepest_part():
    schema, call = STRING, "core"
    for _ in range(14):
        schema, call = obj({"in": schema, "n": INTEGER}, "in", "n"), {"in": call, "n": 1}
    result = assert_laws(schema, "openai-strict", [call])
    assert str(result.schema).count("'n': {'type': 'integer'}") == 10


def test_the_longest_enum_goes_first():
    schema = obj(
        {"big": {"type": "string", "enum": [f"v{n}" for n in range(1200)]}, "small": {"enum": ["x"]}},
        "big",
        "small",
    )
    properties = assert_laws(schema, "openai-strict", [{"big": "v7", "small": "x"}]).schema["properties"]
    assert ("enum" in properties["big"], "enum" in properties["small"]) == (False, True)


@pytest.mark.parametrize(
    "models",
    [
        ["shannon-subset", "openai", "anthropic", "gemini-json-schema"],
        ["openai-strict", "anthropic-strict"],
        ["gemini", "shannon-subset", "openai"],
        ["vertex", "anthropic"],
    ],
)
def test_one_schema_for_several_models(models):
    for tool in corpus_tools():
        assert check(transform(tool["inputSchema"], models).schema, models) == []


def test_a_conflict_names_both_rules():
    with pytest.raises(ConflictingTargets, match=r"openai-strict needs .*open-object.* gemini .*unsupported-map"):
        transform(one(STRING), ["openai-strict", "gemini"])
