"""`schemalint check .` where tools are made by code: what it names as not checked, and notebooks and snapshots."""

import json
import shlex

import pytest

from support import STRING, TAGGED, obj
from support.processes import raw_server

SHANNON = ("-m", "shannon-2-pro")
MADE_AT_RUN_TIME = [
    ("a.py", "@mcp.tool\ndef look(city: str): ...", ["look"]),
    ("a.py", "@agent.tool_plain(name='see')\nasync def look(city): ...", ["see"]),
    ("a.py", "@tool('see')\ndef look(): ...\nagent = Agent(tools=[look])", ["see"]),
    ("a.py", "def look(city): ...\nTOOLS = [look]\nchat(config=Config(tools=TOOLS))", ["look"]),
    ("a.py", "from b import look\nserver.add_tool(look)\nStructuredTool.from_function(func=b.see)", ["look", "see"]),
    ("a.py", "class Look(BaseTool):\n    name: str = 'look'", ["look"]),
    ("a.py", "client.parse(response_format=Verdict)", ["Verdict (output)"]),
    ("a.py", "T = [{'name': m.__name__, 'input_schema': m.model_json_schema()} for m in ALL]", [None]),
    ("a.py", "T = Tool(name='look', inputSchema=Look.model_json_schema())", ["look"]),
    ("a.ts", "const name = 'see';\nserver.registerTool(name, c, f);\nserver.tool(\n'look', {}, f)", ["see", "look"]),
    ("a.mjs", "return { tools: [{ name: 'look', inputSchema: zodToJsonSchema(Look) }] };", ["look"]),
    ("a.tsx", "const look = tool({ inputSchema: z.object({}) });", [None]),
    ("a.go", 'a := mcp.NewTool("look")\nb := &mcp.Tool{\nName: "see"}\nc := []mcp.Tool{a}', ["look", "see"]),
    ("a.snap", '// Jest Snapshot v1\nexports[`a`] = `{"inputSchema": {}}`;', [None]),
]
NO_TOOLS = [
    ("a.py", "tools = [{'name': t.name, 'input_schema': t.inputSchema} for t in given]"),
    ("a.py", "def register(function):\n    server.add_tool(function)\nJob(name=n, description=d, parameters=p)"),
    ("a.py", "'@mcp.tool'\n# @tool\n@functools.cache\ndef tool(): ...\nclass Base(BaseTool): ..."),
    (
        "a.ts",
        "// server.tool('a', f)\nconst s = 'server.registerTool(a)';\ninterface T { inputSchema: { a: string; } }",
    ),
    ("tests/a.py", "@mcp.tool\ndef look(): ..."),
    ("a.test.ts", "server.tool('look', f)"),
]


@pytest.mark.parametrize(("name", "code", "tools"), MADE_AT_RUN_TIME)
def test_what_cannot_be_read_is_named_and_never_called_fine(project, cli, checked, name, code, tools):
    project("tools.json", [{"name": "echo", "inputSchema": obj({"text": STRING})}])
    project(name, code)
    assert [(each["file"], each["name"]) for each in checked(".")["not_checked"]] == [(name, tool) for tool in tools]
    result = cli("check", *SHANNON)
    assert (result.exit_code, "fine" in result.stdout, f"  {name}:" in result.stdout) == (0, False, True)
    assert f"no fault in 1 tool; {len(tools)} tool" in result.stdout
    assert cli("check", *SHANNON, "--fail-on", "warning").exit_code == 1


@pytest.mark.parametrize(("name", "code"), NO_TOOLS)
def test_code_that_defines_no_tool(project, checked, name, code):
    project(name, code)
    assert checked("--discover", ".") == checked("--discover", name) == {"version": 1, "tools": 0, "findings": []}


def test_test_code_is_counted_and_can_be_included(project, cli, checked):
    project("tests/test_a.py", f"T = {TAGGED!r}")
    assert "1 test file skipped" in cli("check", "--discover", ".").stdout
    assert checked("tests/test_a.py")["tools"] == 1
    project("schemalint.toml", 'include = ["tests/*.py"]')
    assert checked(".")["tools"] == 1


def test_ignoring_what_was_not_checked_does_not_make_it_fine(project, cli):
    project("schemalint.toml", 'ignore = ["not-checked"]')
    project("a.py", "@mcp.tool\ndef look(): ...")
    assert "nothing checked; 1 tool not checked" in cli("check", "--discover", "a.py", *SHANNON).stdout


def test_the_command_for_a_server_comes_from_its_package(project, cli):
    project("shop/package.json", {"bin": {"shop": "dist/index.js"}})
    result = cli("check", project("shop/src/index.ts", "server.registerTool('look', {}, f)"))
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (
        2,
        "Next: schemalint check --mcp 'node shop/dist/index.js'",
    )


def test_a_snapshot_is_checked_and_stands_for_the_code(project, checked):
    project("tools.go", 'mcp.NewTool("tag")\nmcp.NewTool("other")')
    project("tests/snaps/tag.snap", TAGGED)
    output = checked(".")
    assert ([each["name"] for each in output["not_checked"]], output["findings"][0]["file"]) == (
        ["other"],
        "tests/snaps/tag.snap",
    )


def test_a_live_servers_finding_lands_where_the_tool_is_registered(project, cli, checked):
    project("a.ts", "\nserver.registerTool('tag', {}, f);\nserver.registerTool('twice', {}, f);")
    project("b.ts", "server.registerTool('twice', {}, f);\nserver.registerTool('unlisted', {}, f);")
    server = ("--mcp", shlex.join(raw_server([TAGGED, TAGGED | {"name": "twice"}])))
    name = "mcp:raw_server.py (raw)"
    assert [(f["file"], f.get("line"), f.get("server")) for f in checked(*server)["findings"]] == [
        (name, None, None),
        ("a.ts", 2, name),
    ]
    assert "unlisted" in [each["name"] for each in checked(".", *server)["not_checked"]]
    assert "tag" not in [each["name"] for each in checked(".", *server)["not_checked"]]
    cli("check", *server, *SHANNON, "--baseline", "known.json", "--update-baseline")
    project("a.ts", "")
    assert checked(*server, "--baseline", "known.json")["findings"] == []


def notebook(*cells):
    kinds = ["markdown" if cell.startswith("#") else "code" for cell in cells]
    return {
        "cells": [{"cell_type": k, "source": c.splitlines(True)} for k, c in zip(kinds, cells, strict=True)],
        "nbformat": 4,
    }


NOTEBOOK = notebook(
    "# Tools, with an `input_schema`",
    "%pip install anthropic\n!ls\nKIND = {'const': 'é'}",
    "%%bash\necho 'unclosed",
    "await go()\ntools = [{'name': 'tag', 'input_schema': {'type': 'object', 'properties': {'kind': KIND}}}]",
    "@tool\ndef look(): ...",
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_new_sources_in_every_encoding(project, checked, encoding, newline):
    texts = {"a.ipynb": json.dumps(NOTEBOOK, indent=1, ensure_ascii=False), "b.snap": json.dumps(TAGGED, indent=1)}
    for name, text in (texts | {"c.ts": "// é\nserver.tool('é', f)"}).items():
        project(name, text.replace("\n", newline).encode(encoding))
    assert [(f["rule"], f["file"], f.get("cell"), f["line"], f["column"]) for f in checked(".")["findings"]] == [
        ("unsupported-const", "a.ipynb", 2, 3, 9),
        ("unsupported-const", "b.snap", None, 7, 5),
        ("not-checked", "a.ipynb", 5, 2, 1),
        ("not-checked", "c.ts", None, 2, 7),
    ]


def test_a_notebooks_finding_in_each_format(project, cli):
    lines = project("a.ipynb", NOTEBOOK).read_text(encoding="utf-8").splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "KIND = " in text)
    assert "--> a.ipynb:cell 2:3:9  shannon-subset\n   3 | KIND = {'const': 'é'}" in cli("check", *SHANNON).stdout
    assert f"file=a.ipynb,line={line}," in cli("check", *SHANNON, "--format", "github").stdout


def test_a_cause_is_printed_once_and_the_largest_first(project, cli):
    linked = obj({"a": {"$ref": "#/$defs/A"}}, **{"$defs": {"A": STRING}})
    tools = [TAGGED | {"name": f"few_{n}"} for n in range(5)] + [
        {"name": f"many_{n}", "inputSchema": linked} for n in range(40)
    ]
    project("tools.json", tools)
    text = cli("check", *SHANNON).stdout
    headings = [line.split()[0] for line in text.splitlines() if line.startswith("error")]
    assert (headings, "40 places in 40 tools" in text) == (
        ["error[unsupported-reference]", "error[unsupported-const]"],
        True,
    )
    assert (len(text.splitlines()) < 30, "--all" in text) == (True, True)
    assert cli("check", *SHANNON, "--all").stdout.count("error[") == 45


def test_models_with_commas_and_strict_mode(project, checked):
    project("tools.json", [{"name": "f", "inputSchema": obj({"a": STRING})}])
    found = checked("-m", "gpt-5, mistral-large-latest", "--strict")["findings"]
    assert {(f["target"], f["rule"]) for f in found} == {
        ("openai-strict", "open-object"),
        ("openai-strict", "optional-property"),
        ("shannon-subset", "not-strict"),
        ("mistral", "not-strict"),
    }


@pytest.mark.parametrize(
    ("ignore", "code", "warning"),
    [
        ('{ target = "shannon-2-lite" }', 0, ""),
        ('{ target = "shannon-*" }', 0, ""),
        ('{ target = "gpt-5" }', 1, ""),
        ('{ target = "shanon-subset" }', 1, "Did you mean shannon-subset"),
        ('{ target = "gpt-*" }', 1, "matches no target"),
        ('"unsuported-*"', 1, "matches no rule"),
    ],
)
def test_an_ignore_applies_or_is_pointed_out(project, cli, ignore, code, warning):
    project("schemalint.toml", f"ignore = [{ignore}]")
    result = cli("check", project("tools.json", [TAGGED]), *SHANNON)
    assert (result.exit_code, bool(result.stderr), warning in result.stderr) == (code, bool(warning), True)


def test_a_hook_may_be_given_any_file(project, checked):
    project("schemalint.toml", 'include = ["*.schema"]')
    files = {
        "a.schema": TAGGED["inputSchema"],
        "b.tool": TAGGED,
        "README.md": f"Write `{TAGGED}`.",
        "c.png": b"\x89PNG\xff",
    }
    output = checked("--discover", *(project(*each) for each in files.items()))
    assert ([f["file"] for f in output["findings"]], "errors" in output) == (["a.schema", "b.tool"], False)
