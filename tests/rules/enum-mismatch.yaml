facts: [{check: enum-mismatch}]
fails: {type: string, enum: [x, 1]}
near miss: {type: number, enum: [1, 1.5]}
fixed: {type: string, enum: [x]}
effect: same
valid: [x]
