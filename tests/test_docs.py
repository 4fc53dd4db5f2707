"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys

import pytest

from support import ROOT, TAGGED
from support.wire import Reply

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def guide(project):
    return project("guide.py", "\n".join(blocks("library.md", "python")))


@pytest.fixture(autouse=True)
def provider(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "x")


def test_the_readmes_example_runs(server, capsys):
    server.script = [{"count": 7}, {"count": 12}]
    exec(blocks("../README.md", "python")[0])
    assert capsys.readouterr().out == '{"count": 12}\n'


def test_the_readme_shows_real_output(cli, monkeypatch):
    command, _, printed = blocks("../README.md", "console")[0].partition("\n")
    monkeypatch.chdir(ROOT)
    assert cli(*shlex.split(command)[2:]).stdout == printed


@pytest.mark.parametrize("page", ["../README.md", "command-line.md", "configuration.md", "targets.md"])
def test_the_commands_that_need_no_server_run(project, cli, page):
    project("tools.json", [TAGGED])
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("schemalint ")]
    results = {line: cli(*shlex.split(line, comments=True)[1:]) for line in lines if "--mcp" not in line}
    assert results
    assert {line: result.stderr for line, result in results.items() if result.exit_code not in (0, 1)} == {}


def test_the_example_of_wrap_runs(server):
    server.script = [Reply('{"stock": [{"key": "eggs", "value": 12}]}')]
    exec(blocks("wrap.md", "python")[0], {})
    assert len(server.requests) == 1


def test_the_library_guide_runs(guide, server):
    server.script = [{"box": {"eggs": 7}}, {"box": {"eggs": 12}}]
    assert runpy.run_path(str(guide))["outcome"] == "Ordered 12 eggs."


def test_the_library_guide_type_checks(guide):
    run = subprocess.run([sys.executable, "-m", "mypy", "--strict", guide], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_the_example_configuration(project, cli):
    project("schemalint.toml", blocks("configuration.md", "toml")[0])
    project("t.json", TAGGED)
    assert "azure (house): fine" in cli("check").stdout


def test_the_example_target(project, cli):
    project("gateway.toml", blocks("writing-a-target.md", "toml")[0])
    project("schemalint.toml", 'targets = ["gateway.toml"]')
    project("t.json", TAGGED)
    assert '"enum"' in cli("transform", "t.json", "-m", "gateway-1").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()
