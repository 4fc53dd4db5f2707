of: request
strict facts: [{check: strict-budget, measure: optional, limit: 1}]
fails: {tools: [{name: f, input_schema: {type: object, properties: {a: {}, b: {}}}, strict: true}]}
near miss: {tools: [{name: f, input_schema: {type: object, properties: {a: {}, b: {}}, required: [a]}, strict: true}]}
fixed: {tools: [{name: f, input_schema: {type: object, properties: {a: {}, b: {}}}, strict: false}]}
