of: request
facts: [{check: ignored-option, outcome: ignored, keywords: [parallel_tool_calls]}]
fails: {messages: [], tools: [], parallel_tool_calls: false}
near miss: {messages: [], tools: [], stream: false}
effect: left
