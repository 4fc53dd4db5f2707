facts: [{check: enum-value, types: [string]}, {check: missing-type}]
fails: {anyOf: [{type: string}, {type: integer, enum: [6]}]}
near miss: {anyOf: [{type: boolean}, {type: integer, enum: [6]}]}
fixed:
  anyOf:
    - {type: string}
    - {type: object, properties: {option_2: {type: string, enum: ["6"]}}, required: [option_2]}
effect: reshaped
valid: ["6", 6]
sent as: ["6", {option_2: "6"}]
