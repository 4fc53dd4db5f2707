- id: schemalint
  name: schemalint
  description: Check LLM tool schemas for what each model would reject or drop.
  entry: schemalint check --discover
  language: python
  files: \.(json|jsonc|jsonl|ndjson|ya?ml|py)$
  require_serial: true

- id: schemalint-fix
  name: schemalint --fix
  description: Apply the rewrites that lose nothing to LLM tool schemas in JSON files.
  entry: schemalint check --discover --fix
  language: python
  files: \.(json|jsonc|jsonl|ndjson|ya?ml|py)$
  require_serial: true
