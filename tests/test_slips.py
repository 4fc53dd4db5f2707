"""`restore` mends what has one valid reading, never alters a valid call, and never drops a value."""

import json
from collections import Counter
from random import Random

import pytest
from pydantic import BaseModel, Field

from schemalint import InvalidArguments, prepare, transform
from schemalint.schema.document import parse
from schemalint.schema.mending import mended

from support import INTEGER, NULL, STRING, TARGETS, obj, one
from support.generated import call_for, tool_schema
from support.laws import same, validator

FLAG = {"type": "boolean"}
STEP = {"oneOf": [obj({"do": {"const": verb}, "times": INTEGER}, "do") for verb in ("walk", "run")]}
SLIPS = {
    "a number as text": (INTEGER, "5", 5),
    "a fraction as text": ({"type": "number"}, "0.25", 0.25),
    "a flag as text": (FLAG, "False", False),
    "an object as text, with a slip inside": (obj({"n": INTEGER}, "n"), '{"n": "1"}', {"n": 1}),
    "an array as text": ({"type": "array", "items": STRING}, '["1"]', ["1"]),
    "a member in another case": ({"enum": ["open", "closed"]}, "OPEN", "open"),
    "a key in another case": (obj({"userId": INTEGER}, "userId"), {"UserID": 1}, {"userId": 1}),
    "null for an optional value": (obj({"n": INTEGER, "s": STRING}), {"n": None, "s": "x"}, {"s": "x"}),
    "in an optional": ({"anyOf": [INTEGER, NULL]}, "7", 7),
    "in a tagged union": (STEP, {"do": "Run", "times": "3"}, {"do": "run", "times": 3}),
    "in a map": ({"type": "object", "additionalProperties": INTEGER}, {"k": "1"}, {"k": 1}),
}
DOUBTFUL = {
    "a fraction for an integer": (INTEGER, "5.5"),
    "more digits than a float holds": ({"type": "number"}, "0.12345678901234567890123"),
    "a leading zero": (INTEGER, "007"),
    "a word for a flag": (FLAG, "yes"),
    "a number for a string": (STRING, 5),
    "cut-off text": (obj({"n": INTEGER}), '{"n": 1'),
    "two members in other cases": ({"enum": ["ab", "AB"]}, "Ab"),
    "null for a required value": (INTEGER, None),
    "null that is said to clear": (obj({"due": STRING | {"description": "Pass null to clear."}}), {"due": None}),
}


@pytest.mark.parametrize("model", ["openai", "shannon-subset", "openai-strict", "gemini"])
@pytest.mark.parametrize(("schema", "sent", "meant"), SLIPS.values(), ids=SLIPS)
def test_a_slip_with_one_valid_reading_is_mended(schema, sent, meant, model):
    assert same(transform(one(schema), model).restore({"a": sent}), {"a": meant})


@pytest.mark.parametrize(("schema", "sent", "meant"), SLIPS.values(), ids=SLIPS)
def test_mending_can_be_turned_off(schema, sent, meant):
    with pytest.raises(InvalidArguments):
        transform(one(schema), "openai", repair=False).restore({"a": sent})


@pytest.mark.parametrize(("schema", "sent"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_call_is_refused(schema, sent):
    with pytest.raises(InvalidArguments):
        transform(one(schema), "openai").restore({"a": sent})


def test_a_call_lists_its_repairs():
    prepared = prepare([{"name": "f", "inputSchema": obj({"n": INTEGER, "s": STRING})}], "gpt-5")
    assert prepared.restore({"name": "f", "arguments": {"n": "5", "s": None}}).repairs == [
        'n: read "5" as 5',
        "s: read null as left out",
    ]
    assert prepared.restore({"name": "f", "arguments": "null"}).repairs == ["arguments: read null as {}"]
    assert prepared.restore({"name": "f", "arguments": {"s": "5"}}).repairs == []


def test_a_slip_inside_a_reshaped_value_is_mended_whatever_became_of_the_schema():
    result = transform(one({"type": "object", "additionalProperties": INTEGER}), "openai-strict")
    result.schema.clear()
    assert result.restore({"a": '[{"key": "k", "value": "1"}]'}) == {"a": {"k": 1}}


def test_a_renamed_property_is_taken_under_either_name_but_not_under_both():
    result = transform(obj({"dry-run": FLAG}), "vertex")
    assert result.restore({"dry-run": True}) == result.restore({"dry_run": True}) == {"dry-run": True}
    with pytest.raises(InvalidArguments, match="given twice"):
        result.restore({"dry-run": True, "dry_run": False})


def test_a_class_judges_the_calls_to_it():
    class Guest(BaseModel):
        name: str = Field(pattern=r"^\w+$")
        age: int = Field(ge=0)

    prepared = prepare([Guest], "gpt-5")
    assert prepared.restore({"name": "Guest", "arguments": {"name": "Zoë", "age": 3}}).parsed.name == "Zoë"
    with pytest.raises(InvalidArguments) as caught:
        prepared.restore({"name": "Guest", "arguments": {"name": "Zoë", "age": -1}})
    assert caught.value.faults == ["age: expected at least 0, got -1"]


def test_slips_deep_in_recursive_unions_do_not_multiply():
    branches = [obj({"kind": {"const": kind}, "n": INTEGER, "next": {"$ref": "#/$defs/N"}}, "kind") for kind in "xyz"]
    schema = one({"$ref": "#/$defs/N"}, **{"$defs": {"N": {"anyOf": branches}}})
    sent, meant = {"kind": "z"}, {"kind": "z"}
    for _ in range(25):
        sent, meant = {"kind": "z", "n": "1", "next": sent}, {"kind": "z", "n": 1, "next": meant}
    assert transform(schema, "openai").restore({"a": sent}) == {"a": meant}


def slipped(random, value):
    """A value as a careless model might send it, with a recognisable stray value here and there."""
    pick = random.random()
    if isinstance(value, dict):
        value = {key.upper() if random.random() < 0.05 else key: slipped(random, item) for key, item in value.items()}
        if random.random() < 0.2:
            value[random.choice(["stray", "odd name", "odd_name", "confirm", "json", "value"])] = 4711
    elif isinstance(value, list):
        value = [slipped(random, item) for item in value]
    return json.dumps(value) if pick < 0.12 and not isinstance(value, str) else None if pick > 0.97 else value


@pytest.mark.parametrize("target", TARGETS)
def test_what_is_sent_is_refused_or_restored_with_all_its_values(target):
    random, outcomes = Random(target), Counter()
    for _ in range(60):
        schema = tool_schema(random)
        result, original = transform(schema, target), validator(schema)
        for _ in range(8):
            sent = slipped(random, result.encode(call_for(random, schema)))
            try:
                restored = result.restore(sent)
            except InvalidArguments:
                outcomes["refused"] += 1
                continue
            outcomes["restored"] += 1
            assert original.is_valid(restored), (schema, sent)
            assert json.dumps(restored).count("4711") == json.dumps(sent).count("4711"), (schema, sent)
    assert min(outcomes["refused"], outcomes["restored"]) > 30


def test_a_valid_value_is_never_altered_and_mending_twice_is_mending_once():
    random, mendings = Random(12), 0
    for _ in range(700):
        schema = tool_schema(random)
        document, original = parse(schema), validator(schema)
        for _ in range(6):
            value = slipped(random, call_for(random, schema))
            once, repairs = mended(value, document)
            assert not (repairs and original.is_valid(value)), (schema, value)
            assert mended(once, document) == (once, []), (schema, value)
            mendings += bool(repairs)
    assert mendings > 300
