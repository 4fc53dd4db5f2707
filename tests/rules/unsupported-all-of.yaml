facts: [{check: unsupported-keyword, keywords: [allOf]}]
fails: {allOf: [{type: number, minimum: 1}, {type: integer, minimum: 2}]}
near miss: {anyOf: [{type: number, minimum: 1}, {type: integer, minimum: 2}]}
fixed: {type: integer, minimum: 2}
effect: same
valid: [2]
invalid: [1, 2.5]
