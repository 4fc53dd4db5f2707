"""Holds each rule to its fixture in rules/. docs/architecture.md describes the format."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from schemalint import Catalog, InvalidArguments, InvalidSchema, check, prepare, transform
from schemalint.checks.registry import RULES

from support import one
from support.laws import same, validator

FIXTURES = {path.stem: YAML(typ="safe").load(path) for path in Path(__file__).with_name("rules").glob("*.yaml")}
OTHER_VALUES = [None, True, 0, 1, 2.5, 7, "", "x", "other", [], [1], ["x", "x", "x"], {}, {"k": 1}]


def rules_about(*kinds):
    return sorted(rule for rule, fixture in FIXTURES.items() if fixture.get("of", "parameter") in kinds)


def rules_in(findings):
    return {finding.rule for finding in findings}


def target_file(facts, **header):
    tables = [(f"[facts.fact-{number}-{len(header)}]", fact) for number, fact in enumerate(facts)]
    return "\n".join(
        line
        for title, keys in [("format = 2", header), *tables]
        for line in (title, *(f"{key} = {json.dumps(value)}" for key, value in keys.items()))
    )


@pytest.fixture
def target(rule, project):
    """A target with the fixture's facts and no others, for the library and as the command's configured model."""
    fixture = FIXTURES[rule]
    files = [project("own.toml", target_file(fixture.get("facts", ())))]
    if "strict facts" in fixture:
        strict = target_file(fixture["strict facts"], extends="own", strict=True, strict_variant_of="own")
        files.append(project("own-strict.toml", strict))
    project("schemalint.toml", f'models = ["own"]\ntargets = {json.dumps(list(map(str, files)))}')
    return Catalog(files).resolve("own")


class Case:
    """A fixture about a schema. Where it gives one parameter, its schemas and values are wrapped."""

    def __init__(self, rule):
        self.fixture = FIXTURES[rule]
        self.options = self.fixture.get("options", {})
        self._is_whole = self.fixture.get("of") == "schema"

    def schema(self, key):
        return self.fixture[key] if self._is_whole else one(self.fixture[key])

    def call(self, value):
        return value if self._is_whole else {"a": value}

    def calls(self, key):
        return [self.call(value) for value in self.fixture.get(key, ())]


def test_every_rule_has_a_fixture():
    assert sorted(FIXTURES) == sorted(RULES)


@pytest.mark.parametrize("rule", rules_about("parameter", "schema"))
def test_a_schema_is_found_and_fixed(rule, target):
    case = Case(rule)
    fails, near_miss = case.schema("fails"), case.schema("near miss")
    assert (rule in rules_in(check(fails, target))) == (RULES[rule].runs != "rewrite")
    assert rule not in rules_in(check(near_miss, target) + transform(near_miss, target, **case.options).changes)
    if case.fixture["effect"] == "refused":
        with pytest.raises(InvalidSchema, match=rule):
            transform(fails, target)
        return
    result = transform(fails, target, **case.options)
    assert json.dumps(result.schema) == json.dumps(case.schema("fixed"))
    assert rule in rules_in(result.changes) or RULES[rule].runs == "written"
    assert check(result.schema, target) == []
    again = transform(result.schema, target, **case.options)
    assert (json.dumps(again.schema), again.changes) == (json.dumps(result.schema), [])


@pytest.mark.parametrize("rule", [r for r in rules_about("parameter", "schema") if FIXTURES[r]["effect"] != "refused"])
def test_the_effect_on_calls_is_as_declared(rule, target):
    case = Case(rule)
    effect, result = case.fixture["effect"], transform(case.schema("fails"), target, **case.options)
    # A malformed schema has no meaning of its own to compare with.
    before = validator(case.schema("fixed" if effect == "repaired" else "fails"))
    after = validator(result.schema)
    valid, invalid = case.calls("valid"), case.calls("invalid")
    assert valid
    assert [before.is_valid(call) for call in valid + invalid] == [True] * len(valid) + [False] * len(invalid)
    assert (result.reshaped, result.exact) == (effect == "reshaped", "slips through" not in case.fixture)

    for call, wire in zip(valid, case.calls("sent as") if effect == "reshaped" else valid, strict=True):
        assert after.is_valid(wire)
        assert same(result.encode(call), wire)
        assert same(result.restore(wire), call)
    for call in [*invalid, *map(case.call, OTHER_VALUES)]:
        was_valid, is_valid = before.is_valid(call), after.is_valid(result.encode(call))
        assert is_valid or not was_valid or effect == "narrower", f"{call} is lost"
        assert was_valid or not is_valid or effect in ("wider", "reshaped"), f"{call} is let in"
    if effect == "wider" or "slips through" in case.fixture:
        slip = case.call(case.fixture["slips through"])
        assert after.is_valid(slip)
        with pytest.raises(InvalidArguments):
            result.restore(slip)
    if effect == "narrower":
        lost = case.call(case.fixture["lost"])
        assert (before.is_valid(lost), after.is_valid(lost)) == (True, False)


@pytest.mark.parametrize("rule", rules_about("parameter", "schema"))
def test_fix_writes_back_exactly_the_fixes_declared_safe(rule, target, project, cli):
    case = Case(rule)
    path = project("tool.json", case.schema("fails"))
    cli("check", "--fix", "tool.json")
    assert json.loads(path.read_text()) == case.schema("fixed" if RULES[rule].has_safe_fix else "fails")


@pytest.mark.parametrize("rule", rules_about("request"))
def test_a_request_is_found_and_fixed(rule, target):
    fixture = FIXTURES[rule]
    fails, options = fixture["fails"], fixture.get("options", {})
    assert (rule in rules_in(check(fails, target))) == (RULES[rule].runs != "rewrite")
    near_miss = prepare(fixture["near miss"], target, **options)
    assert rule not in rules_in(check(fixture["near miss"], target) + near_miss.changes)
    assert near_miss.payload == fixture["near miss"]
    if fixture.get("effect") == "refused":
        with pytest.raises(InvalidSchema, match=rule):
            prepare(fails, target)
        return
    payload = prepare(fails, target, **options).payload
    assert json.dumps(payload) == json.dumps(fixture.get("fixed", fails))
    assert (check(payload, target) == []) == ("fixed" in fixture) == (fixture.get("effect") != "left")
    assert prepare(payload, target, **options).payload == payload


@pytest.mark.parametrize("rule", rules_about("file"))
def test_a_file_is_found_and_fixed(rule, target, project, cli):
    fixture = FIXTURES[rule]

    def found_in(content):
        path = project(fixture["name"], content)
        return [finding["rule"] for finding in json.loads(cli("check", path, "--format", "json").stdout)["findings"]]

    for name, text in fixture.get("beside", {}).items():
        project(name, text)
    assert found_in(fixture["near miss"]) == []
    assert found_in(fixture["fails"]) == [rule]
    if "fixed" in fixture:
        assert json.loads(cli("transform", fixture["name"]).stdout) == fixture["fixed"]
        assert found_in(fixture["fixed"]) == []
