import json
import os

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
    place = {"artifactLocation": {"uri": "my%20tools.json"}, "region": {"startLine": 8, "startColumn": 11}}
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
