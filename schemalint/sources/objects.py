"""Tools that exist only when code runs. Only a command-line option leads here, never a configuration."""

import contextlib
import inspect
import os
import sys
from importlib import import_module
from typing import Any

from schemalint.apis.formats import read_tool
from schemalint.apis.python_objects import Unread, read_object
from schemalint.schema.values import Json, to_plain
from schemalint.sources.base import Source, Unreadable


def imported(reference: str) -> Source:
    """`package.module:name`, where the name is a function, a class, a tool, a list of tools or an MCP server."""
    module, _, name = reference.partition(":")
    if not module or not name:
        raise Unreadable(reference, "--import takes package.module:name")
    sys.path.insert(0, os.getcwd())
    try:
        with contextlib.redirect_stdout(sys.stderr):
            value: Any = import_module(module)
            for attribute in name.split("."):
                value = getattr(value, attribute)
            return Source(reference, [to_plain(_document(value))])
    except (Exception, SystemExit) as error:
        raise Unreadable(reference, f"cannot be imported: {type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(os.getcwd())


def _document(value: Any) -> Json:
    if inspect.iscoroutinefunction(getattr(value, "list_tools", None)):
        import asyncio

        value = list(asyncio.run(value.list_tools()))
    elif hasattr(value, "create_initialization_options"):
        import asyncio

        value = asyncio.run(_tools_of(value))
    if isinstance(value, list | tuple):
        return {"tools": [_entry(each) for each in value]}
    return _entry(value)


async def _tools_of(server: Any) -> list[Any]:
    """A low-level server of the MCP SDK has only handlers, so a client must ask it."""
    from mcp import Client, types

    tools: list[Any] = []
    async with Client(server) as client:
        cursor = None
        while True:
            # Not `list_tools`, which leaves out the tools whose header annotations are invalid.
            request = types.ListToolsRequest(params=types.PaginatedRequestParams(cursor=cursor))
            page = await client.session.send_request(request, types.ListToolsResult)
            tools += page.tools
            if page.next_cursor in (None, cursor):
                return tools
            cursor = page.next_cursor


def _entry(value: Any) -> Json:
    tool = None if isinstance(value, dict) else read_tool(value)
    entry = tool.entry if tool else read_object(value)
    if isinstance(entry, Unread):
        raise TypeError(entry.reason)
    return entry
