import json
import subprocess
from random import Random

import pytest

from schemalint.sources.json_edits import edited
from schemalint.sources.json_text import JsonSource

from support import CORPUS, INTEGER, STRING, TAGGED, obj, one
from support.generated import call_for, tool_schema
from support.laws import nodes, validator

FIX = ("check", "--fix", "-m", "shannon-2-pro")
BEFORE = """\
{
\t// The tool.
\t"name": "é",
\t"inputSchema": {
\t\t"type": "object",
\t\t"properties": {
\t\t\t"kind": {"const": "a", "default": 1.10}, /* stays */
\t\t\t"count": {"type": "integer", "exclusiveMinimum": 0, "multipleOf": 2},
\t\t\t"either": {"oneOf": [{"type": "string"}, {"type": "null"}]},
\t\t\t"place": {
\t\t\t\t"$ref": "#/$defs/Place"
\t\t\t}
\t\t},
\t\t"$defs": {"Place": {"title": "Place", "type": "string"}}
\t}
}
"""
AFTER = """\
{
\t// The tool.
\t"name": "é",
\t"inputSchema": {
\t\t"type": "object",
\t\t"properties": {
\t\t\t"kind": {"enum": ["a"], "default": 1.10}, /* stays */
\t\t\t"count": {"type": "integer", "minimum": 1, "multipleOf": 2},
\t\t\t"either": {"anyOf": [{"type": "string"}, {"type": "null"}]},
\t\t\t"place": {
\t\t\t\t"title": "Place",
\t\t\t\t"type": "string"
\t\t\t}
\t\t}
\t}
}
"""


@pytest.mark.parametrize(
    ("encoding", "mark", "newline"),
    [("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n")],
)
def test_only_the_fixes_change(project, cli, encoding, mark, newline):
    path = project("t.json", (mark + BEFORE.replace("\n", newline)).encode(encoding))
    path.chmod(0o640)
    assert cli(*FIX, "t.json").exit_code == 0
    assert path.read_bytes() == (mark + AFTER.replace("\n", newline)).encode(encoding)
    status = path.stat()
    cli(*FIX, "t.json")
    assert (path.stat().st_ino, path.stat().st_mode & 0o777) == (status.st_ino, 0o640)


@pytest.mark.parametrize(
    "schema",
    [
        one({"oneOf": [{"type": "number"}, INTEGER]}),
        one({"type": "number", "exclusiveMinimum": 0}),
        one({"type": "integer", "format": "uint8", "title": "T"}),
        one({"$ref": "#"}),
        one({"$ref": "#/$defs/A", "title": "B"}, **{"$defs": {"A": STRING | {"title": "A"}}}),
        one({"const": 1}, **{"$schema": "http://json-schema.org/draft-04/schema#"}),
    ],
)
def test_what_would_lose_something_is_left(project, cli, schema):
    path = project("t.json", schema)
    cli(*FIX, "t.json")
    assert json.loads(path.read_text()) == schema


def test_a_fix_that_harms_another_target_is_left(project, cli):
    schema = one({"type": "integer", "const": 1}, additionalProperties=False)
    path = project("t.json", schema)
    cli(*FIX, "-m", "deepseek-strict", "t.json")
    assert json.loads(path.read_text()) == schema


def test_diff_writes_nothing(project, cli):
    path = project("t.json", BEFORE)
    result = cli("check", "--diff", "-m", "shannon-2-pro", "t.json")
    assert (result.exit_code, path.read_text()) == (1, BEFORE)
    assert '+\t\t\t"kind": {"enum": ["a"]' in result.stdout


def test_other_sources_show_the_replacement(project, cli):
    project("t.yaml", TAGGED)
    assert 'Replace `const` with: {"enum": ["é"]}' in " ".join(cli(*FIX, "t.yaml").stdout.split())


def test_pydantic_output_is_mended(project, cli, checked):
    project("t.json", (CORPUS / "orders.json").read_text())
    cli(*FIX, "t.json")
    assert {finding["tool"] for finding in checked("t.json")["findings"] if finding["severity"] == "error"} == {
        "find_orders"
    }


@pytest.mark.parametrize("seed", range(60))
def test_accepted_values_and_descriptions_survive(project, cli, seed):
    random = Random(seed)
    schema = tool_schema(random)
    path = project("t.json", json.dumps(schema, indent=random.choice([None, 2])))
    assert (
        cli("check", "--fix", "-m", random.choice(["shannon-subset", "gemini", "openai-strict"]), "t.json").exit_code
        != 2
    )
    fixed, calls = json.loads(path.read_text()), [call_for(random, schema) for _ in range(20)]
    assert list(map(validator(fixed).is_valid, calls)) == list(map(validator(schema).is_valid, calls))
    for keyword in ("description", "title", "default"):
        assert {str(n.get(keyword)) for n in nodes(fixed)} | {"None"} >= {str(n.get(keyword)) for n in nodes(schema)}


def test_a_comment_inside_a_removed_value_is_kept():
    source = JsonSource("t", '{\n  "a": 1,\n  "b": [ // why\n 2]\n}')
    text = edited(source, [(0, (), {"a": 1})])
    assert ("// why" in text, JsonSource("t", text).documents) == (True, [{"a": 1}])


def test_the_diff_is_a_patch_that_gives_the_fix(project, cli):
    text = (CORPUS / "orders.json").read_text()
    patched, fixed = project("t.json", text), project("u.json", text)
    subprocess.run(["git", "apply", "-p0"], input=cli(*FIX, "--diff", "t.json").stdout_bytes, check=True)
    cli(*FIX, "u.json")
    assert patched.read_text() == fixed.read_text() != text


def linked(**definitions):
    return obj({name.lower(): {"$ref": f"#/$defs/{name}"} for name in definitions}, **{"$defs": definitions})


@pytest.mark.parametrize("reference", ["a.json#/$defs/Id", "https://shop.example/ids#/$defs/Id"])
def test_a_definition_that_another_file_uses_stays(project, cli, reference):
    path = project("a.json", linked(Id=STRING, Own=STRING) | {"$id": "https://shop.example/ids"})
    project("elsewhere/b.yaml", f"$ref: {reference}")
    cli("check", "a.json", "-m", "shannon-2-pro", "--fix")
    after = json.loads(path.read_text())
    assert (after["properties"], after["$defs"]) == ({"id": STRING, "own": STRING}, {"Id": STRING})


def test_a_fix_that_would_break_another_files_reference_is_not_made(project, cli):
    schema = obj({"a": {"oneOf": [STRING, {"type": "integer"}]}})
    path = project("a.json", schema)
    project("b.json", {"$ref": "a.json#/properties/a/oneOf/0"})
    cli("check", "a.json", "-m", "openai-strict", "--fix")
    assert json.loads(path.read_text()) == schema


@pytest.mark.parametrize(
    "definition",
    [
        '// cents\n"A": {"type": "integer"}',
        '"A": {"type": "integer" // cents\n}',
        '"A": {"type": "integer"}, // cents\n',
    ],
)
def test_a_definition_with_a_comment_stays_with_it(project, cli, definition):
    path = project(
        "a.jsonc", '{"type": "object", "properties": {"a": {"$ref": "#/$defs/A"}}, "$defs": {\n' + definition + "}}"
    )
    assert cli("check", path, "-m", "shannon-2-pro", "--fix").exit_code == 0
    assert definition in path.read_text()


def test_min_length_is_left_as_it_is(project, cli):
    path = project("a.json", schema := obj({"a": STRING | {"minLength": 1}}))
    cli("check", path, "-m", "gemini-2.5-pro", "--fix")
    assert json.loads(path.read_text()) == schema


def test_the_baseline_follows_a_fix_and_accepts_nothing_new(project, cli, checked):
    step = {"type": "integer", "multipleOf": 5}
    schema = linked(A=step)
    schema["properties"]["again"] = schema["properties"]["a"]
    options = (project("a.json", schema), "-m", "shannon-2-pro", "--baseline", "known.json")
    cli("check", *options, "--update-baseline")
    schema["properties"]["new"] = step | {"multipleOf": 7}
    project("a.json", schema)
    assert "Updated known.json" in cli("check", *options, "--fix").stderr
    assert [finding["pointer"] for finding in checked(*options)["findings"]] == ["/properties/new/multipleOf"]
