"""An MCP server on the official Python SDK. With a port as its argument it serves HTTP."""

import sys

from mcp.server import MCPServer
from pydantic import BaseModel


class Place(BaseModel):
    city: str


server = MCPServer("weather", log_level="ERROR")
TOOLS = [Place]


@server.tool()
def forecast(place: Place) -> str:
    return place.city


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", port=int(sys.argv[1]))
    else:
        server.run()
