of: schema
fails: {city: {type: string}}
near miss: {type: object, x-city: {type: string}}
fixed: {type: object, properties: {city: {type: string}}}
effect: repaired
valid: [{city: Oslo}]
invalid: [{city: 1}]
