of: request
facts: [{check: strict-omitted, outcome: misread}]
fails: {tools: [{type: function, name: f}]}
near miss: {tools: [{type: function, function: {name: f}}]}
fixed: {tools: [{type: function, name: f, strict: false}]}
