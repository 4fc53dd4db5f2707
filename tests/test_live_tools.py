"""Tools that exist only while code runs."""

import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

SERVERS = Path(__file__).with_name("servers")


def python(*arguments):
    return shlex.join([sys.executable, *map(str, arguments)])


def errors(output):
    return [(f["tool"], f["rule"]) for f in output["findings"] if f["severity"] == "error"]


@pytest.mark.parametrize(("name", "tool"), [("server", "forecast"), ("TOOLS", "Place"), ("Place", "Place")])
def test_import(project, checked, name, tool):
    project(f"app_{name}.py", "print('noise')\n" + (SERVERS / "python_server.py").read_text())
    assert {finding["tool"] for finding in checked("--import", f"app_{name}:{name}")["findings"]} == {tool}


def test_an_import_that_fails(cli):
    result = cli("check", "--import", "no_such_module:tools")
    assert (result.exit_code, "No module named" in result.stderr) == (2, True)


def test_a_python_server(checked):
    assert errors(checked("--mcp", python(SERVERS / "python_server.py"))) == [("forecast", "unsupported-reference")]


def test_a_typescript_server_with_pages(checked, node_modules):
    found = errors(checked("-m", "mcp", "--mcp", shlex.join(["node", str(SERVERS / "paged_server.mjs")])))
    assert sorted(found) == [(f"tool_{n}", rule) for n in (1, 2, 3) for rule in ("invalid-header", "unsupported-const")]


def test_a_server_over_http(checked):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, SERVERS / "python_server.py", str(port)]) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            output = checked("--mcp-url", f"http://127.0.0.1:{port}/mcp?token=secret")
        finally:
            server.kill()
    assert (errors(output), "secret" in str(output)) == ([("forecast", "unsupported-reference")], False)


def test_a_server_that_hangs_is_ended(project, cli):
    code = "import os, signal, time; signal.signal(15, signal.SIG_IGN)"
    code += "; open('pid', 'w').write(str(os.getpid())); time.sleep(600)"
    result = cli("check", "--mcp", python("-c", code), "--timeout", 2)
    assert (result.exit_code, "no tool list within 2 seconds" in result.stderr) == (2, True)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


@pytest.mark.parametrize("command", [python("-c", "raise SystemExit(3)"), "no-such-program"])
def test_a_server_that_crashes(cli, command):
    result = cli("check", "--mcp", command)
    assert (result.exit_code, "failed before it listed its tools" in result.stderr) == (2, True)
