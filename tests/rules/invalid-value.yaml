fails: {type: string, minLength: "2"}
near miss: {type: string, minLength: 2.0}
fixed: {type: string, minLength: 2}
effect: repaired
valid: [xx]
invalid: [x]
