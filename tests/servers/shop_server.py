"""A FastMCP server with nested models. With a port as its argument it serves HTTP."""

import asyncio
import sys
from typing import Annotated, Literal

from fastmcp import Context, FastMCP
from pydantic import BaseModel, Field

server, events = FastMCP("shop"), []


class Box(BaseModel):
    kind: Literal["box"]
    stock: dict[str, Annotated[int, Field(multiple_of=6)]]


class Order(BaseModel):
    boxes: list[Box]


@server.tool(name="shop.order")
def order(order: Order, region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
    events.append("ordered")
    return f"{order.model_dump_json()} for {region}"


@server.tool
async def wait(context: Context) -> None:
    try:
        await context.report_progress(1, 2)
        await asyncio.sleep(600)
    finally:
        events.append("cancelled")


@server.tool
def log() -> str:
    return " ".join(events)


@server.resource("shop://hours/é")
def hours() -> str:
    return "9 to 5"


@server.prompt
def greet(name: str) -> str:
    return f"Greet {name}."


if __name__ == "__main__":
    http = {"transport": "http", "port": int(sys.argv[1])} if sys.argv[1:] else {}
    server.run(show_banner=False, log_level="ERROR", **http)
