fails: {type: string, maxlength: 2}
near miss: {type: integer, maxlength: 2}
fixed: {type: string, maxLength: 2}
effect: repaired
valid: [xx]
invalid: [xxx]
