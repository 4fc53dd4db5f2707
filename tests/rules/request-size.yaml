of: request
facts: [{check: request-size, limit: 32}]
fails: {messages: [xxxxx], tools: []}
near miss: {messages: [xxxx], tools: []}
effect: left
