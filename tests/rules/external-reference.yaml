of: file
name: tool.json
beside: {id.json: '{"type": "string"}'}
fails: '{"type": "object", "properties": {"id": {"$ref": "id.json"}}}'
near miss: '{"type": "object", "properties": {"id": {"$ref": "#/$defs/id.json"}}, "$defs": {"id.json": {}}}'
fixed: {type: object, properties: {id: {$ref: "#/$defs/id.json"}}, $defs: {id.json: {type: string}}}
