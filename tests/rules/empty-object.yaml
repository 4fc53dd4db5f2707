facts: [{check: empty-object}, {check: missing-type}]
fails: {type: object, additionalProperties: {type: integer}}
near miss: {type: object, properties: {eggs: {type: integer}}}
fixed:
  type: array
  items: {type: object, properties: {key: {type: string}, value: {type: integer}}, required: [key, value]}
  description: A map, as a list of entries with distinct keys.
effect: reshaped
valid: [{eggs: 6}]
sent as: [[{key: eggs, value: 6}]]
slips through: [{key: eggs, value: 6}, {key: eggs, value: 12}]
