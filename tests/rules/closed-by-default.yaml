facts: [{check: closed-by-default, outcome: misread}]
fails: {type: object}
near miss: {type: object, additionalProperties: {type: string}}
fixed: {type: object, additionalProperties: true}
effect: same
valid: [{any: 1}]
