"""`check --run`, with the real frameworks."""

import os
import sys
from pathlib import Path

import pytest

MODULE = """\
from typing import Literal
from pydantic import BaseModel
{setup}

class Box(BaseModel):
    size: int
    kind: Literal["box"]

{decorator}
def order(
    note: str,
    box: Box,
) -> str:
    "Order a box."
    return note
{ending}
"""
FRAMEWORKS = {
    "FastMCP": ("from fastmcp import FastMCP; server = FastMCP('a')", "@server.tool", ""),
    "MCP SDK": ("from mcp.server import MCPServer; server = MCPServer('a')", "@server.tool()", ""),
    "LangChain": ("from langchain_core.tools import tool", "@tool", ""),
    "Agents SDK": ("from agents import function_tool", "@function_tool", ""),
    "pydantic-ai": ("from pydantic_ai import Agent; agent = Agent()", "@agent.tool_plain", ""),
    "anthropic": ("from anthropic import beta_tool", "@beta_tool", ""),
    "a plain function": ("", "", "CONFIG = dict(tools=[order])"),
}
INLINES = ("FastMCP", "LangChain")


def errors(output):
    return [(f["keyword"], f["line"]) for f in output["findings"] if f["severity"] == "error"]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_findings_land_on_the_field_with_advice_in_the_sources_terms(project, checked, framework):
    setup, decorator, ending = FRAMEWORKS[framework]
    project("shop/__init__.py", "")
    project("shop/tools.py", MODULE.format(setup=setup, decorator=decorator, ending=ending))
    output = checked("--run")
    assert (output["tools"], "not_checked" in output, "errors" in output) == (1, False, False)
    assert errors(output) == [("const", 7)] + [("$ref", 12)] * (framework not in INLINES)
    remedy = next(f["remedy"] for f in output["findings"] if f["keyword"] == "const")
    assert ('`Literal["x"]`' in remedy, "proxy" in remedy, "wrap" in remedy) == (
        True,
        "MCP" in framework,
        "MCP" not in framework,
    )


def test_computed_lists_and_output_classes(project, checked):
    ending = """
TOOLS = [{"name": kind.__name__, "input_schema": kind.model_json_schema()} for kind in (Box,)]
MIXED = [
    {"name": "part", "input_schema": {"type": "object", "properties": {"a": dict.fromkeys(["const"], 1)}}},
    {"name": "whole", "input_schema": {"type": "object", "properties": {"a": {"const": 1}}}},
]
def ask(client):
    return client.parse(response_format=Box, tools=[{"name": "inner", "input_schema": make()}])
"""
    project("app.py", MODULE.format(setup="", decorator="", ending=ending))
    output = checked("--run")
    found = sorted((f["tool"], f["rule"]) for f in output["findings"] if f["severity"] != "note")
    assert found == [
        ("Box", "unsupported-const"),
        ("Box (output)", "unknown-output"),
        ("inner", "not-checked"),
        ("part", "unsupported-const"),
        ("whole", "unsupported-const"),
    ]
    assert [(each["name"], "--run" in each["how_to_check"]) for each in output["not_checked"]] == [("inner", False)]


def test_tools_that_register_with_another_modules_server(project, checked):
    project("src/shop/app.py", "from fastmcp import FastMCP\nserver = FastMCP('a')\nfrom . import a, b")
    for name in "ab":
        project(f"src/shop/{name}.py", f"from .app import server\n@server.tool\ndef tool_{name}(n: int): ...")
    output = checked("--run")
    assert (output["tools"], "not_checked" in output, "errors" in output) == (2, False, False)


def test_a_low_level_server(project, checked):
    code = """if True:
    from mcp import types
    from mcp.server import Server
async def listing(context, params):
    schema = dict(type="object", properties={"a": {"const": 1}})
    return types.ListToolsResult(tools=[types.Tool(name=name, inputSchema=schema) for name in "ab"])
server = Server("a", on_list_tools=listing)
"""
    project("server.py", code)
    output = checked("--run")
    assert (errors(output), "not_checked" in output) == ([("const", 6)] * 2, False)


PLAIN = "def look(n: int): ...\nCONFIG = dict(tools=[look])\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import no_such_module", "bad.py:3: cannot be imported: ModuleNotFoundError"),
        ("raise SystemExit(input())", "EOFError"),
        ("import os; os._exit(7)", "exited with code 7"),
        ("import time; time.sleep(600)", "more than 4 seconds"),
    ],
)
def test_a_module_that_fails_is_named_and_the_rest_go_on(project, cli, code, words):
    project("bad.py", PLAIN + code)
    project("good.py", PLAIN + "print('noise')")
    result = cli("check", "--run", "--timeout", 4 if "sleep" in code else 60, "-m", "gpt-5")
    assert (result.exit_code, words in result.stderr, "noise" in result.output) == (2, True, False)
    assert "no fault in 1 tool; 1 tool not checked" in result.stdout


def test_only_run_runs_code_and_only_where_tools_were_spotted(project, cli):
    project("tools.py", PLAIN + "open('tools ran', 'w')")
    project("setup.py", "open('setup ran', 'w')  # no tool here")
    project("tests/test_tools.py", PLAIN + "open('tests ran', 'w')")
    for command in (["check"], ["check", "--fix"], ["report"], ["check", "--discover", "tools.py"]):
        cli(*command)
    assert not list(Path().glob("* ran"))
    assert "unknown key" in cli("check", "--config", project("on.toml", "run = true")).stderr
    cli("check", "--run")
    assert sorted(path.name for path in Path().rglob("*") if "ran" in path.name or "pyc" in path.name) == ["tools ran"]


def test_the_projects_own_interpreter_is_used(project, checked):
    project(".venv/bin/python", f'#!/bin/sh\nOWN=yes exec "{sys.executable}" "$@"').chmod(0o755)
    project("tools.py", PLAIN + "import os; os.environ['OWN']")
    assert "OWN" not in os.environ
    assert "errors" not in checked("--run")
    assert "KeyError" in checked("--run", "--python", sys.executable)["errors"][0]["message"]


def test_import_takes_a_function(project, checked):
    project("one_function.py", MODULE.format(setup="", decorator="", ending=""))
    assert {finding["tool"] for finding in checked("--import", "one_function:order")["findings"]} == {"order"}
