of: schema
facts: [{check: reference-form, pattern: "#/[$]defs/[^/]+", note: Only $defs are followed.}]
fails: {type: object, properties: {a: {$ref: "#/definitions/Id"}}, definitions: {Id: {type: string}}}
near miss: {type: object, properties: {a: {$ref: "#/$defs/Id"}}, $defs: {Id: {type: string}}}
fixed: {type: object, properties: {a: {$ref: "#/$defs/Id"}}, $defs: {Id: {type: string}}}
effect: same
valid: [{a: x}]
invalid: [{a: 1}]
