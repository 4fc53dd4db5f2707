of: request
facts: [{check: tool-name, pattern: "[a-z_]+"}]
fails: {tools: [{name: files/read, input_schema: {type: object}}], tool_choice: {type: tool, name: files/read}}
near miss: {tools: [{name: files_read, input_schema: {type: object}}]}
fixed: {tools: [{name: files_read, input_schema: {type: object}}], tool_choice: {type: tool, name: files_read}}
