of: request
strict facts: [{check: optional-property}]
options: {reshape: false}
fails: {tools: [{name: f, input_schema: {type: object, properties: {a: {}}}, strict: true}]}
near miss: {tools: [{name: f, input_schema: {type: object, properties: {a: {}}, required: [a]}, strict: true}]}
fixed: {tools: [{name: f, input_schema: {type: object, properties: {a: {}}}, strict: false}]}
