of: request
facts: [{check: wrong-endpoint}]
fails: {model: m, input: Hi, tools: [{type: function, function: {name: f}}]}
near miss: {model: m, input: Hi, tools: [{type: function, name: f}]}
effect: refused
