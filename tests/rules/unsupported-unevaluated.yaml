facts: [{check: unsupported-keyword, keywords: [unevaluatedProperties]}]
fails: {type: object, properties: {city: {}}, unevaluatedProperties: false}
near miss: {type: array, unevaluatedItems: false}
fixed: {type: object, properties: {city: {}}, additionalProperties: false}
effect: same
valid: [{city: Oslo}]
invalid: [{zip: 1}]
