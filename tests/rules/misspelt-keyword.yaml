fails: {type: string, maxlength: 2}
near miss: {type: integer, maxlength: 2}
fixed: {type: string}
effect: repaired
valid: [xx, xxx]
invalid: [1]
