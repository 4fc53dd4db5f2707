"""schemalint's facts against the code of the vendors that publish some."""

from random import Random

import pytest
from google.protobuf import json_format
from vendors.oracles import ORACLES, parse_as_gemini, predicted, rejection

from schemalint import preview, transform

from support import corpus_tools, one
from support.generated import tool_schema

SCHEMAS = [tool["inputSchema"] for tool in corpus_tools()]
SCHEMAS += [tool_schema(Random(seed), is_plain=seed % 2 == 1) for seed in range(600)]
NOT_MODELLED = "prefixItems must be"  # xgrammar, on a boolean there; docs/targets.md lists it


def is_contradictory(reason):
    """The grammar compilers also refuse a part that no value satisfies, which schemalint does not try to decide."""
    signs = ("Unsatisfiable", "cannot accept any value", "minProperties is greater")
    return any(sign in (reason or "") for sign in signs)


@pytest.mark.parametrize("target", ["deepseek", "deepseek-strict", "mistral"])
def test_check_predicts_a_rejection_exactly(target):
    verdicts = [(bool(predicted(target, schema)), bool(rejection(target, schema))) for schema in SCHEMAS]
    assert [schema for schema, (ours, theirs) in zip(SCHEMAS, verdicts, strict=True) if ours != theirs] == []
    assert (False, False) in verdicts
    assert (True, True) in verdicts or target == "deepseek"


def test_check_predicts_llguidance_but_for_what_it_proves_by_intersection():
    for schema in SCHEMAS:
        ours, theirs = predicted("llguidance", schema), rejection("llguidance", schema)
        if not is_contradictory(theirs) and bool(ours) != bool(theirs):
            assert ours, theirs
            assert {finding.keyword for finding in ours} <= {
                "oneOf",
                "minProperties",
                "required",
                "pattern",
            }, schema


@pytest.mark.parametrize("target", ORACLES)
@pytest.mark.parametrize(
    "node",
    [
        {"type": "array", "items": [{"type": "string"}]},
        {"type": "number", "minimum": 0, "exclusiveMinimum": True},
        {"type": "integer", "maximum": 1.0},
        {"type": "string", "pattern": r"\0"},
        {"type": "string", "format": "date-time"},
        {"type": "str"},
        {"type": "integer", "minimum": 0.5},
        {"type": "array", "minItems": 2},
        {"type": "string", "pattern": r"^a\b$"},
        {"oneOf": [{"const": 1}, {"const": 2}]},
        {"oneOf": [{"const": "a"}, {"const": "b"}]},
    ],
)
def test_single_features(target, node):
    assert bool(predicted(target, one(node))) == bool(rejection(target, one(node)))


def test_preview_equals_what_deepseek_lets_through():
    accepted = [schema for schema in SCHEMAS if not rejection("deepseek-strict", schema)]
    assert len(accepted) > 20
    for schema in accepted:
        assert preview(schema, "deepseek-strict") == ORACLES["deepseek-strict"](schema)


@pytest.mark.parametrize("target", ORACLES)
def test_transformed_output_is_accepted(target):
    for schema in SCHEMAS:
        out = transform(schema, target).schema
        reason = rejection(target, out)
        assert not reason or is_contradictory(reason) or NOT_MODELLED in reason, schema
        assert not target.startswith("deepseek") or ORACLES[target](out) == out


def test_googles_proto_parses_gemini_output():
    for schema in SCHEMAS:
        parse_as_gemini(transform(schema, "gemini").schema)
    with pytest.raises(json_format.ParseError):
        parse_as_gemini(one({"const": 1}))
