fails: {$ref: "#/$defs/Gone"}
near miss: {default: {$ref: "#/$defs/Gone"}}
effect: refused
