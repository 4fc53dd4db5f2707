fails: {type: object, properties: {city: {type: string}}, required: [zip]}
near miss: {type: object, properties: {city: {type: string}}, required: [city]}
fixed: {type: object, properties: {city: {type: string}, zip: {}}, required: [zip]}
effect: same
valid: [{zip: 1}]
