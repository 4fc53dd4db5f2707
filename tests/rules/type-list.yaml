facts: [{check: type-list}]
fails: {type: [string, integer], minimum: 1}
near miss: {anyOf: [{type: string}, {type: integer}]}
fixed: {anyOf: [{type: string}, {type: integer, minimum: 1}]}
effect: same
valid: [x, 1]
invalid: [0]
