facts: [{check: enum-value, types: [string]}, {check: missing-type}]
fails: {type: integer, enum: [6, 12]}
near miss: {type: string, enum: ["6", "12"]}
fixed: {type: string, enum: ["6", "12"]}
effect: reshaped
valid: [6]
sent as: ["6"]
