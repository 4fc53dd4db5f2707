of: request
facts: [{check: strict-unavailable}]
fails: {tools: [{name: f, input_schema: {type: object}, strict: false}]}
near miss: {tools: [{name: strict, input_schema: {type: object}}]}
fixed: {tools: [{name: f, input_schema: {type: object}}]}
