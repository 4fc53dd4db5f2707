facts: [{check: null-for-optional, outcome: misread}]
fails: {type: object, properties: {city: {type: string}}}
near miss: {type: object, properties: {city: {type: [string, "null"]}}}
fixed: {type: object, properties: {city: {type: [string, "null"]}}}
effect: reshaped
valid: [{}, {city: Oslo}]
sent as: [{city: null}, {city: Oslo}]
