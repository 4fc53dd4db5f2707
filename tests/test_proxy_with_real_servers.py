"""The official clients and real servers have the same exchange with the proxy as without it."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters, types

from schemalint import check

from support.processes import SCHEMALINT, SERVERS, free_port, listening

PROXY = [*SCHEMALINT, "proxy", "-m", "shannon-2-pro"]


def client_of(command, **options):
    server = command if isinstance(command, str) else StdioServerParameters(command=command[0], args=command[1:])
    return Client(server, read_timeout_seconds=60, **options)


def proxied(server, proxy=PROXY):
    return [*proxy, "--mcp-url", server] if isinstance(server, str) else [*proxy, "--", *server]


def reference(node_modules, name, *arguments):
    return ["node", str(node_modules / f"@modelcontextprotocol/server-{name}/dist/index.js"), *map(str, arguments)]


@pytest.fixture(params=["stdio", "http"])
def everything(request, node_modules):
    if request.param == "stdio":
        yield reference(node_modules, "everything")
        return
    port, (node, *script) = free_port(), reference(node_modules, "everything", "streamableHttp")
    command = [node, "--import", SERVERS / "on_loopback.mjs", *script]
    with listening(command, port, env=os.environ | {"PORT": str(port)}) as url:
        yield f"{url}/mcp"


@pytest.fixture(params=["stdio", "http"], scope="module")
def shop(request):
    command, port = [sys.executable, str(SERVERS / "shop_server.py")], free_port()
    if request.param == "stdio":
        yield command
        return
    with listening([*command, port], port) as url:
        yield f"{url}/mcp"


def test_everything_with_sampling_elicitation_roots_and_progress(everything):
    async def exchange(server):
        heard = []

        def answering(result):
            async def callback(_, params=None):
                heard.append(params and params.model_dump(exclude={"meta"}))
                return result

            return callback

        async def on_progress(*progress):
            heard.append(progress)

        sample = types.CreateMessageResult(role="assistant", model="m", content=types.TextContent(text="Hi."))
        callbacks = {
            "sampling_callback": answering(sample),
            "elicitation_callback": answering(types.ElicitResult(action="accept", content={"name": "Ada"})),
            "list_roots_callback": answering(types.ListRootsResult(roots=[types.Root(uri="file:///shop")])),
        }
        async with client_of(server, **callbacks) as client:
            results = [await client.call_tool("get-roots-list")]
            heard.clear()  # the server also asks for the roots by itself, on a timer
            resource = (await client.list_resources()).resources[0]
            results += [
                await client.call_tool("get-sum", {"a": 1, "b": 2.5}),
                await client.call_tool("get-tiny-image"),
                await client.call_tool("get-structured-content", {"location": "Chicago"}),
                await client.call_tool("trigger-sampling-request", {"prompt": "Ça va?"}),
                await client.call_tool("trigger-elicitation-request"),
                await client.call_tool(
                    "trigger-long-running-operation", {"duration": 0.3, "steps": 3}, progress_callback=on_progress
                ),
                await client.read_resource(resource.uri),
                await client.list_prompts(),
                await client.get_prompt("args-prompt", {"city": "Évora"}),
            ]
            assert not any(getattr(result, "is_error", False) for result in results)
            tools = [tool.model_dump(exclude={"input_schema"}) for tool in (await client.list_tools()).tools]
            return client.server_capabilities, results, tools, list(filter(None, heard))[:4]

    direct = asyncio.run(exchange(everything))
    assert len(direct[3]) == 4
    assert asyncio.run(exchange(proxied(everything))) == direct


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_version_with_a_handshake(node_modules, version):
    greeting = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"id": 2, "method": "tools/call", "params": {"name": "echo", "arguments": {"message": "Hi"}}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    server = reference(node_modules, "everything")
    direct, through = (
        subprocess.run(c, input=lines, capture_output=True, text=True, timeout=60).stdout
        for c in (server, proxied(server))
    )
    assert (sorted(through.splitlines()), version in direct, "Echo: Hi" in direct) == (
        sorted(direct.splitlines()),
        True,
        True,
    )


@pytest.mark.parametrize("kind", ["filesystem", "git"])
def test_the_typescript_client(node_modules, tmp_path, kind):
    (tmp_path / "a.txt").write_text("œufs")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    if kind == "git":
        server, calls = [sys.executable, "-m", "mcp_server_git"], [("git_status", {"repo_path": str(tmp_path)})]
    else:
        server = reference(node_modules, "filesystem", tmp_path)
        calls = [("read_text_file", {"path": str(tmp_path / name)}) for name in ("a.txt", "missing")]
    client = ["node", SERVERS / "client.mjs", json.dumps(calls)]
    direct, through = (
        json.loads(subprocess.check_output([*client, *c], timeout=60)) for c in (server, proxied(server))
    )
    assert through == direct
    assert re.search("a.txt|œufs", direct["results"][0]["content"][0]["text"])


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_nested_models_headers_and_cancellation(shop, mode):
    def order(stock):
        return {"order": {"boxes": [{"kind": "box", "stock": stock}]}, "region": "Évora"}

    async def exchange(server, stock):
        async with client_of(server, mode=mode) as client:
            tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
            [name] = [tool["name"] for tool in tools if "order" in tool["name"]]
            before, started = (await client.call_tool("log")).content[0].text, asyncio.Event()

            async def on_progress(*_):
                started.set()

            waiting = asyncio.create_task(client.call_tool("wait", progress_callback=on_progress))
            await asyncio.wait_for(started.wait(), 30)
            results = [
                await client.call_tool(name, order(stock(12))),
                await client.get_prompt("greet", {"name": "Ada"}),
            ]
            results.append(await client.read_resource((await client.list_resources()).resources[0].uri))
            refusal = await client.call_tool(name, order(stock(7)))
            waiting.cancel()
            async with asyncio.timeout(30):
                while "cancelled" not in (log := (await client.call_tool("log")).content[0].text[len(before) :]):
                    await asyncio.sleep(0.05)
            assert (log.split(), results[0].is_error, refusal.is_error) == (["ordered", "cancelled"], False, True)
            return tools, results, refusal.content[0].text

    direct = asyncio.run(exchange(shop, lambda n: {"eggs": n}))
    through = asyncio.run(
        exchange(proxied(shop, [*PROXY[:-1], "openai-strict"]), lambda n: [{"key": "eggs", "value": n}])
    )
    assert through[1] == direct[1]
    assert "order.boxes[0].stock[0].value: expected a multiple of 6" in through[2]
    assert [any(f.severity == "error" for f in check(each[0], "openai-strict")) for each in (direct, through)] == [
        True,
        False,
    ]
