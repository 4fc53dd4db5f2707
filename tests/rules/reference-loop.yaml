fails: {allOf: [{$ref: "#/properties/a"}]}
near miss: {items: {$ref: "#/properties/a"}}
effect: refused
