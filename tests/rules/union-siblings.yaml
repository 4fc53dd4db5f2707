facts: [{check: union-siblings}, {check: unsupported-keyword, keywords: [allOf]}]
fails: {type: string, anyOf: [{maxLength: 1}, {minLength: 3}]}
near miss: {description: A code., anyOf: [{maxLength: 1}, {minLength: 3}]}
fixed: {anyOf: [{type: string, maxLength: 1}, {type: string, minLength: 3}]}
effect: same
valid: [x, xxx]
invalid: [xx]
