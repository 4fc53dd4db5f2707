# The hooks are given every file, since `include` can name any. schemalint passes over those that hold no tool.
- id: schemalint
  name: schemalint
  description: Check LLM tool schemas for what each model would reject or drop.
  entry: schemalint check --discover
  language: python
  require_serial: true

- id: schemalint-run
  name: schemalint --run
  description: The same, and import the Python modules that define tools. This runs your code.
  entry: schemalint check --discover --run
  language: python
  require_serial: true

- id: schemalint-fix
  name: schemalint --fix
  description: Apply the rewrites that lose nothing to LLM tool schemas in JSON files.
  entry: schemalint check --discover --fix
  language: python
  require_serial: true
