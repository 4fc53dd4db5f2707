facts: [{check: invalid-header, keywords: [x-mcp-header]}]
fails: {type: number, x-mcp-header: Size}
near miss: {type: integer, x-mcp-header: Size}
fixed: {type: number}
effect: same
valid: [1.5]
