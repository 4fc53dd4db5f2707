of: request
facts: [{check: unknown-tool-choice}]
fails: {tools: [{name: f, input_schema: {type: object}}], tool_choice: {type: tool, name: g}}
near miss: {tools: [{type: bash_20250124, name: bash}], tool_choice: {type: tool, name: bash}}
effect: refused
