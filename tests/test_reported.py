"""Faults that other tools were publicly reported to have. Each test is named for what must hold."""

import json
import os
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from schemalint import InvalidArguments, InvalidSchema, check, prepare, transform

from support import CORPUS, INTEGER, NULL, STRING, chat, obj, one, places
from support.laws import assert_laws, validator

SHANNON = "shannon-subset"


def defs(**definitions):
    return {"$defs": definitions}


def ref(name, **siblings):
    return {"$ref": f"#/$defs/{name}", **siblings}


def parameter(schema, target, name="a", **options):
    return transform(schema, target, **options).schema["properties"][name]


def test_properties_named_like_keywords_survive():
    properties = dict.fromkeys(["title", "default", "$ref", "definitions", "type", "format"], STRING)
    schema = obj(properties, "title", title="T")
    assert [finding.pointer for finding in check(schema, SHANNON)] == ["/title"]
    assert transform(schema, SHANNON).schema == obj(properties, "title")


def test_the_map_of_properties_is_not_a_schema():
    schema = obj({"properties": obj({"x": STRING}), "required": {"type": "boolean"}})
    assert transform(schema, "openai").schema == schema


def test_data_is_not_walked():
    schema = obj({"a": {"const": {"type": "object"}}, "b": {"default": {"type": "array"}}})
    assert transform(schema, "openai").schema == schema


def test_one_transform_does_not_affect_the_next():
    schema = one(obj({"x": STRING}, additionalProperties=False))
    alone = transform(schema, "openai-strict").schema
    assert_laws(schema, "gemini")
    assert transform(schema, "openai-strict").schema == alone


def test_output_is_the_same_under_any_hash_seed():
    command = [sys.executable, "-m", "schemalint", "transform", CORPUS / "greenhouse.json", "--reshape", "-m"]
    for target in ("anthropic", "openai-strict"):
        runs = [
            subprocess.run([*command, target], capture_output=True, env=os.environ | {"PYTHONHASHSEED": n})
            for n in "123"
        ]
        assert len({run.stdout for run in runs}) == 1
        assert runs[0].stdout


def test_mutual_recursion_ends_and_names_its_cycle():
    schema = one(ref("A"), **defs(A=obj({"b": ref("B")}), B=obj({"a": ref("A")})))
    result = assert_laws(schema, "gemini", [{"a": {"b": {"a": {"b": {"a": {"b": {"a": {"b": {"a": {}}}}}}}}}}])
    assert "$ref" not in json.dumps(result.schema)
    assert any("A > B > A" in change.message for change in result.changes)


def test_fan_out_stops_at_the_budget_and_is_no_cycle():
    chain = {f"L{n}": obj({"x": ref(f"L{n + 1}"), "y": ref(f"L{n + 1}")}) for n in range(28)}
    schema = one(ref("L0"), **defs(**chain, L28=STRING))
    result = transform(schema, SHANNON)
    assert len(json.dumps(result.schema)) < 200_000
    assert {change.rule for change in result.changes if change.severity == "warning"} == {"size-limit"}
    assert "recursion" not in {finding.rule for finding in check(schema, "anthropic-strict")}


def test_each_use_of_a_definition_keeps_its_own_description():
    schema = obj(
        {"a": ref("D", description="From."), "b": ref("D", description="To.")},
        **defs(D=STRING | {"description": "A dock."}),
    )
    assert [parameter(schema, SHANNON, name)["description"] for name in "ab"] == [
        "From.\nA dock.",
        "To.\nA dock.",
    ]


def test_constraints_beside_a_reference_intersect():
    schema = one(ref("D", properties={"y": INTEGER}, required=["y"]), **defs(D=obj({"x": INTEGER}, "x")))
    assert sorted(parameter(schema, "openai-strict")["required"]) == ["x", "y"]


def test_a_pointer_to_another_property_resolves():
    assert parameter(obj({"b": {"enum": ["x"]}, "a": {"$ref": "#/properties/b"}}), SHANNON) == {"enum": ["x"]}


def test_a_root_reference_keeps_the_other_definitions():
    result = assert_laws(
        ref("R", **defs(R=one(ref("E")), E={"enum": ["x"]})), "anthropic-strict", [{"a": "x"}, {"a": "y"}]
    )
    assert (result.schema["type"], result.schema["$defs"]) == ("object", {"E": {"enum": ["x"]}})


def test_no_discriminator_mapping_dangles():
    union = {"oneOf": [ref("A")], "discriminator": {"propertyName": "k", "mapping": {"a": "#/$defs/A"}}}
    assert "#/" not in json.dumps(transform(one(union, **defs(A=obj({"k": STRING}))), SHANNON).schema)


def test_buried_definitions_are_reported_and_used():
    schema = one(obj({"x": ref("X")}, **defs(X=INTEGER)))
    assert ("unresolved-reference", "error", "/properties/a/properties/x/$ref") in places(check(schema, SHANNON))
    assert parameter(schema, SHANNON) == obj({"x": INTEGER})


def test_a_missing_type_is_not_guessed():
    schema = obj({"a": ref("D"), "b": {"description": "Anything."}}, **defs(D=obj({"n": INTEGER})))
    assert transform(schema, "openai").schema == schema


@pytest.mark.parametrize("reshape", [True, False])
def test_a_root_union_is_wrapped_or_merged(reshape):
    branches = [
        obj({"op": {"const": "a"}, "x": INTEGER}, "op", "x"),
        obj({"op": {"const": "b"}, "x": STRING}, "op", "x"),
    ]
    schema = {"type": "object", "oneOf": branches}
    assert [(f.tool, f.severity) for f in check([{"name": "t", "input_schema": schema}], "anthropic")] == [
        ("t", "error")
    ]
    result = assert_laws(
        schema,
        "anthropic",
        [{"op": "a", "x": 1}, {"op": "b", "x": "y"}, {"op": "a", "x": "y"}],
        reshape=reshape,
    )
    assert (result.exact, check(result.schema, "anthropic")) == (reshape, [])


def test_branches_that_only_require_become_prose():
    schema = obj({"a": STRING, "b": STRING}, anyOf=[{"required": ["a"]}, {"required": ["b"]}])
    said = "At least one of these must hold: a is given | b is given."
    assert assert_laws(schema, "gemini", [{"a": ""}, {}]).schema == obj({"a": STRING, "b": STRING}, description=said)


def test_any_of_stands_alone_on_vertex():
    union = parameter(one({"anyOf": [INTEGER, STRING, NULL], "description": "D."}), "vertex")
    assert union == {"anyOf": [INTEGER | {"description": "D.", "nullable": True}, STRING | {"description": "D."}]}


def test_a_property_that_only_then_declares_is_lifted():
    schema = obj({"a": STRING}, allOf=[{"if": {"properties": {"a": {"const": "x"}}}, "then": obj({"b": INTEGER}, "b")}])
    result = assert_laws(schema, SHANNON, [{"a": "x", "b": 1}, {"a": "y", "b": "free"}, {"a": "x"}])
    assert result.schema.keys() == {"type", "properties", "description"}
    assert result.schema["properties"]["b"]["anyOf"][0] == INTEGER


def test_union_tags_stay_visible():
    union = {"oneOf": [obj({"op": {"const": op}}, "op") for op in "xy"]}
    assert parameter(one(union), SHANNON) == {"anyOf": [obj({"op": {"enum": [op]}}, "op") for op in "xy"]}


def test_integer_enums_come_back_as_integers():
    assert_laws(
        obj({"a": {"type": "integer", "enum": [7, 8]}, "b": {"enum": [1, "1"]}}),
        "gemini",
        [{"a": 7, "b": 1}, {"b": "1"}],
    )


def test_added_nulls_are_removed_at_every_depth():
    schema = obj({"a": {"type": "string", "enum": ["x"]}, "b": {"type": "array", "items": obj({"c": INTEGER})}})
    assert parameter(schema, "openai-strict") == {"type": ["string", "null"], "enum": ["x", None]}
    assert transform(schema, "openai-strict").restore({"a": None, "b": [{"c": None}]}) == {"b": [{}]}


def test_intended_nulls_and_empty_strings_stay():
    schema = obj({"a": {"type": ["string", "null"]}, "b": {"type": ["string", "null"]}, "c": STRING}, "a")
    assert_laws(schema, "openai-strict", [{"a": None}, {"a": None, "b": None, "c": ""}])


def test_a_type_list_keeps_every_type():
    assert parameter(one({"type": ["string", "integer"]}), "gemini") == {"anyOf": [STRING, INTEGER]}


def test_nullable_is_flagged_and_translated():
    schema = obj({"a": STRING | {"nullable": True}, "nullable": STRING}, "a", "nullable", additionalProperties=False)
    assert [finding.pointer for finding in check(schema, "openai-strict")] == ["/properties/a/nullable"]
    result = transform(schema, "openai-strict")
    assert result.schema["properties"] == {"a": {"type": ["string", "null"]}, "nullable": STRING}
    assert [change.keyword for change in result.changes] == ["nullable"]


def test_a_free_form_object_is_not_closed_to_nothing():
    assert_laws(one({"type": "object"}), "openai-strict", [{"a": {"x": {"y": 1}}}, {"a": {}}, {"a": "x"}])


def test_a_maps_shape_is_told():
    schema = one({"type": "object", "additionalProperties": INTEGER, "propertyNames": {"pattern": "^x"}})
    assert parameter(schema, SHANNON)["description"] == "Each value: integer. Keys: matching the regex ^x."
    assert {change.severity for change in transform(schema, SHANNON).changes} == {"warning"}


def test_a_draft_7_tuple_is_upgraded():
    tuple_ = {"type": "array", "items": [STRING, INTEGER], "additionalItems": False}
    result = transform(one(tuple_, **{"$schema": "http://json-schema.org/draft-07/schema#"}), "anthropic")
    assert result.schema == one({"type": "array", "prefixItems": [STRING, INTEGER], "items": False})
    Draft202012Validator.check_schema(result.schema)


def test_supplied_items_restrict_nothing():
    schema = one({"type": "array", "items": {"type": "array"}})
    assert places(check(schema, "gemini")) == [("missing-items", "error", "/properties/a/items")]
    assert_laws(schema, "gemini", [{"a": [["x", 1, None]]}])


def test_boolean_schemas_keep_their_meaning():
    seen = validator(transform(obj({"a": True, "b": False}, title="T"), SHANNON).schema)
    assert (seen.is_valid({"a": [1]}), seen.is_valid({"b": 1})) == (True, False)


def test_empty_properties_are_added_and_nothing_else():
    assert transform({"type": "object"}, "openai").schema == obj({})


def test_a_tool_without_arguments_has_no_parameters_on_gemini():
    prepared = prepare([{"name": "t", "inputSchema": obj({}, additionalProperties=False)}], "gemini")
    assert prepared.tools == [{"functionDeclarations": [{"name": "t"}]}]
    assert prepared.restore({"name": "t"}).arguments == {}


def test_exclusive_bounds():
    properties = {
        "a": INTEGER | {"exclusiveMinimum": 0, "exclusiveMaximum": 4},
        "b": {"type": "number", "exclusiveMinimum": 0},
        "c": INTEGER | {"minimum": 6, "exclusiveMinimum": 1},
    }
    assert transform(obj(properties), SHANNON).schema["properties"] == {
        "a": INTEGER | {"minimum": 1, "maximum": 3},
        "b": {"type": "number", "minimum": 0, "description": "Greater than 0."},
        "c": INTEGER | {"minimum": 6},
    }


def test_lost_constraints_are_reported_said_once_and_enforced():
    schema = obj(
        {
            "a": INTEGER | {"multipleOf": 4},
            "b": STRING | {"format": "email"},
            "c": STRING | {"format": "date"},
        }
    )
    assert [finding.pointer for finding in check(schema, SHANNON)] == [
        "/properties/a/multipleOf",
        "/properties/b/format",
    ]
    assert_laws(schema, SHANNON, [{"a": 8}, {"a": 7}])
    assert parameter(one({"multipleOf": 4, "description": "A multiple of 4."}), SHANNON) == {
        "description": "A multiple of 4."
    }


def test_only_real_lookaround_is_removed():
    schema = obj({"a": STRING | {"pattern": "^(?!x)"}, "pattern": STRING | {"pattern": "^[(?=]$"}}, "a", "pattern")
    result = transform(schema, "openai-strict")
    assert [change.pointer for change in result.changes if change.keyword == "pattern"] == ["/properties/a/pattern"]
    assert result.schema["properties"]["pattern"] == schema["properties"]["pattern"]


@pytest.mark.parametrize("target", ["llama.cpp", "xai", "xgrammar"])
def test_an_unanchored_pattern_keeps_its_meaning(target):
    assert assert_laws(one(STRING | {"pattern": "[0-9]"}), target, [{"a": "x1\ny"}, {"a": "x"}]).changes


def test_an_unlisted_format_moves_to_prose():
    schema = obj({"a": STRING | {"format": "uri"}, "b": STRING | {"format": "date-time"}}, "a", "b")
    assert [parameter(schema, "openai-strict", name) for name in "ab"] == [
        STRING | {"description": "Format: uri."},
        schema["properties"]["b"],
    ]


def test_long_names_stay_distinct_whatever_the_order():
    names = [f"{'a' * 35}{middle}{'z' * 35}{end}" for middle, end in (("read", ""), ("wipe", ""), ("read", "_twice"))]

    def sent(order):
        prepared = prepare([{"name": name, "inputSchema": obj({})} for name in order], "gemini")
        return {prepared.restore(each).name: each["name"] for each in prepared.tools[0]["functionDeclarations"]}

    assert sent(names) == sent(names[::-1])
    assert (sent(names).keys(), max(map(len, sent(names).values()))) == (set(names), 64)


def test_a_name_that_starts_with_a_digit():
    tools = [{"name": "2d_plot", "inputSchema": obj({})}]
    assert [(f.rule, f.severity) for f in check(tools, "gemini")] == [("tool-name", "error")]
    assert prepare(tools, "gemini").restore({"name": "_2d_plot"}).name == "2d_plot"


def test_illegal_keys_are_renamed_everywhere():
    schema = obj({"x[y]": STRING, "x_y": STRING, "né": STRING}, "x[y]", dependentRequired={"né": ["x_y"]})
    result = assert_laws(schema, "anthropic", [{"x[y]": "1", "x_y": "2", "né": "3"}, {"x[y]": "1", "né": "3"}])
    bracketed, accented = (STRING | {"description": f'Originally named "{name}".'} for name in ("x[y]", "né"))
    assert result.schema == obj(
        {"x_y_2": bracketed, "x_y": STRING, "ne": accented}, "x_y_2", dependentRequired={"ne": ["x_y"]}
    )


def test_a_boolean_bound_is_not_the_number_one():
    assert parameter(one({"minimum": 0, "exclusiveMinimum": True}), "anthropic") == {"exclusiveMinimum": 0}


def test_a_required_list_among_the_properties():
    tools = [chat("bad", obj({"a": STRING, "required": ["a"]})), chat("good", one(STRING))]
    assert [(f.tool, f.pointer) for f in check(tools, "openai")] == [("bad", "/properties/required")]
    assert prepare(tools, "openai").tools == [chat("bad", one(STRING)), chat("good", one(STRING))]


def test_required_flags_move_to_the_parent():
    schema = obj({"a": STRING | {"required": True}, "b": STRING | {"required": False}})
    assert transform(schema, "anthropic").schema == obj({"a": STRING, "b": STRING}, "a")


def test_the_optional_budget_spans_the_request():
    schema = obj({f"p{n}": STRING for n in range(13)}, additionalProperties=False)
    tools = [{"name": name, "input_schema": schema, "strict": True} for name in "xy"]
    assert check(tools[:1], "claude-opus-5-5") == check(tools, "claude-opus-5-6") == []
    assert [(f.rule, f.tool) for f in check(tools, "claude-opus-5-5")] == [("strict-budget", "y")]
    assert [tool["strict"] for tool in prepare(tools, "claude-opus-5-5").tools] == [True, False]


def test_too_deep_for_kimi():
    schema, call = STRING, "core"
    for _ in range(32):
        schema, call = one(schema), {"a": call}
    (finding,) = check(schema, "kimi")
    assert ("32 levels" in finding.message, "30" in finding.message, finding.pointer) == (
        True,
        True,
        "/properties/a" * 31,
    )
    result = assert_laws(schema, "kimi", [call])
    with pytest.raises(InvalidArguments):
        result.restore(json.loads(json.dumps(call).replace('"core"', "0")))


def test_a_tool_is_not_taken_for_a_schema():
    with pytest.raises(InvalidSchema, match="use `prepare`"):
        transform({"name": "t", "inputSchema": one(STRING)}, SHANNON)
