facts: [{check: null-type}]
fails: {anyOf: [{type: string}, {type: "null"}]}
near miss: {anyOf: [{type: string}, {type: integer}]}
fixed: {type: string, nullable: true}
effect: same
valid: [x, null]
