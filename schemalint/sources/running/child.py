"""Imports a module and writes its tools. It runs in the project's own Python: 3.10 or later, without schemalint."""

import asyncio
import gc
import importlib
import inspect
import json
import os
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

Record = dict[str, Any]
"""A tool as `entry`, with what the code calls it as `symbols`."""
_OBJECTS = os.path.join(os.path.dirname(__file__), "..", "..", "apis", "python_objects.py")


async def served_by(server: Any) -> list[Any] | None:
    """The tools of an MCP server object, as a client gets them; None for any other object."""
    if not any(str(kind.__module__).partition(".")[0] in ("mcp", "fastmcp") for kind in type(server).__mro__):
        return None
    if inspect.iscoroutinefunction(getattr(server, "list_tools", None)) and hasattr(server, "add_tool"):
        return list(await server.list_tools())
    if inspect.iscoroutinefunction(getattr(server, "get_tools", None)):  # FastMCP 2
        return list((await server.get_tools()).values())
    if not hasattr(server, "create_initialization_options"):
        return None
    mcp = importlib.import_module("mcp")
    if not hasattr(mcp, "Client"):  # the SDK before 2
        handler = server.request_handlers.get(mcp.types.ListToolsRequest)
        return list((await handler(mcp.types.ListToolsRequest(method="tools/list"))).root.tools) if handler else []
    tools, cursor = [], None
    async with mcp.Client(server) as client:
        while True:
            # Not `list_tools`, which leaves out the tools whose header annotations are invalid.
            request = mcp.types.ListToolsRequest(params=mcp.types.PaginatedRequestParams(cursor=cursor))
            page = await client.session.send_request(request, mcp.types.ListToolsResult)
            tools += page.tools
            if page.next_cursor in (None, cursor):
                return tools
            cursor = page.next_cursor


class Collector:
    def __init__(self, module: ModuleType, job: dict[str, Any]) -> None:
        self._objects = SimpleNamespace(**runpy.run_path(_OBJECTS))
        self._variables = dict(vars(module))
        self._job = job
        self._records: dict[str, Record] = {}

    def records(self) -> list[Record]:
        """Later finds replace earlier ones, so a server has the last word on its tools."""
        for symbol in self._job["symbols"]:
            for value in self._candidates(self._variables.get(symbol)):
                self._add(value, symbol)
        # A framework may keep its tools anywhere, such as in an agent or in another module's server.
        kinds = {kind for kind in set(map(type, gc.get_objects())) if self._objects.reader_for(kind)}
        for tool in [each for each in gc.get_objects() if type(each) in kinds]:
            function = self._function_of(tool)
            is_spotted = getattr(tool, "name", None) in self._job["names"] or function in self._job["symbols"]
            if is_spotted:
                self._add(tool, function)
        for server in self._variables.values():
            for tool in asyncio.run(served_by(server)) or ():
                self._add(tool, None, is_served=True)
        return list(self._records.values())

    def outputs(self) -> dict[str, Any]:
        classes = {symbol: self._variables.get(symbol) for symbol in self._job["outputs"]}
        return {symbol: self._objects.schema_of(kind) for symbol, kind in classes.items() if isinstance(kind, type)}

    def _candidates(self, value: Any) -> Iterator[Any]:
        if isinstance(value, list | tuple):
            for item in value:
                yield from self._candidates(item)
        elif isinstance(value, type) and self._objects.reader_for(value):
            with suppress(Exception):  # then it stays unchecked
                yield value()
        elif self._is_tool(value):
            yield value

    def _is_tool(self, value: Any) -> bool:
        is_plain = callable(value) and getattr(value, "__name__", None) in self._job["plain"]
        is_data = isinstance(value, dict) or hasattr(type(value), "model_dump")
        return bool(is_plain or is_data or self._objects.reader_for(type(value)))

    def _add(self, value: Any, symbol: str | None, is_served: bool = False) -> None:
        entry = self._objects.read_object(value)
        entry = entry.as_mcp_tool() if isinstance(entry, self._objects.Declared) else entry
        if not isinstance(entry, dict):
            return
        name = entry.get("name")
        if is_served and self._function_of(value) and name not in self._records:
            return  # another module defines it
        key = name if isinstance(name, str) else str(id(value))
        symbols = [*self._records.get(key, {}).get("symbols", ()), *filter(None, [symbol])]
        self._records[key] = {"entry": entry, "symbols": symbols, "is_served": is_served}

    def _function_of(self, tool: Any) -> str | None:
        functions = (getattr(tool, key, None) for key in ("fn", "func", "coroutine", "function"))
        return getattr(next(filter(callable, functions), None), "__name__", None)


def main(job: dict[str, Any]) -> None:
    sys.path[:1] = job["path"]
    sys.argv = [job["file"]]
    try:
        collector = Collector(importlib.import_module(job["module"]), job)
        text = json.dumps({"tools": collector.records(), "outputs": collector.outputs()}, default=str)
    except BaseException as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == job["file"]]
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        text = json.dumps({"error": cause, "line": frames[-1].lineno if frames else None})
    with open(job["result"], "w", encoding="utf-8") as file:
        file.write(text)
    os._exit(0)  # without waiting for threads that the module has started


if __name__ == "__main__":
    main(json.load(sys.stdin))
