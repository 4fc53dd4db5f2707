import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from schemalint.cli import main

pytest.register_assert_rewrite("support.laws")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, and a function that puts files in it."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2, ensure_ascii=False)
        path.write_bytes(text if isinstance(text, bytes) else text.encode(errors="backslashreplace"))
        return path

    return write


@pytest.fixture
def cli(project):
    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def checked(cli):
    """The JSON output of `check` for a Shannon subset model."""

    def run(*arguments, stdin=None):
        return json.loads(cli("check", "-m", "shannon-2-pro", "--format", "json", *arguments, stdin=stdin).stdout)

    return run


@pytest.fixture
def server():
    from support.model_server import ModelServer

    with ModelServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def node_modules():
    folder = Path(__file__).with_name("node_modules")
    if not folder.exists() and not os.environ.get("CI"):
        pytest.skip("NOT TESTED: this needs npm on PATH, with which tox installs tests/package.json")
    return folder
