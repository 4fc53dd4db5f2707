facts: [{check: unsupported-format, outcome: dropped, only: [date]}]
fails: {type: string, format: email}
near miss: {type: string, format: date}
fixed: {type: string, description: "Format: email."}
effect: same
valid: [a@example.com]
