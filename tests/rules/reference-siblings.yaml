of: schema
facts: [{check: reference-siblings}]
fails: {type: object, properties: {a: {$ref: "#/$defs/Id", minLength: 2}}, $defs: {Id: {type: string}}}
near miss: {type: object, properties: {a: {$ref: "#/$defs/Id", title: Id}}, $defs: {Id: {type: string}}}
fixed: {type: object, properties: {a: {minLength: 2, type: string}}}
effect: same
valid: [{a: xx}]
invalid: [{a: x}]
