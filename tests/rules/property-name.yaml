facts: [{check: property-name, pattern: "[a-z_]+"}]
fails: {type: object, properties: {dry-run: {type: boolean}}}
near miss: {type: object, properties: {dry_run: {type: boolean}}}
fixed: {type: object, properties: {dry_run: {type: boolean}}}
effect: reshaped
valid: [{dry-run: true}]
sent as: [{dry_run: true}]
slips through: {dry-run: 1.5}
