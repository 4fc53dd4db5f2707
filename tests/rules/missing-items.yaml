facts: [{check: missing-items}]
fails: {type: array}
near miss: {type: array, items: {}}
fixed: {type: array, items: {}}
effect: same
valid: [[1, x]]
