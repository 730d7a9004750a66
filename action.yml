name: awml
description: Check agentic workflows, with annotations, a job summary and, if wanted, SARIF.
branding:
  icon: shield
  color: orange
inputs:
  paths:
    description: Files and folders to check, one on each line. By default, the whole project.
    default: ""
  strict:
    description: Whether warnings fail the job.
    default: "false"
  sarif:
    description: A file to write SARIF to, for code scanning.
    default: ""
  base:
    description: A git revision. The red lines and warnings that it already had don't count.
    default: ""
  diff:
    description: A git revision. What has changed since it is added to the job summary.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install awml
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" -I -m pip install --quiet --upgrade --target "$RUNNER_TEMP/awml" "$GITHUB_ACTION_PATH"'
    - name: Check the workflows
      shell: bash
      # Inputs go through the environment, so that none of them is ever read as script.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_DIFF: ${{ inputs.diff }}
      run: |
        # -P keeps a folder called awml in the repository being checked from being imported.
        awml() { PYTHONPATH="$RUNNER_TEMP/awml" "$PYTHON" -P -m awml "$@"; }
        summary="$RUNNER_TEMP/awml-summary.md"
        : > "$summary"
        options=(--format github --report "markdown=$summary")
        if [ "$INPUT_STRICT" = true ]; then options+=(--strict); fi
        if [ -n "$INPUT_SARIF" ]; then options+=(--report "sarif=$INPUT_SARIF"); fi
        if [ -n "$INPUT_BASE" ]; then options+=("--base=$INPUT_BASE"); fi
        paths=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUT_PATHS"

        status=0
        awml check "${options[@]}" "${paths[@]}" || status=$?
        if [ -n "$INPUT_DIFF" ]; then
          echo >> "$summary"
          # A rise in risk (1) is for the reviewer to weigh; a diff that can't run fails the job.
          awml diff --format markdown "--base=$INPUT_DIFF" "${paths[@]}" >> "$summary" || [ $? = 1 ] || status=2
        fi
        cat "$summary" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
