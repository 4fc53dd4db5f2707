name: schemalint
description: Check LLM tool schemas for what each model would reject or drop.
inputs:
  paths:
    description: Files and folders to check, one on each line or separated by spaces.
    default: "."
  models:
    description: Models to check for, separated by spaces. By default, the configured ones.
    default: ""
  fail-on:
    description: error, warning or note. By default, the configured one.
    default: ""
  run:
    description: With "true", import the Python modules that define tools. This runs your code, so install it first.
    default: "false"
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/schemalint"
        "$RUNNER_TEMP/schemalint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        MODELS: ${{ inputs.models }}
        FAIL_ON: ${{ inputs.fail-on }}
        RUN: ${{ inputs.run }}
      run: |
        options=(--format github)
        for model in $MODELS; do options+=(--model "$model"); done
        if [ -n "$FAIL_ON" ]; then options+=(--fail-on "$FAIL_ON"); fi
        if [ "$RUN" = true ]; then
          options+=(--run)
          if [ ! -d .venv ] && [ ! -d venv ]; then options+=(--python "$(command -v python3)"); fi
        fi
        "$RUNNER_TEMP/schemalint/bin/schemalint" check "${options[@]}" -- $PATHS
