fails: {type: string, pattern: "(a"}
near miss: {type: string, pattern: "[(]a"}
effect: refused
