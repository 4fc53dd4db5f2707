facts: [{check: unsupported-keyword, keywords: [title]}]
fails: {type: string, nullable: true, title: City}
near miss: {type: string, nullable: true}
fixed: {type: [string, "null"]}
effect: same
valid: [x, null]
