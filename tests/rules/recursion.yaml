of: schema
facts: [{check: recursion}]
options: {max_unroll: 1}
fails: {type: object, properties: {next: {$ref: "#"}}}
near miss: {type: object, properties: {next: {$ref: "#/$defs/End"}}, $defs: {End: {type: object}}}
fixed:
  type: object
  properties:
    next:
      type: object
      properties:
        next: {type: object, description: "Recursive: the same shape as the Root that holds it."}
effect: wider
valid: [{next: {next: {next: {}}}}]
slips through: {next: {next: {next: 1}}}
