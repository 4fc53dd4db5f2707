fails: {type: object, properties: {city: {type: string, required: true}}}
near miss: {type: object, properties: {required: {type: boolean}}}
fixed: {type: object, properties: {city: {type: string}}, required: [city]}
effect: repaired
valid: [{city: Oslo}]
invalid: [{}]
