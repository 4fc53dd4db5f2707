of: request
facts: [{check: mixed-strict}]
strict facts: []
fails: {tools: [{name: f, input_schema: {type: object}, strict: true}, {name: g, input_schema: {type: object}}]}
near miss: {tools: [{name: f, input_schema: {type: object}, strict: false}, {name: g, input_schema: {type: object}}]}
fixed:
  tools: [{name: f, input_schema: {type: object}, strict: true}, {name: g, input_schema: {type: object}, strict: true}]
