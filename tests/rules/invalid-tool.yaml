of: request
fails: {tools: [{function: {name: f, parameters: {type: object}}}]}
near miss: {tools: [{type: function, function: {name: f}}]}
fixed: {tools: [{function: {name: f, parameters: {type: object}}, type: function}]}
