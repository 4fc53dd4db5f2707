import json

import pytest

from support import TAGGED, one


@pytest.mark.parametrize(("name", "heading"), [("schemalint.toml", ""), ("pyproject.toml", "[tool.schemalint]\n")])
def test_models_and_fail_on_are_found_from_a_subfolder(project, cli, monkeypatch, name, heading):
    project(name, heading + 'models = ["house"]\nfail-on = "warning"\naliases = {house = "shannon-2-pro"}')
    monkeypatch.chdir(project("api/t.json", one({"multipleOf": 2})).parent)
    result = cli("check", "t.json")
    assert (result.exit_code, "shannon-subset (house): 1 warning" in result.stdout) == (1, True)
    assert cli("check", "t.json", "-m", "openai").exit_code == 0


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        ('"unsupported-const"', 0),
        ('{tool = "t*"}', 0),
        ('{target = "shannon-subset"}', 0),
        ('{path = "api/"}', 0),
        ('{rule = "unsupported-const", tool = "other"}', 1),
    ],
)
def test_ignores(project, checked, ignore, left):
    project("schemalint.toml", f"ignore = [{ignore}]")
    project("api/t.json", TAGGED)
    assert len(checked("api/t.json")["findings"]) == left


def test_severities(project, cli):
    project("schemalint.toml", 'severity = {unsupported-const = "note"}')
    project("t.json", TAGGED)
    assert cli("check", "t.json").exit_code == 0


def test_include_and_exclude(project, checked, cli):
    project("schemalint.toml", 'include = ["schemas/*"]\nexclude = ["old/"]')
    for name in ("schemas/a.json", "other/b.json"):
        project(name, one({"const": 1}))
    project("old/t.json", TAGGED)
    assert [finding["file"] for finding in checked(".")["findings"]] == ["schemas/a.json"]
    assert (checked("--discover", "old/t.json")["tools"], checked("old/t.json")["tools"]) == (0, 1)
    project("schemas/broken.json", "{")
    assert cli("check", ".").exit_code == 2


def test_a_target_of_the_users_own(project, cli):
    project("schemalint.toml", 'targets = ["rules/proxy.toml"]')
    project(
        "rules/proxy.toml",
        'extends = "openai"\nmodels = ["proxy-*"]\n[facts.x]\ncheck = "unsupported-keyword"\nkeywords = ["const"]',
    )
    project("t.json", TAGGED)
    assert "proxy (proxy-1): 1 error" in cli("check", "t.json", "-m", "proxy-1").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('fail_on = "note"', "unknown key 'fail_on'. Did you mean fail-on?"),
        ('import = "a:b"', "unknown key 'import'"),
        ('models = "openai"', "must be a list"),
        ('ignore = ["unsuported-const"]', "Did you mean unsupported-const"),
        ('ignore = [{tools = "a"}]', "Did you mean tool"),
        ("models = [", "schemalint.toml: "),
    ],
)
def test_a_faulty_configuration(project, cli, text, message):
    project("schemalint.toml", text)
    result = cli("check", ".")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_baseline_survives_moved_lines_and_partial_updates(project, cli, checked):
    for name in ("a.json", "b.json"):
        project(name, TAGGED)
    assert cli("check", ".", "--baseline", "base.json").exit_code == 2
    assert cli("check", ".", "--baseline", "base.json", "--update-baseline").exit_code == 0
    assert cli("check", "a.json", "--baseline", "base.json", "--update-baseline").exit_code == 0
    project("a.json", [TAGGED | {"name": "new"}, TAGGED])
    assert [finding["tool"] for finding in checked(".", "--baseline", "base.json")["findings"]] == ["new"]


def test_a_version_1_baseline_opens(project, checked):
    entry = {"file": "a.json", "tool": "tag", "target": "shannon-subset", "rule": "unsupported-const"}
    project(
        "base.json",
        {"version": 1, "entries": [entry | {"pointer": "/properties/kind/const", "keyword": "const"}]},
    )
    project("a.json", TAGGED)
    assert checked("a.json", "--baseline", "base.json")["findings"] == []


def test_another_file_is_never_overwritten_as_a_baseline(project, cli):
    path = project("a.json", TAGGED)
    assert cli("check", "a.json", "--baseline", "a.json", "--update-baseline").exit_code == 2
    assert json.loads(path.read_text()) == TAGGED


def test_an_ignore_that_names_a_model_holds_for_each_of_its_variants(project, cli):
    declaration = {"name": "f", "parametersJsonSchema": {"type": "array"}}
    project("t.json", {"contents": [], "tools": [{"functionDeclarations": [declaration]}]})
    assert cli("check", "-m", "vertex/gemini-2.5-pro").exit_code == 1
    project("schemalint.toml", 'ignore = [{target = "vertex/gemini-2.5-pro"}]')
    assert cli("check", "-m", "vertex/gemini-2.5-pro").exit_code == 0
