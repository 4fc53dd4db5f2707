fails: {type: str}
near miss: {type: [string, "null"]}
fixed: {type: string}
effect: repaired
valid: [x]
