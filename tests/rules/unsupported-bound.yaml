facts: [{check: unsupported-keyword, keywords: [exclusiveMinimum]}]
fails: {type: integer, exclusiveMinimum: 0}
near miss: {type: integer, exclusiveMaximum: 0}
fixed: {type: integer, minimum: 1}
effect: same
valid: [1]
invalid: [0]
