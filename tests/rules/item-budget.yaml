facts: [{check: item-budget, limit: 10}]
fails: {type: array, items: {type: integer}, maxItems: 11}
near miss: {type: array, items: {type: integer}, maxItems: 10}
fixed: {type: array, items: {type: integer}, description: At most 11 items.}
effect: wider
valid: [[1]]
slips through: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
