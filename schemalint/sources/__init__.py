"""Where tools come from: files, Python code and MCP servers; positions in them, and edits to them."""
