of: request
facts: [{check: ignored-tool-choice, outcome: ignored, choices: [none]}]
fails: {messages: [], tools: [{name: f, input_schema: {type: object}}], tool_choice: {type: none}}
near miss: {messages: [], tools: [{name: f, input_schema: {type: object}}], tool_choice: {type: any}}
fixed: {messages: []}
