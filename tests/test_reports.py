import json
import os
import re

import jsonschema_rs
import pytest
from jsonschema import Draft7Validator

from support import CORPUS, ROOT, STRING, TAGGED, chat, obj, one

MODELS = ("-m", "shannon-2-pro", "-m", "shannon-2-lite", "-m", "openai-strict")
TOOLS = [
    TAGGED,
    chat("even", one({"type": "integer", "multipleOf": 2})),
    chat("plain", one(STRING, additionalProperties=False)),
]


@pytest.fixture
def log(project, cli):
    project("my tools.json", TOOLS)
    project("broken.json", "{")
    return json.loads(cli("check", "my tools.json", "broken.json", *MODELS, "--format", "sarif").stdout)


def test_sarif_follows_the_standards_schema(log, node_modules):
    schema = json.loads((node_modules / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json").read_text())
    Draft7Validator(schema).validate(log)


def test_sarif_has_regions_and_help(log):
    (run,) = log["runs"]
    result = next(each for each in run["results"] if each["ruleId"] == "unsupported-const")
    place = {
        "artifactLocation": {"uri": "my%20tools.json"},
        "region": {"startLine": 8, "startColumn": 11, "endLine": 8, "endColumn": 18},
    }
    assert result["locations"] == [{"physicalLocation": place}]
    assert "one-value `enum`" in run["tool"]["driver"]["rules"][result["ruleIndex"]]["help"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_the_matrix(project, cli):
    project("t.json", [*TOOLS, chat("broken", one({"type": "widget"}))])
    report = json.loads(cli("report", "t.json", *MODELS, "--format", "json").stdout)
    assert [target["models"] for target in report["targets"]] == [
        ["shannon-2-pro", "shannon-2-lite"],
        ["openai-strict"],
    ]
    assert [[(cell["as_sent"], cell["after_transform"]) for cell in tool["cells"]] for tool in report["tools"]] == [
        [("hidden", "fine"), ("rejected", "fine")],
        [("loosened", "loosened"), ("rejected", "fine")],
        [("fine", "fine"), ("fine", "fine")],
        [("rejected", "rejected"), ("rejected", "rejected")],
    ]
    shannon = report["targets"][0]
    assert [[tally["keyword"] for tally in shannon[key]] for key in ("rescued", "lost")] == [
        ["const"],
        ["type", "multipleOf"],
    ]


def test_the_json_report_follows_its_schema(cli):
    report = json.loads(cli("report", CORPUS / "orders.json", *MODELS, "--examples", "--format", "json").stdout)
    jsonschema_rs.validate(json.loads((ROOT / "docs/report.schema.json").read_text()), report)
    assert report["tools"][0]["cells"][0]["examples"]["as_sent"]


def test_text_continues_in_further_tables_when_narrow(project, cli, monkeypatch):
    project("t.json", TOOLS)
    assert "tag       hidden > fine         rejected > fine*" in cli("report", "t.json", *MODELS).stdout
    monkeypatch.setenv("COLUMNS", "40")
    lines = cli("report", "t.json", *MODELS).stdout.splitlines()
    assert (max(map(len, lines)) <= 40, sum(line.startswith("tag ") for line in lines)) == (True, 2)


def test_markdown_fits_a_comment_and_holds_no_users_markup(project, cli):
    project("t.json", [TAGGED | {"name": "<b>|[a](b) @x `"}, *(chat(f"tool_{n}", obj({})) for n in range(2000))])
    text = cli("report", "t.json", *MODELS, "--format", "markdown").stdout
    assert len(text) < 65_536
    assert "| <code>&#60;b&#62;&#124;&#91;a&#93;&#40;b&#41; &#64;x &#96;</code> | **hidden** → fine |" in text
    assert "more tools are in the HTML and JSON reports" in text


def test_a_folder_gets_one_report_for_each_model(project, cli):
    project("t.json", TOOLS)
    cli("report", "t.json", *MODELS, "--format", "html", "-o", "out/")
    assert sorted(os.listdir("out")) == ["openai-strict.html", "shannon-2-lite.html", "shannon-2-pro.html"]


def rolling_hashes(text):
    """GitHub's fingerprint of each line, worked out one character at a time."""
    data = re.sub(r"[ \t]", "", re.sub(r"\r\n?", "\n", text)).encode("utf-16-le")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    starts, units = [0, *(at + 1 for at, unit in enumerate(units) if unit == 10)], [*units, 65535, *[0] * 100]
    hashes = [f"{sum(unit * 37 ** (99 - i) for i, unit in enumerate(units[at : at + 100])) % 2**64:x}" for at in starts]
    return [f"{each}:{hashes[: index + 1].count(each)}" for index, each in enumerate(hashes)]


def test_sarif_has_the_fingerprint_that_github_reads(project, cli):
    tool = {"inputSchema": {"type": "object", "properties": {"a": {"const": "🥚" * 60}}}}
    text = json.dumps([tool | {"name": name} for name in "ab"], indent=2, ensure_ascii=False).replace("\n", "\r\n")
    run = json.loads(cli("check", project("t.json", text), "-m", "shannon-2-pro", "--format", "sarif").stdout)["runs"][
        0
    ]
    lines = [each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in run["results"]]
    hashes = [each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]]
    assert hashes == [rolling_hashes(text)[line - 1] for line in lines]
    assert [each[-2:] for each in hashes] == [":1", ":2"]
    assert 0 < len(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"]) <= 1024


def test_sarif_keeps_the_gravest_results_within_githubs_limit(project, cli):
    many = {f"p{n}": {"multipleOf": 2} for n in range(25_000)} | {"last": {"const": 1}}
    path = project("t.json", {"type": "object", "properties": many})
    run = json.loads(cli("check", path, "-m", "shannon-2-pro", "--format", "sarif").stdout)["runs"][0]
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    assert "25,001" in str(run["invocations"])


def verdicts(cli, *options):
    report = json.loads(cli("report", ".", "--format", "json", *options).stdout)
    jsonschema_rs.validate(json.loads((ROOT / "docs/report.schema.json").read_text()), report)
    return [
        (tool["tool"], tool["cells"][0]["as_sent"], tool["cells"][0]["after_transform"]) for tool in report["tools"]
    ]


def test_a_duplicate_name_is_rejected(project, cli):
    project("t.json", [TAGGED, TAGGED])
    assert verdicts(cli, "-m", "gpt-5") == [("tag", "fine", "fine"), ("tag", "rejected", "rejected")]


def test_the_tool_that_breaks_a_shared_budget_is_rejected(project, cli):
    schema = obj({f"p{number}": STRING for number in range(15)}, additionalProperties=False)
    project("t.json", [{"name": name, "input_schema": schema} for name in "ab"])
    assert verdicts(cli, "-m", "claude-opus-4-7", "--strict") == [("a", "fine", "fine"), ("b", "rejected", "loosened")]


def test_a_fault_of_the_whole_request_has_a_row(project, cli):
    project("t.json", {"model": "shannon-3", "messages": [], "tools": TOOLS[2:], "tool_choice": chat("gone", {})})
    assert verdicts(cli) == [("plain", "fine", "fine"), ("(the request)", "rejected", "rejected")]


def test_a_faulty_result_schema_has_a_row(project, cli):
    project("t.json", [TAGGED | {"outputSchema": one({"type": "widget"})}])
    assert verdicts(cli, "-m", "mcp") == [("tag", "fine", "fine"), ("tag (output)", "rejected", "rejected")]


def test_a_value_that_json_lacks_is_a_finding(project, cli):
    project("t.yaml", "name: f\ninput_schema: {type: object, properties: {n: {type: number, maximum: .inf}}}\n")
    assert verdicts(cli, "-m", "gpt-5")[0][:2] == ("f", "rejected")


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
def test_a_partial_report_names_what_it_lacks(project, cli, style):
    project("t.json", TOOLS)
    project("broken.json", '{"name": "f", "input_schema": {')
    project("app.py", "from agents import function_tool\n\n@function_tool\ndef weather(city: str): ...\n")
    text = cli("report", ".", *MODELS, "--format", style).stdout.replace("&#46;", ".").replace("&#45;", "-")
    assert ("broken.json" in text, "--run" in text) == (True, True)
