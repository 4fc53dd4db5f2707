"""`check` and `preview` against the vendor's table, and what `transform` rescues."""

import tomllib

import pytest

from schemalint import InvalidArguments, check, preview, transform

from support import INTEGER, ROOT, STRING, obj, one, places

MODEL = "shannon-2-pro"
DROPPED = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "$id": "https://example.com/a",
    "$ref": "#/properties/b",
    "$defs": {"A": STRING},
    "$comment": "c",
    "definitions": {"A": STRING},
    **dict.fromkeys(["additionalProperties", "unevaluatedProperties", "propertyNames", "not"], STRING),
    **dict.fromkeys(["if", "then", "else", "contains", "contentSchema"], STRING),
    **dict.fromkeys(["patternProperties", "dependentSchemas", "dependencies"], {"x": STRING}),  # noqa: RUF024
    **dict.fromkeys(["default", "const", "minContains", "maxContains", "multipleOf"], 2),
    **dict.fromkeys(["readOnly", "writeOnly", "deprecated", "uniqueItems"], True),
    **dict.fromkeys(["title", "contentEncoding", "contentMediaType"], "x"),
    "examples": [1],
    "dependentRequired": {"x": ["y"]},
}


def test_nothing_is_dropped_outright_but_the_table():
    facts = tomllib.loads((ROOT / "rules/shannon-subset.toml").read_text())["facts"].values()
    outright = [fact for fact in facts if fact["outcome"] == "dropped" and "keywords" in fact and "when" not in fact]
    assert sorted(keyword for fact in outright for keyword in fact["keywords"]) == sorted(DROPPED)


@pytest.mark.parametrize("keyword", DROPPED)
def test_dropped_at_every_level(keyword):
    def nested(node):
        return obj({"a": {"type": "array", "items": {"anyOf": [node]}}, "b": STRING})

    schema = nested({"description": "d", keyword: DROPPED[keyword]})
    assert preview(schema, MODEL) == nested({"description": "d"})
    assert [(f.keyword, f.pointer) for f in check(schema, MODEL)] == [
        (keyword, f"/properties/a/items/anyOf/0/{keyword}")
    ]
    assert preview(schema, "shannon-3") == schema
    assert check(schema, "shannon-3") == []


@pytest.mark.parametrize(
    "node",
    [
        {"type": "number", "minimum": 0, "exclusiveMinimum": True},
        {"type": ["string", "null"], "pattern": "a", "minLength": 1, "nullable": True, "x-own": {"title": 1}},
        {"type": "array", "prefixItems": [STRING], "unevaluatedItems": False, "minItems": 1},
        {"allOf": [{"enum": [{"title": "data", "$ref": "#/nowhere"}]}], "example": {"const": 1}},
        *({"format": name} for name in "int32 int64 float double byte date date-time enum".split()),
    ],
)
def test_everything_else_is_kept(node):
    schema = one(node)
    assert check(schema, MODEL) == []
    assert preview(schema, MODEL) == transform(schema, MODEL).schema == schema
    assert transform(schema, MODEL).changes == []


@pytest.mark.parametrize(
    ("node", "severity"),
    [
        ({"const": 1}, "error"),
        ({"const": 1, "enum": [1]}, "note"),
        ({"multipleOf": 2}, "warning"),
        ({"exclusiveMaximum": 2}, "warning"),
        ({"format": "email"}, "warning"),
        ({"additionalProperties": INTEGER}, "warning"),
        ({"additionalProperties": False}, "note"),
        ({"uniqueItems": False}, "note"),
        ({"title": "T"}, "note"),
        ({"oneOf": [STRING, INTEGER]}, "note"),
        ({"oneOf": [{"type": "number"}, INTEGER]}, "warning"),
    ],
)
def test_severity_follows_the_consequence(node, severity):
    assert [finding.severity for finding in check(one(node), MODEL)] == [severity]


def test_one_of_is_previewed_as_any_of():
    assert preview(one({"oneOf": [{"const": 1}, STRING]}), MODEL) == one({"anyOf": [{}, STRING]})


@pytest.mark.parametrize(
    ("node", "expected", "is_exact"),
    [
        ({"const": 1}, {"enum": [1]}, True),
        ({"oneOf": [STRING, INTEGER]}, {"anyOf": [STRING, INTEGER]}, True),
        (
            {"anyOf": [{"minimum": 1}], "oneOf": [STRING, INTEGER]},
            {"anyOf": [{"minimum": 1}], "allOf": [{"anyOf": [STRING, INTEGER]}]},
            True,
        ),
        ({"type": "integer", "exclusiveMinimum": 0.5}, {"type": "integer", "minimum": 1}, True),
        (
            {"type": "integer", "format": "uint8"},
            {"type": "integer", "format": "int32", "minimum": 0, "maximum": 255},
            True,
        ),
        (
            {"type": "integer", "format": "uint64"},
            {"type": "integer", "description": "Format: uint64."},
            True,
        ),
        ({"description": "Eggs", "default": 6}, {"description": "Eggs. Default: 6."}, True),
        ({"multipleOf": 6}, {"description": "A multiple of 6."}, False),
    ],
)
def test_rescue(node, expected, is_exact):
    result = transform(one(node), MODEL)
    assert (result.schema, result.exact) == (one(expected), is_exact)


def test_overlapping_one_of_is_still_enforced():
    result = transform(one({"oneOf": [{"type": "number"}, INTEGER]}), MODEL)
    assert not result.exact
    assert result.restore({"a": 1.5}) == {"a": 1.5}
    with pytest.raises(InvalidArguments, match="more than one"):
        result.restore({"a": 1})


def test_hints_can_be_turned_off():
    assert transform(one({"multipleOf": 6}), MODEL, hints=False).schema == one({})


def test_changes_point_into_the_schema_as_written():
    schema = one({"$ref": "#/definitions/A"}, definitions={"A": {"type": "integer", "multipleOf": 2}})
    assert places(transform(schema, MODEL).changes) == [
        ("unsupported-reference", "note", "/properties/a/$ref"),
        ("unsupported-keyword", "warning", "/definitions/A/multipleOf"),
    ]


def test_a_result_does_not_follow_later_changes_to_its_input_or_output():
    schema = one({"enum": ["x"]})
    result = transform(schema, "openai-strict")
    schema["properties"]["a"]["enum"][0] = "y"
    result.schema.clear()
    assert result.restore({"a": "x"}) == {"a": "x"}


def test_an_unused_definition_hides_nothing():
    schema = one(STRING, **{"$defs": {"A": {"$ref": "#/$defs/B"}, "B": {"const": 1}}})
    assert places(check(schema, MODEL)) == [("unsupported-keyword", "note", "/$defs")]


def test_a_broken_rule_is_an_error_without_a_claim_of_rejection():
    (finding,) = check({"type": "array"}, "shannon-3")
    assert (finding.severity, finding.outcome, "rejected" in finding.message) == ("error", "malformed", False)
