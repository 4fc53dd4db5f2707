facts: [{check: unsupported-keyword, keywords: [if, then, else]}]
fails: {type: object, properties: {card: {}, cvc: {}}, if: {required: [card]}, then: {required: [cvc]}}
near miss: {type: object, properties: {if: {}, then: {}}}
fixed: {type: object, properties: {card: {}, cvc: {}}, description: "If card is given, then cvc is given."}
effect: wider
valid: [{card: 1, cvc: 2}]
slips through: {card: 1}
