import json
import os
import subprocess
import sys

import pytest

from schemalint.checks.registry import RULES

from support import CORPUS, STRING, TAGGED, chat, obj, one

SHANNON = ("-m", "shannon-2-pro")
COMMAND = [sys.executable, "-m", "schemalint"]


def test_text_shows_the_line_the_verdict_and_the_next_step(project, cli):
    project("tools.json", [TAGGED | {"inputSchema": TAGGED["inputSchema"] | {"title": "T"}}])
    result = cli("check", "tools.json", *SHANNON, "-m", "shannon-2-lite", "-m", "gpt-5")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "error[unsupported-const] tag /properties/kind/const",
        '  `const` is dropped, so the model never sees that the only legal value is "é".',
        "  --> tools.json:8:11  shannon-subset",
        '   8 | "const": "é"',
        "     | ^^^^^^^",
        "",
        "Checked 1 tool in 1 file; --notes lists the notes.",
        "shannon-subset (shannon-2-pro, shannon-2-lite): 1 error in 1 tool, 1 note",
        "openai (gpt-5): fine",
        "Next: schemalint transform tools.json -m shannon-2-pro",
    ]


def test_a_finding_that_targets_share_is_shown_once(project, cli):
    project("t.json", one({"type": "dict"}))
    text = cli("check", "t.json").stdout
    assert text.count("invalid-type]") == 1
    assert "shannon-subset, openai, anthropic, gemini-json-schema" in text
    assert "for the default models" in text


def test_a_request_is_checked_for_its_own_model(project, cli):
    project("r.json", {"model": "claude-opus-5", "tools": [{"name": "f", "input_schema": one({"const": 1})}]})
    result = cli("check", "r.json")
    assert (result.exit_code, "anthropic (claude-opus-5): fine" in result.stdout) == (0, True)


@pytest.mark.parametrize(("fail_on", "code"), [("error", 0), ("warning", 1), ("note", 1)])
def test_fail_on(project, cli, fail_on, code):
    project("t.json", one({"multipleOf": 2}))
    assert cli("check", "t.json", *SHANNON, "--fail-on", fail_on).exit_code == code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "missing.json"], "missing.json: no such file"),
        (["check", "t.json", "-m", "shanon-3"], "Did you mean shannon-3"),
        (["check", "package.json"], "no tool or schema"),
        (["check", "empty"], "No tool was found"),
        (["transform", "t.json", "-m", "openai-strict", "-m", "gemini"], "No schema suits both"),
        (["transform", "t.json", "-o", "./t.json"], "is an input"),
        (["transform", "t.json", "-o", "no/such/folder.json"], "no/such/folder.json"),
        (["transform", "bad.json"], "bad.json:5:7: /properties/a/type"),
        (["preview", "t.json"], "one model's view"),
        (["explain", "open-objects"], "Did you mean open-object"),
    ],
)
def test_exit_2_says_why(project, cli, arguments, message):
    project("t.json", TAGGED)
    project("bad.json", one({"type": "widget"}))
    project("package.json", {"name": "x", "type": "module"})
    project("empty/notes.txt", "")
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("name", ["orders.json", "calendar.json", "greenhouse.json"])
def test_transformed_output_checks_clean_and_keeps_its_envelope(cli, checked, name):
    result = cli("transform", CORPUS / name, *SHANNON)
    assert result.exit_code == 0
    assert all("inputSchema" in tool for tool in json.loads(result.stdout)["tools"])
    assert checked("-", stdin=result.stdout)["findings"] == []


def test_reshaping_is_asked_for_and_then_named(project, cli):
    project("t.json", [chat("a.b", obj({"x": STRING, "y": STRING}, "y"))])
    plain = cli("transform", "t.json", "-m", "openai-strict")
    assert (plain.exit_code, json.loads(plain.stdout)[0]["function"]["name"]) == (1, "a.b")
    assert "--reshape" in plain.stderr
    reshaped = cli("transform", "t.json", "-m", "openai-strict", "--reshape")
    assert (reshaped.exit_code, "Calls to a.b need restore, for: its name, x\n" in reshaped.stderr) == (
        0,
        True,
    )


def test_to_converts_a_list(project, cli):
    project("t.json", {"tools": [TAGGED]})
    converted = json.loads(cli("transform", "t.json", *SHANNON, "--to", "chat").stdout)
    assert converted == {"tools": [chat("tag", obj({"kind": {"enum": ["é"]}}))]}


def test_transform_check_notices_a_stale_file(project, cli):
    project("t.json", TAGGED)
    command = ("transform", "t.json", *SHANNON, "-o", "out.json")
    assert [cli(*command, *more).exit_code for more in (["--check"], [], ["--check"])] == [1, 0, 0]
    project("t.json", TAGGED | {"description": "New."})
    assert cli(*command, "--check").exit_code == 1


def test_diff_and_preview(project, cli):
    project("t.json", TAGGED)
    assert '-        "const": "é"' in cli("transform", "t.json", *SHANNON, "--diff").stdout
    assert json.loads(cli("preview", "t.json", *SHANNON).stdout) == {
        "name": "tag",
        "inputSchema": obj({"kind": {}}),
    }


def test_models_and_explain_show_the_evidence(cli):
    assert "shannon-1.6-lite" in cli("models").stdout
    assert "Evidence (documented): Shannon AI" in cli("models", "shannon-2-pro").stdout
    assert "as of 2027-01-02" in cli("explain", "unsupported-const").stdout
    assert {cli("explain", rule).exit_code for rule in RULES} == {0}


HOSTILE = "x\x1b[2J\n::error::boom ##[group] `<b>|[a](b)%0A"


@pytest.mark.parametrize("command", [["check"], ["check", "--format", "github"], ["report"], ["transform", "-v"]])
def test_users_text_stays_text(project, cli, command):
    project("t.json", {"name": HOSTILE, "inputSchema": obj({HOSTILE: {"const": HOSTILE}})})
    result = cli(*command, "t.json", *SHANNON)
    shown = result.stderr if command[0] == "transform" else result.stdout
    assert "boom" in shown
    assert "\x1b" not in shown
    assert "##[" not in shown
    assert not any(line.lstrip().startswith("::error::") for line in shown.splitlines())


def test_github_annotation(project, cli):
    project("a,b.json", TAGGED)
    line = cli("check", "a,b.json", *SHANNON, "--format", "github").stdout
    assert line.startswith(
        "::error file=a%2Cb.json,line=7,col=9,title=schemalint unsupported-const::tag /properties/kind/const:"
    )


def test_colour_and_width(project, cli, monkeypatch):
    project("t.json", json.dumps([TAGGED] * 1 + [chat("f" * 50, one(STRING))]))
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli("check", "t.json", *SHANNON).stdout
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "60")
    text = cli("check", "t.json", *SHANNON).stdout
    assert ("\x1b" in text, max(map(len, text.splitlines())) <= 60) == (False, True)


def test_an_ascii_terminal(project):
    project("t.json", TAGGED)
    run = subprocess.run(
        [*COMMAND, "check", "t.json"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (run.returncode, run.stderr, rb"\xe9" in run.stdout) == (1, b"", True)


def test_a_closed_pipe_changes_no_exit_code(project):
    project("t.json", [chat(f"f{n}", one({"multipleOf": 2})) for n in range(2000)])
    with subprocess.Popen(
        [*COMMAND, "check", "t.json", *SHANNON], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_shell_completion():
    words = {
        "_SCHEMALINT_COMPLETE": "bash_complete",
        "COMP_WORDS": "schemalint explain open",
        "COMP_CWORD": "2",
    }
    assert subprocess.check_output(COMMAND, env=os.environ | words, text=True).split() == ["plain,open-object"]
