of: request
facts: [{check: tool-description, least: 1}]
fails: {tools: [{name: f, description: "", input_schema: {type: object}}]}
near miss: {tools: [{name: f, description: x, input_schema: {type: object}}]}
fixed: {tools: [{name: f, input_schema: {type: object}}]}
