"""Live MCP servers: how to reach one, and how to ask for its tools."""
