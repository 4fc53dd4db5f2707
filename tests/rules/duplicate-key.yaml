of: file
name: tool.json
fails: '{"name": "f", "name": "f", "inputSchema": {"type": "object"}}'
near miss: '{"name": "f", "inputSchema": {"type": "object", "properties": {"name": {}}}}'
