import json

import pytest

from schemalint import InvalidArguments, transform

from support import INTEGER, STRING, obj, one
from support.laws import assert_laws

MODEL = "shannon-subset"


def draft(number):
    return {"$schema": f"http://json-schema.org/draft-0{number}/schema#"}


@pytest.mark.parametrize(
    ("reference", "rest"),
    [
        ("#/$defs/A", {"$defs": {"A": INTEGER}}),
        ("#/definitions/a~1b~0c%20d", {"definitions": {"a/b~c d": INTEGER}}),
        ("#/$defs/A/anyOf/1", {"$defs": {"A": {"anyOf": [STRING, INTEGER]}}}),
        ("#/components/schemas/A", {"components": {"schemas": {"A": INTEGER}}}),
        ("#count", {"$defs": {"A": {"$anchor": "count", **INTEGER}}}),
        ("#count", {**draft(7), "definitions": {"A": {"$id": "#count", **INTEGER}}}),
        (
            "count.json",
            {"$id": "https://example.com/tool.json", "$defs": {"A": {"$id": "count.json", **INTEGER}}},
        ),
        ("count.json", {**draft(4), "definitions": {"A": {"id": "count.json", **INTEGER}}}),
    ],
)
def test_every_form_is_inlined(reference, rest):
    result = transform(one({"$ref": reference}, **rest), MODEL)
    assert (result.schema, result.exact) == (one(INTEGER), True)


def test_a_dynamic_reference_follows_the_way_in():
    generic = {
        "$id": "list",
        "type": "array",
        "items": {"$dynamicRef": "#item"},
        "$defs": {"i": {"$dynamicAnchor": "item"}},
    }

    def list_of(name, item):
        return {"$id": name, "$ref": "list", "$defs": {"i": {"$dynamicAnchor": "item", **item}}}

    definitions = {"list": generic, "words": list_of("words", STRING), "counts": list_of("counts", INTEGER)}
    schema = obj(
        {"a": {"$ref": "words"}, "b": {"$ref": "counts"}},
        **{"$id": "https://example.com/t", "$defs": definitions},
    )
    expected = {"a": {"type": "array", "items": STRING}, "b": {"type": "array", "items": INTEGER}}
    assert transform(schema, MODEL).schema == obj(expected)


@pytest.mark.parametrize(("declared", "maximum"), [({}, 5), (draft(7), 9)])
def test_siblings_apply_from_2019_on(declared, maximum):
    node = {"$ref": "#/definitions/A", "maximum": 5, "description": "Kept."}
    schema = one(node, definitions={"A": {"type": "integer", "maximum": 9}}, **declared)
    assert transform(schema, MODEL).schema == one({"maximum": maximum, "description": "Kept.", "type": "integer"})


def test_a_keyword_that_the_declared_draft_lacks_has_no_effect():
    assert transform(one({"const": 1}, **draft(4)), MODEL).restore({"a": 2}) == {"a": 2}


def test_dependencies_apply_in_every_draft():
    with pytest.raises(InvalidArguments, match="b: is required"):
        transform(obj({"a": STRING}, dependencies={"a": ["b"]}), MODEL).restore({"a": "x"})


TREE = obj({"name": STRING, "children": {"type": "array", "items": {"$ref": "#"}}}, "name")


@pytest.mark.parametrize("target", [MODEL, "gemini", "anthropic-strict", "openai-strict", "vertex"])
def test_a_call_can_go_deeper_than_recursion_is_unrolled(target):
    call = {"name": "leaf"}
    for _ in range(8):
        call = {"name": "branch", "children": [call]}
    result = assert_laws(TREE, target, [call, {"name": "a", "children": [{"name": 1}]}])
    assert result.exact == (target in ("openai-strict", "vertex"))


@pytest.mark.parametrize("times", [1, 4])
def test_max_unroll(times):
    assert json.dumps(transform(TREE, MODEL, max_unroll=times).schema).count('"children"') == times + 1


@pytest.mark.parametrize(
    ("target", "container"), [("openai-strict", "$defs"), ("anthropic-strict", "$defs"), ("vertex", "defs")]
)
def test_definitions_are_kept_where_references_are_read(target, container):
    schema = obj({"a": {"$ref": "#/definitions/A"}, "b": {"$ref": "#/definitions/A"}}, "a", "b")
    result = assert_laws(schema | {"definitions": {"A": obj({"x": STRING})}}, target, [{"a": {}, "b": {"x": "y"}}])
    assert list(result.schema[container]) == ["A"]


@pytest.mark.parametrize(
    ("node", "call"),
    [
        ({"not": {"type": "string", "pattern": r"\p{L}"}}, "1"),
        ({"oneOf": [{"pattern": r"\p{L}"}, {"pattern": "1"}]}, "1"),
        ({"if": {"pattern": r"\p{L}"}, "then": {"minLength": 2}}, "1"),
        (
            {"type": "object", "patternProperties": {r"\p{L}": STRING}, "additionalProperties": False},
            {"é": "x"},
        ),
    ],
)
def test_removing_a_keyword_never_makes_a_schema_stricter(node, call):
    assert assert_laws(one(node), "openai", [{"a": call}]).restore({"a": call}) == {"a": call}
