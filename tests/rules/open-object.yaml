of: schema
facts: [{check: open-object}]
fails: {type: object, properties: {city: {type: string}}}
near miss: {type: object, properties: {city: {type: string}}, additionalProperties: false}
fixed: {type: object, properties: {city: {type: string}}, additionalProperties: false}
effect: narrower
valid: [{city: Oslo}]
lost: {city: Oslo, unasked: 1}
