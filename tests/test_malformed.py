import collections

import pytest
from jsonschema import Draft202012Validator

from schemalint import InvalidSchema, check, transform
from schemalint.schema.keywords import SHAPES

from support import STRING, obj, one, places

MODEL = "shannon-3"


@pytest.mark.parametrize(
    ("node", "rule", "keyword", "repaired"),
    [
        ({"type": "dict"}, "invalid-type", "type", {"type": "object"}),
        ({"type": ["str", None]}, "invalid-type", "type", {"type": ["string", "null"]}),
        ({"type": "STRING"}, "invalid-type", "type", STRING),
        ({"type": "any"}, "invalid-type", "type", {}),
        ({"minLength": "3"}, "invalid-value", "minLength", {"minLength": 3}),
        ({"items": "string"}, "invalid-value", "items", {"items": STRING}),
        ({"description": None}, "invalid-value", "description", {}),
        ({"maximum": float("inf")}, "invalid-value", "maximum", {}),
        ({"type": "array", "item": STRING}, "misspelt-keyword", "item", {"type": "array", "x-item": STRING}),
        ({"maxlength": 3}, "misspelt-keyword", "maxlength", {}),
        ({"descripton": "d"}, "misspelt-keyword", "descripton", {"description": "d"}),
    ],
)
def test_one_evident_meaning_is_repaired(node, rule, keyword, repaired):
    assert [(f.rule, f.pointer) for f in check(one(node), MODEL)] == [(rule, f"/properties/a/{keyword}")]
    result = transform(one(node), MODEL)
    assert result.schema == one(repaired)
    assert places(result.changes) == [(rule, "warning", f"/properties/a/{keyword}")]


@pytest.mark.parametrize(
    ("node", "rule"),
    [
        ({"type": "widget"}, "invalid-type"),
        ({"enum": "a"}, "invalid-value"),
        ({"minimum": "low"}, "invalid-value"),
        ({"minimum": float("nan")}, "invalid-value"),
        ({"pattern": "("}, "invalid-pattern"),
        ({"$ref": "#/$defs/Missing"}, "unresolved-reference"),
        ({"$ref": "https://example.com/schema.json"}, "unresolved-reference"),
        ({"$ref": "#/properties/a"}, "reference-loop"),
    ],
)
def test_the_rest_is_refused(node, rule):
    expected = [(rule, "error", f"/properties/a/{next(iter(node))}")]
    assert places(check(one(node), MODEL)) == expected
    with pytest.raises(InvalidSchema) as raised:
        transform(one(node), MODEL)
    assert places(raised.value.findings) == expected


@pytest.mark.parametrize(
    "node", [{"example": 1}, {"type": "string", "item": STRING}, {"items": STRING, "item": STRING}]
)
def test_a_near_miss_is_no_misspelling(node):
    assert check(one(node), MODEL) == []


def test_parameters_listed_at_the_top_level():
    schema = {"title": STRING, "size": {"type": "int"}}
    assert {(f.rule, f.pointer) for f in check(schema, MODEL)} >= {
        ("misplaced-properties", ""),
        ("invalid-type", "/size/type"),
    }
    assert transform(schema, MODEL).schema == obj({"title": STRING, "size": {"type": "integer"}})


def test_an_undeclared_required_name_is_declared():
    schema = obj({"a": STRING}, "a", "b")
    assert places(check(schema, MODEL)) == [("undeclared-required", "warning", "/required/1")]
    assert transform(schema, MODEL).schema == obj({"a": STRING, "b": {}}, "a", "b")


def test_upper_case_types_are_right_in_geminis_parameters():
    schema = {"type": "OBJECT", "properties": {"a": {"type": "STRING", "max_length": "3"}}}
    tools = [{"functionDeclarations": [{"name": "f", "parameters": schema}]}]
    assert check(tools, "gemini-3.8-flash") == []
    assert transform(schema, "gemini").schema == schema


def test_python_containers_are_read_as_json():
    schema = collections.OrderedDict(type="object", properties={"a": {"enum": ("x", "y")}}, required=("a",))
    assert check(schema, MODEL) == []
    assert transform(schema, MODEL).schema == one({"enum": ["x", "y"]})


VALUES = [
    None,
    True,
    0,
    -1,
    2,
    2.0,
    2.5,
    "",
    "string",
    "#",
    [],
    ["a"],
    ["a", "a"],
    [1],
    [{}],
    {},
    {"a": {}},
    {"a": 1},
    {"a": ["b"]},
]


# The metaschema cannot see that a reference dangles, and 2020-12 has no `additionalItems`.
@pytest.mark.parametrize("keyword", sorted(SHAPES.keys() - {"$ref", "$dynamicRef", "$recursiveRef", "additionalItems"}))
def test_the_walk_agrees_with_the_metaschema(keyword):
    metaschema = Draft202012Validator(Draft202012Validator.META_SCHEMA)
    for value in VALUES:
        schema = one({keyword: value}, **{"$schema": "https://json-schema.org/draft/2020-12/schema"})
        errors = [f for f in check(schema, MODEL) if f.severity == "error"]
        assert (not errors) == metaschema.is_valid(schema), value
