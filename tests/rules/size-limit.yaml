facts: [{check: size-limit, measure: depth, limit: 2}]
fails: {type: object, properties: {at: {type: object, properties: {x: {type: number}, y: {type: number}}}}}
near miss: {type: object, properties: {x: {type: number}, y: {type: number}}}
fixed: {type: object, properties: {at: {type: object, description: "Keys: x, y."}}}
effect: wider
valid: [{at: {x: 1}}]
slips through: {at: {x: left}}
