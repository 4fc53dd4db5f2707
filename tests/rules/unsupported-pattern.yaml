facts: [{check: unsupported-pattern, features: [lookahead]}]
fails: {type: string, pattern: "^(?!x)"}
near miss: {type: string, pattern: "^[(?!]x"}
fixed: {type: string, description: "Matching the regex ^(?!x)"}
effect: wider
valid: [y]
slips through: x
