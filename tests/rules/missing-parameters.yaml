of: request
facts: [{check: missing-parameters}]
fails: {tools: [{type: function, function: {name: f}}]}
near miss: {tools: [{type: function, function: {name: f, parameters: {type: object, properties: {}}}}]}
fixed: {tools: [{type: function, function: {name: f, parameters: {type: object, properties: {}}}}]}
