facts: [{check: no-required-property}]
fails: {type: object, properties: {city: {type: string}}}
near miss: {type: object, properties: {city: {type: string}, zip: {type: string}}, required: [zip]}
fixed: {type: object, properties: {city: {type: [string, "null"]}}, required: [city]}
effect: reshaped
valid: [{}]
sent as: [{city: null}]
