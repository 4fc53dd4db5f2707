"""The output stays within its budget, and what is cut stays reachable."""

import json

import pytest

from schemalint import LimitExceeded, transform

from support import STRING, TARGETS, obj, one
from support.laws import assert_laws


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def size(schema):
    return len(json.dumps(schema, separators=(",", ":"), ensure_ascii=False).encode())


def wrapped(value, *keys):
    return {keys[0]: wrapped(value, *keys[1:])} if keys else value


TEXT = STRING | {"description": "Some words that make each copy cost something."}
FILTER = obj({"text": TEXT, **{name: ref("Filter") for name in ("and", "or", "not", "parent", "child", "twin")}})
LEVELS = {f"L{n}": obj({"text": TEXT, "l": ref(f"L{n + 1}"), "r": ref(f"L{n + 1}")}) for n in range(9)} | {"L9": TEXT}
GROWING = {
    "recursive": (one(ref("Filter"), **{"$defs": {"Filter": FILTER}}), wrapped("x", "a", *["not", "or"] * 4, "text")),
    "shared": (one(ref("L0"), **{"$defs": LEVELS}), wrapped("x", "a", *"lrlrlrlrl")),
    "wide": (obj({f"p{n}": {} for n in range(400)}, "p399"), {"p0": [1], "p398": "1", "p399": None}),
    "metaschema": (one({"$ref": "https://json-schema.org/draft/2020-12/schema"}), {"a": obj({"b": {"minimum": 1}})}),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("kind", ["recursive", "shared", "wide"])
def test_the_default_budget_holds_and_deep_calls_stay_possible(kind, target):
    schema, call = GROWING[kind]
    assert size(assert_laws(schema, target, [call]).schema) <= max(4 * size(schema), 16_000)


@pytest.mark.parametrize("target", ["shannon-subset", "openai-strict", "gemini"])
def test_a_parameter_that_is_itself_a_schema(target):
    schema, call = GROWING["metaschema"]
    result = transform(schema, target)
    assert result.restore(result.encode(call)) == call


@pytest.mark.parametrize("most", [600, 2000, 8000])
@pytest.mark.parametrize("target", ["shannon-subset", "openai", "openai-strict"])
def test_a_budget_of_ones_own(target, most):
    schema, call = GROWING["shared"]
    assert size(assert_laws(schema, target, [call], max_bytes=most).schema) <= most


def test_a_budget_that_no_cut_can_meet_is_refused():
    with pytest.raises(LimitExceeded, match="max_bytes"):
        transform(one(STRING), "openai", max_bytes=10)


def test_a_required_parameter_stays_whole_longer_than_an_optional_one():
    levels = {name: level | {"required": ["l", "r"]} for name, level in LEVELS.items()}
    schema = obj({"may": ref("L0"), "must": ref("L0")}, "must", **{"$defs": levels})
    sent = transform(schema, "shannon-subset").schema["properties"]
    assert size(sent["must"]) > 1.5 * size(sent["may"])


def test_the_shape_of_what_is_cut_is_told_once():
    result = transform(GROWING["shared"][0], "shannon-subset")
    text = json.dumps(result.schema)
    assert text.count(" = {text?: string") == 1
    assert text.count("defined elsewhere") > 10
    assert ("size-limit", "warning") in {(change.rule, change.severity) for change in result.changes}


def test_the_command_takes_a_budget(cli, project):
    project("s.json", GROWING["shared"][0])
    assert size(json.loads(cli("transform", "s.json", "-m", "shannon-subset", "--max-bytes", "900").stdout)) <= 900
