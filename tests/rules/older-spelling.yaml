facts: [{check: older-spelling, keywords: [items]}]
fails: {type: array, items: [{type: string}]}
near miss: {type: array, items: {type: string}}
fixed: {type: array, prefixItems: [{type: string}]}
effect: repaired
valid: [[x, 1]]
invalid: [[1]]
