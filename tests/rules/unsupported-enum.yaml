facts: [{check: unsupported-keyword, outcome: dropped, keywords: [enum], on: [integer]}]
fails: {type: integer, enum: [6, 12]}
near miss: {type: string, enum: [six, twelve]}
fixed: {anyOf: [{type: integer, const: 6}, {type: integer, const: 12}]}
effect: same
valid: [6, 12]
