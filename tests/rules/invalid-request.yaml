of: request
fails: {messages: [], tools: {name: f, input_schema: {type: object}}}
near miss: {messages: [], tools: [{name: f, input_schema: {type: object}}]}
effect: refused
