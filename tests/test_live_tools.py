"""Tools that exist only while code runs."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from schemalint.errors import InvalidInput
from schemalint.sources.mcp.listing import pages
from schemalint.sources.mcp.servers import server_run_by

from support import STRING, TAGGED, obj
from support.processes import SCHEMALINT, SERVERS, free_port, listening, raw_server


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
    port = free_port()
    with listening([sys.executable, SERVERS / "python_server.py", port], port) as url:
        output = checked("--mcp-url", f"{url}/mcp?token=secret")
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


def test_a_malformed_tool_is_a_finding_and_the_listing_goes_on(checked):
    server = raw_server([{"name": "bare"}, 5], [{"name": "list", "inputSchema": []}], [TAGGED])
    output = checked("--mcp", shlex.join(server))
    assert set(errors(output)) == {
        ("bare", "invalid-tool"),
        (None, "invalid-tool"),
        ("list", "invalid-value"),
        ("tag", "unsupported-const"),
    }


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ({None: ("a", ""), "": ("b", None)}, 2),
        ({None: ("a", ""), "": ("a", "")}, 1),
        ({None: ("a", "x"), "x": ("b", ""), "": ("a", "x")}, 2),
        ({None: ("a", "x"), "x": ("b", "x")}, None),
    ],
)
def test_cursors(script, count):
    found = pages(lambda params: {"tools": [(page := script[params.get("cursor")])[0]], "nextCursor": page[1]})
    if count:
        assert len(list(found)) == count
    else:
        with pytest.raises(InvalidInput, match="never ends"):
            list(found)


def test_a_server_gets_only_the_variables_that_are_named(cli, monkeypatch):
    monkeypatch.setenv("SECRET", "a")
    monkeypatch.setenv("WANTED", "b")
    code = "import json, os; json.dump(dict(os.environ), open('seen.json', 'w'))"
    cli("check", "--mcp", python("-c", code), "--env", "WANTED", "--env", "GIVEN=c=d")
    seen = json.loads(Path("seen.json").read_text())
    assert [seen.get(name) for name in ("SECRET", "WANTED", "GIVEN", "PATH")] == [None, "b", "c=d", os.environ["PATH"]]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("npx -y @shop/server@1.2 sk-secret", "@shop/server"),
        ("uv run --directory x python -m shop.server", "shop.server"),
        ("docker run -i -e TOKEN=secret ghcr.io/shop/server:1", "ghcr.io/shop/server"),
        ("python3 tools/server.py", "tools/server.py"),
        ("/usr/bin/shop sk-secret", "shop"),
    ],
)
def test_a_servers_name_tells_it_from_others_and_holds_no_token(project, command, name):
    assert server_run_by(command, {}).name == f"mcp:{name}"


def test_a_released_baseline_still_matches_a_server_and_is_brought_up_to_date(project, cli):
    project("shop.py", (SERVERS / "raw_server.py").read_text())
    entry = {"file": f"mcp:{os.path.basename(sys.executable)}", "tool": "tag", "target": "shannon-subset"}
    entry |= {"rule": "unsupported-const", "pointer": "/properties/kind/const", "keyword": "const"}
    path = project("baseline.json", {"version": 1, "entries": [entry, entry | {"tool": "of another server"}]})
    options = (
        "check",
        "-m",
        "shannon-2-pro",
        "--mcp",
        python("-m", "shop", json.dumps([[TAGGED]])),
        "--baseline",
        path,
    )
    assert cli(*options).exit_code == cli(*options, "--update-baseline").exit_code == 0
    assert sorted(each["file"] for each in json.loads(path.read_text())["entries"]) == sorted(
        [entry["file"], "mcp:shop"]
    )


def entry_for(*tools, **more):
    command, *arguments = raw_server(tools)
    return {"command": command, "args": arguments, **more}


@pytest.mark.parametrize("key", ["mcpServers", "servers"])
def test_a_clients_configuration(project, cli, key):
    plain = {"name": "tag", "inputSchema": obj({"text": STRING})}
    shop = entry_for(TAGGED, env={"TOKEN": "sk-secret", "MODE": "${MODE:-test}"})
    servers = {
        "shop": shop | {"args": [*shop["args"], "--token=sk-secret"]},
        "dead": {"command": "no-such-program"},
        "unset": entry_for(plain, env={"A": "${input:key}"}),
        "off": {"command": "no-such-program", "disabled": True},
        "other": entry_for(plain),
        "empty": entry_for(),
    }
    project(".mcp.json", "// Ours\n" + json.dumps({key: servers}))
    result = cli("check", "--mcp-config", ".mcp.json", "-m", "shannon-2-pro")
    assert (result.exit_code, "sk-secret" in result.output, "Checked 2 tools" in result.stdout) == (2, False, True)
    assert [line.split(":")[2] for line in result.stderr.splitlines()] == ["dead", "unset"]
    assert "mcp:shop has a tool of this name too" in result.stdout

    advised = json.loads("{" + result.stdout.partition('"...":\n')[2] + "}")["shop"]
    assert (advised["command"], advised["env"]) == ("schemalint", {"TOKEN": "...", "MODE": "..."})
    project(".mcp.json", {key: {"shop": {"command": SCHEMALINT[0], "args": SCHEMALINT[1:] + advised["args"]}}})
    assert cli("check", "--mcp-config", ".mcp.json", "-m", "shannon-2-pro").exit_code == 0


def test_the_servers_of_a_configuration_start_side_by_side_and_only_when_it_is_named(project, cli):
    code = "import os, sys, time\nopen(sys.argv[1], 'w')\nwhile not os.path.exists(sys.argv[2]): time.sleep(0.01)"
    servers = {own: {"command": sys.executable, "args": ["-c", code, own, other]} for own, other in ("ab", "ba")}
    project(".mcp.json", {"mcpServers": servers})
    cli("check", ".", ".mcp.json")
    assert not Path("a").exists()
    assert cli("report", "--mcp-config", ".mcp.json").stderr.count("exited with code 0") == 2


def test_the_entry_for_a_remote_server_has_no_secret(project, cli):
    port = free_port()
    with listening([sys.executable, SERVERS / "python_server.py", port], port) as url:
        entry = {"type": "http", "url": f"{url}/mcp?key=sk-secret", "headers": {"Authorization": "Bearer sk-secret"}}
        result = cli("check", "--mcp-config", project("mcp.json", {"servers": {"far": entry}}), "-m", "shannon-2-pro")
    assert (result.exit_code, "sk-secret" in result.output) == (1, False)
    assert f'"--mcp-url", "{url}/mcp?key=...", "--header", "Authorization: ..."' in result.stdout
