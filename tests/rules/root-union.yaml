of: schema
facts: [{check: unsupported-keyword, keywords: [anyOf], at: [root]}]
fails: {type: object, properties: {id: {}, name: {}}, anyOf: [{required: [id]}, {required: [name]}]}
near miss: {type: object, properties: {id: {anyOf: [{type: string}, {type: integer}]}}}
fixed:
  type: object
  properties: {id: {}, name: {}}
  description: "At least one of these must hold: id is given | name is given."
effect: wider
valid: [{id: 1}]
slips through: {}
