"""Tools given as functions, classes and the objects of SDKs and frameworks."""

import dataclasses
import pickle
import subprocess
import sys
import typing

import anthropic
import openai
import pytest
from google.genai import types as genai
from pydantic import BaseModel

from schemalint import InvalidArguments, InvalidSchema, check, prepare

from support import obj


class Shop(BaseModel):
    town: str


def restock(shop: Shop, stock: dict[str, int], note: str = "") -> "NotImported":  # noqa: F821
    """Fill the shelves."""
    raise AssertionError("only the application may call a tool")


def plain_restock(shop: Shop, stock: dict[str, int], note: str = "") -> str:
    """Fill the shelves."""
    raise AssertionError("only the application may call a tool")


@dataclasses.dataclass
class AsDataclass:
    """Fill the shelves."""

    shop: Shop
    stock: dict[str, int]
    note: str = ""


class AsTypedDict(typing.TypedDict):
    """Fill the shelves."""

    shop: Shop
    stock: dict[str, int]
    note: typing.NotRequired[str]


def from_module(module, maker, **options):
    def make():
        value = __import__(module, fromlist=["_"])
        for name in maker.split("."):
            value = getattr(value, name)
        return value(plain_restock, **options)

    return make


TOOLS = {
    "function": lambda: restock,
    "dataclass": lambda: AsDataclass,
    "TypedDict": lambda: AsTypedDict,
    "LangChain": from_module("langchain_core.tools", "tool"),
    "pydantic-ai": from_module("pydantic_ai", "Tool"),
    "pydantic-ai definition": lambda: TOOLS["pydantic-ai"]().tool_def,
    "Agents SDK": from_module("agents", "function_tool", strict_mode=False),
    "FastMCP": from_module("fastmcp.tools", "Tool.from_function"),
    "MCP SDK": from_module("mcp.server.mcpserver.tools", "Tool.from_function"),
    "anthropic": from_module("anthropic", "beta_tool"),
}
ARGUMENTS = {"shop": {"town": "Évora"}, "stock": [{"key": "eggs", "value": 6}], "note": None}


@pytest.mark.parametrize("kind", TOOLS)
def test_a_tool_is_checked_sent_pickled_and_restored(kind):
    tool = TOOLS[kind]()
    assert "/properties/stock/additionalProperties" in [finding.pointer for finding in check(tool, "shannon-2-pro")]
    prepared = pickle.loads(pickle.dumps(prepare([tool], "gpt-5", strict=True, to="chat")))
    function = prepared.tools[0]["function"]
    assert (list(function["parameters"]["properties"]), function["description"]) == (
        list(ARGUMENTS),
        "Fill the shelves.",
    )
    call = prepared.restore({"name": function["name"], "arguments": ARGUMENTS})
    assert call.arguments == {"shop": {"town": "Évora"}, "stock": {"eggs": 6}}
    with pytest.raises(InvalidArguments, match=r"shop\.town"):
        prepared.restore({"name": function["name"], "arguments": ARGUMENTS | {"shop": {}}})


def test_what_is_parsed():
    prepared, values = prepare([restock, AsDataclass, AsTypedDict], "gpt-5"), {"shop": Shop(town="a"), "stock": {}}
    arguments = {"shop": {"town": "a"}, "stock": {}}
    parsed = [prepared.restore({"name": t["function"]["name"], "arguments": arguments}).parsed for t in prepared.tools]
    assert parsed == [values | {"note": ""}, AsDataclass(**values), values]


def test_a_frameworks_strict_flag_and_openais_own_tool_keep_their_meaning():
    import agents

    def greet(name: str) -> str:
        return name

    request = {
        "model": "gpt-5",
        "messages": [],
        "tools": [agents.function_tool(greet), openai.pydantic_function_tool(Shop)],
    }
    prepared = prepare(request)
    assert [tool["function"]["strict"] for tool in prepared.tools] == [True, True]
    assert prepared.restore({"name": "Shop", "arguments": '{"town": "a"}'}).parsed == Shop(town="a")


class Opaque:
    pass


class Foreign(BaseModel):
    name: str = "foreign"
    inputs: dict = {}


def takes_opaque(thing: Opaque): ...


def takes_any_number(*numbers: int): ...


@pytest.mark.parametrize("tool", [Opaque, Opaque(), Foreign(), takes_opaque, takes_any_number])
def test_what_cannot_be_read_is_an_error(tool):
    assert [(finding.rule, finding.severity) for finding in check([tool], "gpt-5")] == [("invalid-tool", "error")]
    with pytest.raises(InvalidSchema, match="invalid-tool"):
        prepare([tool, restock], "gpt-5")
    assert len(prepare([tool, restock], "gpt-5", on_error="skip").tools) == 1


@pytest.mark.parametrize("mark", [openai.omit, openai.NOT_GIVEN, anthropic.omit])
def test_what_is_omitted_is_left_out(mark):
    request = {
        "model": "shannon-2-pro",
        "messages": [],
        "tools": mark,
        "tool_choice": mark,
        "parallel_tool_calls": mark,
    }
    assert (prepare(request).payload, check(request)) == ({"model": "shannon-2-pro", "messages": []}, [])


def test_geminis_config_alone_and_in_a_request():
    declaration = genai.FunctionDeclaration(name="find", parameters_json_schema=obj({"tag": {"const": "a"}}))
    config = genai.GenerateContentConfig(temperature=0, tools=[genai.Tool(function_declarations=[declaration])])
    for given in (config, {"contents": "Hi", "config": config}):
        assert [finding.tool for finding in check(given, "gemini-2.5-pro")] == ["find"]
    sent = genai.GenerateContentConfig(**prepare(config, "gemini-2.5-pro").payload)
    assert sent.temperature == 0
    assert sent.tools[0].function_declarations[0].parameters_json_schema == obj({"tag": {"enum": ["a"]}})


def test_a_function_that_geminis_sdk_calls_is_left_to_it():
    prepared = prepare({"model": "gemini-2.5-pro", "contents": "Hi", "config": {"tools": [restock]}})
    assert (prepared.tools, [change.rule for change in prepared.changes]) == ([restock], ["not-checked"])


def test_no_framework_is_imported_for_plain_tools():
    code = """if True:
        import sys, schemalint
        schemalint.wrap, schemalint.prepare([{"name": "a", "inputSchema": {}}], "gpt-5")
        print(*{"pydantic", "openai", "anthropic", "httpx", "httpx2", "langchain_core", "mcp"} & sys.modules.keys())
    """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
