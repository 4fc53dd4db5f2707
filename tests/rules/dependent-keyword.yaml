facts: [{check: unsupported-keyword, keywords: [multipleOf]}]
fails: {type: integer, not: {multipleOf: 2}}
near miss: {type: integer, multipleOf: 3, not: {minimum: 5}}
fixed: {type: integer}
effect: wider
valid: [1]
slips through: 2
