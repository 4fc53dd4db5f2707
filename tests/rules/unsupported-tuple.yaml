facts: [{check: unsupported-keyword, keywords: [prefixItems]}]
fails: {type: array, prefixItems: [{type: number}, {type: number}], items: false}
near miss: {type: array, items: {type: number}, maxItems: 2}
fixed: {type: array, items: {type: number}, maxItems: 2}
effect: same
valid: [[1, 2]]
invalid: [[1, 2, 3], [1, x]]
