"""Any input ends in a right result or a `SchemalintError`. benchmarks/ times the same cases."""

import contextlib
import copy
import json
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schemalint import (
    InvalidArguments,
    InvalidSchema,
    LimitExceeded,
    SchemalintError,
    check,
    prepare,
    preview,
    transform,
)
from schemalint.schema.keywords import STANDARD

from support import INTEGER, STRING, TARGETS, chat, corpus_tools, obj, one
from support.extremes import REFUSED, SURVIVABLE, nested

SAMPLE = [
    "shannon-subset",
    "openai",
    "openai-strict",
    "anthropic-strict",
    "vertex",
    "deepseek-strict",
    "kimi",
]
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("target", SAMPLE)
@pytest.mark.parametrize("case", SURVIVABLE)
def test_an_extreme_schema_is_transformed(case, target):
    schema = SURVIVABLE[case]()
    result = transform(schema, target)
    assert len(json.dumps(result.schema)) < 600_000
    assert [finding for finding in check(result.schema, target) if finding.severity == "error"] == []
    assert result.exact or result.changes


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", REFUSED)
def test_an_impossible_schema_is_refused(case, target):
    with pytest.raises((InvalidSchema, LimitExceeded)):
        transform(REFUSED[case](), target)
    with contextlib.suppress(LimitExceeded):
        assert any(finding.severity == "error" for finding in check(REFUSED[case](), target))


@pytest.mark.parametrize(
    ("node", "value"),
    [
        ({}, {"json": "[" * 5000 + "]" * 5000}),
        ({}, {"json": "NaN"}),
        ({}, {"json": "1e999"}),
        ({}, {"json": "9" * 5000}),
        (INTEGER, "9" * 5000),
        ({"type": "array"}, "[" * 5000 + "]" * 5000),
        ({"type": "array"}, nested(2000, lambda inner: [inner])),
        (INTEGER | {"multipleOf": 3}, 10**5000),
        (STRING | {"pattern": r"^([a-zA-Z0-9]+\s?)*$"}, "a" * 5000 + "!"),
        (STRING | {"pattern": r"^(a|a|aa)*\1b$"}, "a" * 100),
        (STRING | {"pattern": "^a$"}, "\ud800"),
    ],
    ids=range(11),
)
def test_extreme_arguments_are_refused(node, value):
    with pytest.raises(InvalidArguments):
        transform(one(node), "openai-strict").restore({"a": value})


def test_nested_unions_of_recursive_schemas_do_not_multiply():
    branches = [obj({"next": {"$ref": "#/$defs/N"}, name: STRING}) for name in "xyz"]
    result = transform(one({"$ref": "#/$defs/N"}, **{"$defs": {"N": {"anyOf": branches}}}), "openai-strict")
    valid = {"a": nested(25, lambda inner: {"next": inner}, {})}
    assert result.restore(result.encode(valid)) == valid
    with pytest.raises(InvalidArguments):
        result.restore(result.encode({"a": nested(25, lambda inner: {"next": inner}, 5)}))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("deep.json", "[" * 100_000, "nested more than"),
        ("deep.json", '{"type": "object", "not": ' + '{"not": ' * 200 + "{}" + "}" * 201, "nested more than"),
        ("deep.yaml", "a: " + "[" * 2000, "nested more than"),
        ("digits.json", "9" * 5000, "too many digits"),
        (
            "laughs.yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases expand",
        ),
        (
            "laughs.py",
            "a0 = [{}]\n" + "".join(f"a{n + 1} = [{{}}, a{n}, a{n}]\n" for n in range(40)),
            "expand to more",
        ),
    ],
    ids=range(6),
)
def test_a_file_past_a_limit(project, cli, name, text, message):
    project(name, text)
    result = cli("check", name)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_file_past_the_size_limit_is_not_read(project, cli):
    with project("huge.json", "").open("wb") as file:
        file.truncate(2**28 + 1)
    assert "larger than 256 MiB" in cli("check", "huge.json").stderr


def test_a_lone_surrogate_survives_the_command(project, cli):
    project("t.json", one({"const": "\ud800"}))
    assert json.loads(cli("transform", "t.json", "-m", "shannon-2-pro").stdout) == one({"enum": ["\ud800"]})


WORDS = [
    *sorted(STANDARD),
    *"name tools function parameters inputSchema model strict tool_choice object array # a".split(),
]
words = st.sampled_from(WORDS) | st.text(max_size=3)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=12,
)


def use_everything(value, arguments, target):
    """How many of the public functions gave a result. The others raised a `SchemalintError`."""

    def transformed():
        result = transform(value, target)
        json.dumps([result.schema, result.changes], allow_nan=False)
        result.encode(arguments)
        result.restore(arguments)

    def prepared(request):
        ready = prepare(request, target, on_error="skip")
        json.dumps(ready.changes)
        ready.encode({"name": "f", "arguments": arguments})
        ready.restore({"name": "f", "arguments": arguments})

    results = 0
    for use in (
        lambda: check(value, target),
        lambda: check([chat("f", value)], target),
        lambda: preview(value, target),
        transformed,
        lambda: prepared(value),
        lambda: prepared([chat("f", value)]),
    ):
        with contextlib.suppress(SchemalintError):
            use()
            results += 1
    return results


def damaged(value, random, junk):
    value = copy.deepcopy(value)
    holders = [value]
    for holder in holders:
        holders += [
            item for item in (holder.values() if isinstance(holder, dict) else holder) if isinstance(item, dict | list)
        ]
    holder = random.choice([holder for holder in holders if holder])
    holder[random.choice([*holder, random.choice(WORDS)] if isinstance(holder, dict) else range(len(holder)))] = junk
    return value


@settings(seeded, max_examples=500)
@given(value=any_json, arguments=any_json, target=st.sampled_from(TARGETS))
def test_arbitrary_json(value, arguments, target):
    assert use_everything(value, arguments, target) > 0


@settings(seeded, max_examples=500)
@given(random=st.integers().map(Random), junk=any_json, target=st.sampled_from(TARGETS))
def test_damaged_tools(random, junk, target):
    tool = random.choice(corpus_tools())
    request = {"model": target, "tools": [chat("f", tool["inputSchema"]), tool], "tool_choice": {"name": "f"}}
    assert use_everything(damaged(random.choice([tool["inputSchema"], request]), random, junk), junk, target) > 0
