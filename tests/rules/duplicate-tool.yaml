of: request
fails: {tools: [{name: f, input_schema: {type: object}}, {name: f, input_schema: {type: object}}]}
near miss: {tools: [{name: f, input_schema: {type: object}}, {name: F, input_schema: {type: object}}]}
effect: refused
