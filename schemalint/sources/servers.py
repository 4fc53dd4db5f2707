"""Asks a live MCP server for its tools, through the official SDK."""

import logging
import os
import shlex
from typing import Any

from schemalint.schema.values import Json
from schemalint.sources.base import Source, Unreadable


def listed(server: str, is_url: bool, seconds: float) -> Source:
    # A name ends up in reports, and an address or a command line may hold a token.
    name = "mcp:" + (server.partition("?")[0].rpartition("@")[2] if is_url else _program(server))
    try:
        from mcp import StdioServerParameters
    except ImportError:
        raise Unreadable(name, "this needs the MCP SDK; install schemalint-llm with its `mcp` extra") from None
    try:
        if is_url:
            return Source(name, [{"tools": tools_of(server, seconds)}])
        command, *arguments = shlex.split(server, posix=os.name != "nt")
        process = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
        return Source(name, [{"tools": tools_of(process, seconds)}])
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if isinstance(cause, TimeoutError):
            raise Unreadable(name, f"no tool list within {seconds:g} seconds; see --timeout") from None
        reason = str(cause).replace(server, name) or type(cause).__name__
        raise Unreadable(name, f"the server failed before it listed its tools: {reason}") from None


def tools_of(server: Any, seconds: float) -> list[Json]:
    """Every page of the list. Leaving the client ends a child process, whatever happened."""
    import anyio
    from mcp import Client, types

    async def fetch() -> list[Json]:
        tools: list[Json] = []
        with anyio.fail_after(seconds):
            async with Client(server) as client:
                cursor = None
                while True:
                    # Not `list_tools`, which leaves out the tools whose header annotations are invalid.
                    request = types.ListToolsRequest(params=types.PaginatedRequestParams(cursor=cursor))
                    page = await client.session.send_request(request, types.ListToolsResult)
                    tools += [tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in page.tools]
                    if not (cursor := page.next_cursor):
                        return tools

    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    return anyio.run(fetch)


def _program(command: str) -> str:
    words = command.split()
    scripts = [word for word in words[1:] if word.strip("'\"").endswith((".py", ".js", ".mjs", ".ts"))]
    return os.path.basename((scripts or words or [""])[0].strip("'\""))
