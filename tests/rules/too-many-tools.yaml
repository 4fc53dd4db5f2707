of: request
facts: [{check: too-many-tools, limit: 1}]
fails: {messages: [], tools: [{name: f, input_schema: {type: object}}, {name: g, input_schema: {type: object}}]}
near miss: {messages: [], tools: [{name: f, input_schema: {type: object}}]}
effect: refused
