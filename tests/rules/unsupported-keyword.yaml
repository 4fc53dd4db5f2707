facts: [{check: unsupported-keyword, outcome: dropped, keywords: [multipleOf]}]
fails: {type: integer, multipleOf: 6}
near miss: {type: object, properties: {multipleOf: {type: integer}}}
fixed: {type: integer, description: A multiple of 6.}
effect: wider
valid: [12]
slips through: 7
