facts: [{check: unsupported-keyword, keywords: [oneOf]}]
fails: {oneOf: [{type: string}, {type: integer}]}
near miss: {anyOf: [{type: string}, {type: integer}]}
fixed: {anyOf: [{type: string}, {type: integer}]}
effect: same
valid: [x, 1]
