of: request
facts: [{check: unsupported-tool-type}]
fails: {messages: [], tools: [{type: web_search}]}
near miss: {messages: [], tools: [{type: function, name: web_search}]}
effect: left
