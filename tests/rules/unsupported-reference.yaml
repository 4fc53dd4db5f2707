of: schema
facts: [{check: unsupported-keyword, outcome: dropped, keywords: [$ref, $defs]}]
fails: {type: object, properties: {a: {$ref: "#/$defs/Id"}}, $defs: {Id: {type: string}}}
near miss: {type: object, properties: {$ref: {type: string}}}
fixed: {type: object, properties: {a: {type: string}}}
effect: same
valid: [{a: x}]
invalid: [{a: 1}]
