facts: [{check: untyped-branch}]
fails: {anyOf: [{anyOf: [{type: string}, {type: integer}]}, {type: "null"}]}
near miss: {anyOf: [{type: string}, {type: "null"}]}
fixed: {anyOf: [{type: string}, {type: integer}, {type: "null"}]}
effect: same
valid: [x, 1, null]
