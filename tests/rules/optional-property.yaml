facts: [{check: optional-property}]
fails: {type: object, properties: {city: {type: string}}}
near miss: {type: object, properties: {city: {type: string}}, required: [city]}
fixed: {type: object, properties: {city: {type: [string, "null"]}}, required: [city]}
effect: reshaped
valid: [{}, {city: Oslo}]
sent as: [{city: null}, {city: Oslo}]
