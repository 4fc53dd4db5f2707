"""Valid calls that a guess, a repair or a closed object could put out of reach."""

import json

import pytest

from schemalint import check, prepare, transform

from support import INTEGER, STRING, obj, one, places
from support.laws import assert_laws

PLACE = obj({"city": STRING})
LINES = {"type": "array", "items": obj({"sku": STRING})}
NAMED_ELSEWHERE = {
    "dependentRequired": (obj({"card": STRING}, dependentRequired={"card": ["cvc"]}), {"card": "1", "cvc": "2"}),
    "dependentSchemas": (obj({"n": INTEGER}, dependentSchemas={"gift": {"required": ["n"]}}), {"n": 1, "gift": True}),
    "propertyNames": (obj({"a": STRING}, propertyNames={"enum": ["a", "b"]}), {"b": 1}),
    "a default": (one(PLACE | {"default": {"zip": "1"}}), {"a": {"zip": "1"}}),
    "not": (obj({"a": STRING}, **{"not": {"required": ["a", "b"]}}), {"b": 1}),
    "if": (obj({"a": STRING}, **{"if": obj({"how": {"const": 1}}), "then": {"required": ["a"]}}), {"how": 2}),
    "then, for a member": (
        obj({"to": PLACE}, **{"if": {"required": ["to"]}, "then": {"properties": {"to": {"required": ["street"]}}}}),
        {"to": {"street": "Main"}},
    ),
    "not, for a member": (
        obj({"to": PLACE}, **{"not": obj({"to": obj({"zip": {"const": "0"}}, "zip")}, "to")}),
        {"to": {"zip": "1"}},
    ),
    "a branch, for an item": (
        obj(
            {"lines": LINES}, anyOf=[{"properties": {"lines": {"items": {"required": ["price"]}}}}, {"required": ["x"]}]
        ),
        {"lines": [{"price": 3}]},
    ),
    "contains": (one(LINES | {"contains": {"required": ["price"]}}), {"a": [{"sku": "s", "price": 3}]}),
}


@pytest.mark.parametrize("model", ["openai-strict", "anthropic-strict", "deepseek-strict"])
@pytest.mark.parametrize(("schema", "call"), NAMED_ELSEWHERE.values(), ids=NAMED_ELSEWHERE)
def test_a_closed_object_keeps_a_key_that_is_named_elsewhere(schema, call, model):
    result = assert_laws(schema, model, [call])
    assert result.restore(result.encode(call)) == call


@pytest.mark.parametrize("model", ["openai-strict", "anthropic-strict", "gemini", "deepseek-strict"])
def test_an_untyped_value_keeps_its_type(model):
    values = ["90210", "true", '{"a": 1}', 90210, True, None, {"a": 1}, {"json": "1"}, [1, "2"]]
    result = assert_laws(one({}), model, [{"a": value} for value in values])
    assert result.encode({"a": "90210"}) == result.restore({"a": "90210"}) == {"a": "90210"}


@pytest.mark.parametrize(
    ("description", "is_kept"),
    [
        ("Pass null to clear it.", True),
        ("None removes the limit.", True),
        ("Defaults to None.", False),
        ("Due.", False),
    ],
)
def test_null_stays_apart_from_absence_where_a_description_gives_it_a_meaning(description, is_kept):
    result = transform(
        obj({"a": {"type": ["string", "null"], "default": None, "description": description}}), "openai-strict"
    )
    assert result.restore(result.encode({"a": None})) == ({"a": None} if is_kept else {})


def test_a_tools_description_can_give_null_a_meaning():
    schema = obj({"due": {"type": ["string", "null"], "default": None}})
    prepared = prepare([{"name": "f", "description": "Null clears a field.", "inputSchema": schema}], "openai-strict")
    assert prepared.restore(prepared.encode({"name": "f", "arguments": {"due": None}})).arguments == {"due": None}


@pytest.mark.parametrize("model", ["openai-strict", "gemini"])
@pytest.mark.parametrize("more", [{"description": "What to store."}, {"additionalProperties": True}])
def test_a_free_form_root_keeps_its_keys(more, model):
    assert "other_properties" in assert_laws({"type": "object"} | more, model, [{"k": 1}]).schema["properties"]


def test_closing_a_bare_root_is_a_warning_and_an_empty_one_is_not():
    assert ("open-object", "warning", "") in places(transform({"type": "object"}, "openai-strict").changes)
    assert {change.severity for change in transform(obj({}), "openai-strict").changes} == {"note"}


@pytest.mark.parametrize("more", [{"maximum": 1000}, {"minimum": 300}, {"enum": [1, 500]}, {"default": 500}])
def test_an_explicit_number_outranks_an_integer_format(more):
    assert_laws(one(INTEGER | {"format": "uint8"} | more), "shannon-subset", [{"a": 500}])


def test_a_misspelt_constraint_is_reported_and_not_enforced():
    schema = one({"type": "array", "items": INTEGER, "_uniqueItems": True})
    assert places(check(schema, "openai")) == [("misspelt-keyword", "warning", "/properties/a/_uniqueItems")]
    assert transform(schema, "openai").restore({"a": [1, 1]}) == {"a": [1, 1]}


def test_a_name_that_loses_its_letters_is_still_told():
    [tool] = prepare([{"name": "погода", "inputSchema": obj({"город": STRING, "a-b": STRING})}], "anthropic").tools
    assert tool["description"] == 'Originally named "погода".'
    assert tool["input_schema"]["properties"] == {
        "name": STRING | {"description": 'Originally named "город".'},
        "a-b": STRING,
    }


@pytest.mark.parametrize(
    "unused", [obj({"x": {"$ref": "#/$defs/Gone"}}), obj({"x": {"$ref": "#/$defs/Old"}}, "x"), {"type": "strng"}]
)
def test_an_unused_definition_spoils_nothing(unused):
    schema = one(STRING, **{"$defs": {"Old": unused}})
    assert {finding.severity for finding in check(schema, "shannon-subset")} == {"note"}
    assert transform(schema, "gemini-json-schema").schema == one(STRING)


def test_a_definition_of_which_a_part_is_used_is_checked():
    schema = one({"$ref": "#/$defs/A/properties/n"}, **{"$defs": {"A": obj({"n": INTEGER | {"multipleOf": 2}})}})
    assert "multipleOf" in json.dumps([finding.keyword for finding in check(schema, "shannon-subset")])
