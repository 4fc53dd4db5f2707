of: request
fails: {model: m, messages: [], response_format: {type: json_schema, json_schema: {name: a, schema: {type: object}}}}
near miss: {model: m, messages: [], response_format: {type: json_object}}
effect: left
