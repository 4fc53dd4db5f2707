facts: [{check: unsupported-keyword, outcome: dropped, keywords: [const]}]
fails: {const: x}
near miss: {enum: [{const: x}]}
fixed: {enum: [x]}
effect: same
valid: [x]
