of: schema
fails: {type: array, items: {type: string}}
near miss: {type: object, properties: {all: {type: array}}}
fixed: {type: object, properties: {value: {type: array, items: {type: string}}}, required: [value]}
effect: reshaped
valid: [[x]]
sent as: [{value: [x]}]
