facts: [{check: missing-properties}]
fails: {type: object}
near miss: {type: object, properties: {}}
fixed: {type: object, properties: {}}
effect: same
valid: [{any: 1}]
