facts: [{check: missing-type}]
fails: {enum: [x, y]}
near miss: {anyOf: [{type: string}, {type: integer}]}
fixed: {type: string, enum: [x, y]}
effect: same
valid: [x]
