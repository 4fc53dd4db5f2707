import json
import math
import os
import subprocess
import sys

import pytest

from schemalint import InvalidInput, Transformed, preview, verify

from support import CORPUS, INTEGER, STRING, TAGGED, corpus_tools, obj, one
from support.laws import validator

MODEL = "shannon-2-pro"


@pytest.mark.parametrize(
    "tool", [tool for tool in corpus_tools() if tool["name"] != "find_bed"], ids=lambda tool: tool["name"]
)
def test_a_separate_validator_confirms_the_counterexample(tool):
    schema = tool["inputSchema"]
    result = verify(schema, model=MODEL)
    draft = {key: schema[key] for key in schema if key == "$schema"}
    assert validator(preview(schema, MODEL) | draft).is_valid(result.as_sent.arguments)
    assert not validator(schema).is_valid(result.as_sent.arguments)
    assert (result.status, result.tried > 0) == ("passed", True)


def test_a_wrong_value_is_preferred_made_small_and_tied_to_its_cause():
    schema = obj({"x": STRING, "a": {"$ref": "#/$defs/A"}}, additionalProperties=False, **{"$defs": {"A": INTEGER}})
    result = verify(schema, model=MODEL)
    assert (result.as_sent.arguments, result.as_sent.cause.pointer) == ({"a": "wrong"}, "/properties/a/$ref")
    assert result.transformed is None or "a" not in result.transformed.arguments


def test_what_transform_mends_has_no_counterexample_afterwards():
    assert verify(TAGGED["inputSchema"], model=MODEL).transformed is None
    assert verify(one(INTEGER | {"multipleOf": 2}), model=MODEL).transformed.cause.keyword == "multipleOf"


def test_the_same_seed_gives_the_same_result():
    schema = corpus_tools()[0]["inputSchema"]
    # hypothesis also draws from the constants of loaded modules, and the first run loads some.
    _, first, second = (verify(schema, model=MODEL, seed=3, seconds=math.inf) for _ in range(3))
    assert first == second


def test_what_cannot_be_sampled_is_not_passed():
    assert verify(one(STRING | {"minLength": 2, "maxLength": 1}), model=MODEL).status == "not verified"


@pytest.mark.parametrize(
    ("law", "restore"), [("Reachable", lambda *_: {}), ("Guarded", lambda _, arguments: arguments)]
)
def test_a_broken_law_exits_with_1(project, cli, monkeypatch, law, restore):
    project("t.json", one(INTEGER | {"multipleOf": 2}))
    monkeypatch.setattr(Transformed, "restore", restore)
    result = cli("verify", "t.json", "-m", MODEL)
    assert (result.exit_code, f"{law}:" in result.stdout) == (1, True)


def test_the_command_leaves_nothing_behind(project):
    command = [
        sys.executable,
        "-m",
        "schemalint",
        "verify",
        CORPUS / "greenhouse.json",
        "-m",
        MODEL,
        "--format",
        "json",
    ]
    output = json.loads(subprocess.check_output(command))
    assert [(each["tool"], each["as_sent"] is None) for each in output["results"]] == [
        ("set_climate", False),
        ("find_bed", True),
    ]
    assert os.listdir() == [".git"]


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "schemalint.verifying.sampling", raising=False)
    monkeypatch.setitem(sys.modules, "hypothesis_jsonschema", None)
    with pytest.raises(InvalidInput, match="`verify` extra"):
        verify(one(STRING), model=MODEL)
