facts: [{check: boolean-schema, at: [property]}]
fails: {type: object, properties: {free: true, never: false}, additionalProperties: false}
near miss: {type: object, properties: {free: {}}, additionalProperties: false}
fixed: {type: object, properties: {free: {}}, additionalProperties: false}
effect: same
valid: [{free: 1}]
invalid: [{never: 1}]
