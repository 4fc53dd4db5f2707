facts: [{check: unsupported-keyword, outcome: dropped, keywords: [additionalProperties]}]
fails: {type: object, additionalProperties: {type: integer}}
near miss: {type: object, properties: {additionalProperties: {type: integer}}}
fixed: {type: object, description: "Each value: integer."}
effect: wider
valid: [{eggs: 6}]
slips through: {eggs: many}
