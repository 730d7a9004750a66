# More agents, in the form of `agents.yaml`. `checked` is the date of the revision that `source`
# names, or says when a revision with no date was read. An entry replaces the default for an agent
# that can't be seen, so whatever its source doesn't settle is given the wider reading.

# Actions that run an agent.

# Its command is closed, so the shell, the web and the hooks are assumed.
- name: Junie
  example: jetbrains/junie-github-action prompt=$TEXT
  uses: [jetbrains/junie-github-action]
  source: JetBrains/junie-github-action at f5fa65a
  checked: 2026-07
  prompt: [prompt]
  checks_actor: &item-events
    [issues, issue_comment, pull_request, pull_request_target, pull_request_review,
     pull_request_review_comment]
  refuses_quietly: true
  tools: &local [read, shell, edit, web]
  runs_checked_out_config: true
  publishes: [artifact]
  tokens: [custom_github_token]
  job_token: true
  outputs: [junie_title, junie_summary]
  rules:
    # Every bot passes the check of access, and only a mention is then checked for a person.
    - if: inputs.prompt || inputs.resolve_conflicts == 'true'
      admits: apps
      advice: test the author_association of whoever fired the event in the job's if
    - if: >-
        !inputs.prompt || inputs.attach_github_context_to_custom_prompt != 'false'
        || contains(fromJSON('["code-review", "fix-ci", "minor-fix"]'), inputs.prompt)
      reads: &everything [item, comment, thread]
    - if: inputs.silent_mode != 'true'
      tools: [comment, push]
      advice: "set silent_mode: true"

- name: Kiro
  example: kirodotdev-labs/kiro-action prompt=Sort
  uses: [kirodotdev-labs/kiro-action]
  source: kirodotdev-labs/kiro-action at 3eba5e0
  checked: 2026-08
  prompt: [prompt]
  arguments: [kiro_args]
  refuses_quietly: true
  reads: [item, thread]
  tools: [read]
  runs_checked_out_config: true
  tokens: [github_token]
  job_token: true
  outputs: [kiro_output]
  subagent_files: &kiro-agents [.kiro/agents/NAME.json]
  rules:
    - if: "!inputs.kiro_args"
      tools: [shell, edit, web]
      advice: "set kiro_args: --trust-tools=read"
    - &trusts-all
      if: inputs['--trust-all-tools'] || inputs['-a'] || contains(inputs['--trust-tools'], '*')
      tools: [shell, edit, web, servers]
    - &trusts-shell
      if: contains(inputs['--trust-tools'], 'bash') || contains(inputs['--trust-tools'], 'shell')
      tools: [shell]
    - &trusts-writes
      if: contains(inputs['--trust-tools'], 'write')
      tools: [edit]
    - &agent-has-shell
      if: >-
        contains(inputs['agent.allowedTools'], ',shell,') ||
        contains(inputs['agent.allowedTools'], ',execute_bash,')
      tools: [shell]
      advice: take the shell out of allowedTools in the agent's file under .kiro/agents
    - &trusts-others
      if: >-
        inputs['--agent'] || inputs['--profile'] || inputs['--trust-tools'] && !contains(
        fromJSON('["read", "fs_read", "read,grep", "read,write", "fs_read,fs_write"]'),
        inputs['--trust-tools'])
      tools: [unseen]
    - if: "!inputs.prompt"
      checks_actor: true
      reads: [comment]
      tools: [comment, push]

- name: OpenHands
  example: openhands/extensions/plugins/pr-review github-token=$TOKEN
  uses: [openhands/extensions/plugins/pr-review]
  source: OpenHands/extensions at 004f94f
  checked: &undated read in 2027-01
  reads: [item, thread]
  tools: [read, shell, edit, web, comment]
  tokens: [github-token]
  job_token: true

- name: pi
  example: shaftoe/pi-coding-agent-action github_token=$TOKEN
  uses: [shaftoe/pi-coding-agent-action]
  source: shaftoe/pi-coding-agent-action at 00e10dc
  checked: *undated
  prompt: [prompt]
  reads: *everything
  tools: [read, comment]
  runs_checked_out_config: true
  model_keys: [token]
  tokens: [github_token]
  job_token: true
  outputs: &any-output ["*"]
  log_outputs: [session_html_path, session_jsonl_path]
  rules:
    - if: (inputs.loaded_tools || 'all') == 'all' || contains(inputs.loaded_tools, 'bash')
      tools: [shell, edit, push]
      advice: list only tools that read in loaded_tools
    - if: contains(inputs.loaded_tools, 'edit') || contains(inputs.loaded_tools, 'write')
      tools: [edit]
    - if: contains(inputs.loaded_tools, '_pull_request')
      tools: [push]
    - if: inputs.extensions
      tools: [unseen]

- name: Auggie
  example: augmentcode/augment-agent instruction=$TEXT github_token=$TOKEN
  uses: [augmentcode/augment-agent]
  source: augmentcode/augment-agent at 04ac98a and 0d27728
  checked: *undated
  prompt: [instruction, custom_context]
  prompt_files: [instruction_file, template_directory, rules]
  variables: [mcp_configs]
  tools: &auggie [read, shell, edit, web, github]
  runs_checked_out_config: true
  tokens: [github_token]
  outputs: *any-output
  rules:
    - if: inputs.pull_number
      reads: [item]

- name: Auggie
  example: augmentcode/review-pr github_token=$TOKEN
  uses: [augmentcode/review-pr]
  source: augmentcode/review-pr at 0dc06b3
  checked: *undated
  prompt: [custom_guidelines]
  prompt_files: [rules]
  checks_out_pull: true
  reads: [item, thread]
  tools: *auggie
  runs_checked_out_config: true
  tokens: [github_token]
  job_token: true

- name: Letta Code
  example: letta-ai/letta-code-action allowed_non_write_users=* github_token=$TOKEN
  uses: [letta-ai/letta-code-action]
  source: letta-ai/letta-code-action at 244cc9e
  checked: 2026-08
  prompt: [prompt, followup_prompt]
  arguments: [letta_args]
  checks_actor: *item-events
  bots: [allowed_bots]
  tools: *local
  runs_checked_out_config: true
  tokens: [github_token]
  log_outputs: [execution_file]
  rules:
    - if: inputs.allowed_non_write_users == '*' && inputs.github_token
      admits: users
    - if: inputs.allowed_bots == '*'
      admits: apps
    # Every bot passes the check of access, and only tag mode then turns it away.
    - if: inputs.prompt && inputs.track_progress != 'true'
      admits: apps
      advice: test the author_association of whoever fired the event in the job's if
    - if: "!inputs.prompt || inputs.track_progress == 'true'"
      reads: *everything
      tools: [comment, push]

# Its tools are those of the file or the image that `agent` names, so it is taken to push if it can.
- name: Docker Agent
  example: docker/docker-agent-action prompt=$TEXT
  uses: [docker/docker-agent-action]
  source: docker/docker-agent-action at 5396207
  checked: 2026-08
  prompt: [prompt]
  prompt_files: [add-prompt-files]
  arguments: [extra-args]
  checks_actor: [issue_comment, pull_request_review_comment, discussion_comment, commit_comment]
  refuses_quietly: true
  tools: [read, unseen, push]
  tokens: [github-token]
  job_token: true
  file_outputs: [output-file]
  log_outputs: [verbose-log-file]
  rules:
    - if: inputs.skip-auth == 'true'
      admits: users

# It wraps opencode, whose own check isn't counted on once Bonk's is off.
- name: Bonk
  example: ask-bonk/ask-bonk/github permissions=any
  uses: [ask-bonk/ask-bonk/github]
  source: ask-bonk/ask-bonk at 84a9991
  checked: 2026-01
  prompt: [prompt]
  checks_actor: *item-events
  refuses_quietly: true
  checks_out_pull: true
  reads: *everything
  tools: &pushing [read, shell, edit, web, comment, push]
  runs_checked_out_config: true
  app_token: true
  rules:
    - if: inputs.permissions == 'any'
      admits: users

- name: iFlow
  example: iflow-ai/iflow-cli-action prompt=$TEXT
  uses: [iflow-ai/iflow-cli-action]
  source: iflow-ai/iflow-cli-action at 581fd79 and 4503a3b
  checked: *undated
  prompt: [prompt]
  arguments: [extra_args]
  config: [settings_json]
  reads: [env]
  tools: &with-servers [read, shell, edit, web, servers]
  runs_checked_out_config: true
  model_keys: [api_key]
  outputs: *any-output

# Only its action.yml was read, so its tools and its app's token are assumed.
- name: Qoder
  example: qoderai/qoder-action prompt=$TEXT
  uses: [qoderai/qoder-action]
  source: QoderAI/qoder-action at 0881d27
  checked: *undated
  prompt: [prompt]
  arguments: [flags]
  tools: [read, unseen, github]
  runs_checked_out_config: true
  job_token: true
  app_token: true
  outputs: *any-output
  log_outputs: [output_file]

- name: Mistral Vibe
  example: mistralai/mistral-vibe prompt=$TEXT
  uses: [mistralai/mistral-vibe]
  source: mistralai/mistral-vibe at 071e5b8 and 025ba23
  checked: *undated
  prompt: [prompt]
  tools: *local
  outputs: *any-output

- name: Pullfrog
  example: pullfrog/pullfrog prompt=$TEXT
  uses: [pullfrog/pullfrog]
  source: pullfrog/pullfrog at 0a6a50c and 4512b55
  checked: *undated
  prompt: [prompt]
  prompt_files: [prompt_file]
  tools: [read, edit, web, github, comment, label]
  job_token: true
  app_token: true
  outputs: *any-output
  rules:
    - if: inputs.shell != 'disabled'
      tools: [shell]
      advice: "set shell: disabled"
    - if: inputs.push != 'disabled'
      tools: [push]
      advice: "set push: disabled"

# It approves whatever Copilot's SDK asks for, and may hand the issue to the coding agent.
- name: GH-Agency's triage
  example: brendankowitz/gh-workflow-agents/actions/triage-agent github-token=$TOKEN
  uses: [brendankowitz/gh-workflow-agents/actions/triage-agent]
  source: brendankowitz/gh-workflow-agents at b44fbc9
  checked: 2026-03
  reads: [item, thread]
  tools: *pushing
  model_keys: [copilot-token]
  tokens: [github-token]
  outputs: [summary]

# `aider_args` goes through `eval`.
- name: Aider
  example: mirrajabi/aider-github-action aider_args=$TEXT
  uses: [mirrajabi/aider-github-action]
  source: mirrajabi/aider-github-action at 71dc562
  checked: *undated
  prompt: [aider_args]
  tools: [read, shell, edit, push]
  runs_checked_out_config: true

# Other repositories' workflows. Their secrets are among their inputs.

- name: OpenHands
  example: openhands/openhands/.github/workflows/openhands-resolver.yml
  uses: [openhands/openhands/.github/workflows/openhands-resolver.yml,
         all-hands-ai/openhands/.github/workflows/openhands-resolver.yml]
  source: OpenHands/OpenHands at 0b7c542
  checked: *undated
  runs_if: >-
    github.event.label.name == 'fix-me' || github.event.label.name == 'fix-me-experimental'
    || contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'),
    github.event.comment.author_association || github.event.review.author_association)
  permissions: &writes [contents, issues, pull-requests]
  reads: *everything
  tools: *pushing
  advice: &review-first leave it to a maintainer to start it
  tokens: [pat_token]
  job_token: true

# `workflow_params` has an issue's title and body.
- name: Junie
  example: jetbrains-junie/junie-workflows/.github/workflows/ej-issue.yml workflow_params=$TEXT
  uses: [jetbrains-junie/junie-workflows/.github/workflows/ej-issue.yml]
  source: jetbrains-junie/junie-workflows at 01441b9
  checked: *undated
  prompt: [workflow_params]
  tools: *pushing
  advice: *review-first
  job_token: true

- name: Oz
  example: warpdotdev/oz-agent-action/.github/workflows/auto-fix-issue.yml
  uses: [warpdotdev/oz-agent-action/.github/workflows/auto-fix-issue.yml]
  source: &oz warpdotdev/oz-agent-action at 30798a4
  checked: 2026-08
  runs_if: github.event.label.name == 'oz-agent'
  permissions: *writes
  reads: [item, thread]
  tools: *pushing
  advice: *review-first
  job_token: true

- name: Oz
  example: warpdotdev/oz-agent-action/.github/workflows/respond-to-comment.yml
  uses: [warpdotdev/oz-agent-action/.github/workflows/respond-to-comment.yml]
  source: *oz
  checked: 2026-08
  events: [issue_comment, pull_request_review_comment]
  permissions: *writes
  checks_out_pull: true
  reads: [item, comment]
  tools: *pushing
  advice: *review-first
  job_token: true

- name: Oz
  example: warpdotdev/oz-agent-action/.github/workflows/review-pr.yml
  uses: [warpdotdev/oz-agent-action/.github/workflows/review-pr.yml]
  source: *oz
  checked: 2026-08
  events: [pull_request, issue_comment]
  permissions: [issues, pull-requests]
  prompt: [skill]
  checks_out_pull: true
  reads: [item]
  tools: [read, shell, edit, comment]
  advice: *review-first
  job_token: true

- name: Aider
  example: mirrajabi/aider-github-workflows/.github/workflows/aider-issue-to-pr.yml
  uses: [mirrajabi/aider-github-workflows/.github/workflows/aider-issue-to-pr.yml]
  source: mirrajabi/aider-github-workflows at 1562cb5
  checked: *undated
  reads: [item]
  tools: [read, shell, edit, push]
  advice: *review-first
  job_token: true

- name: Shadow
  example: sudsali/shadow/.github/workflows/shadow-review.yml
  uses: [sudsali/shadow/.github/workflows/shadow-review.yml]
  source: sudsali/shadow at 2bf05ac
  checked: *undated
  reads: *everything
  tools: [comment, label, unseen]
  job_token: true

# Hosted agents. Each is taken to have been given the repository, as it must be to be of use.

- name: Jules
  example: google-labs-code/jules-invoke prompt=$TEXT
  uses: [google-labs-code/jules-invoke, google-labs-code/jules-action]
  commands: [jules new, jules remote new]
  requests: [jules.googleapis.com/*/sessions*]
  mention: "@jules"
  label: jules
  source: google-labs-code/jules-action at 51d9403; @google/jules 0.1.42; its note on pull requests
  checked: *undated
  prompt: [prompt]
  hosted: true
  tools: &hosted [push, web]
  advice: *review-first

- name: Devin
  example: curl https://api.devin.ai/v1/sessions -d "$TEXT"
  requests: [api.devin.ai/*/sessions*]
  source: &devin aaronsteers/devin-action at dc48056
  checked: 2026-05
  hosted: true
  tools: *hosted
  advice: *review-first

- name: Devin
  example: aaronsteers/devin-action prompt-text=$TEXT
  uses: [aaronsteers/devin-action]
  source: *devin
  checked: 2026-05
  prompt: [prompt-text, playbook-macro]
  prompt_files: [prompt-file]
  hosted: true
  tools: *hosted
  advice: *review-first
  outputs: [summary, structured-output, prompt, prompt_readable]
  rules:
    - if: inputs.issue-number
      reads: [item]
    - if: inputs.comment-id
      reads: [comment]

- name: Codex cloud
  example: codex cloud exec --env site "$TEXT"
  commands: [codex cloud exec]
  mention: "@codex"
  ignored_subcommands: [review]
  source: OpenAI's page on using Codex in GitHub
  checked: *undated
  hosted: true
  tools: [push]
  advice: *review-first

# What one of its automations' webhooks does is set at Cursor, so that stays unseen.
- name: Cursor's cloud agent
  example: curl https://api.cursor.com/v1/agents -d "$TEXT"
  requests: [api.cursor.com/*/agents*]
  source: "@cursor/sdk 1.0.18"
  checked: 2026-06
  hosted: true
  tools: *hosted
  advice: *review-first

- name: a Claude Code routine
  example: curl https://api.anthropic.com/v1/claude_code/routines/trig_1/fire -d "$TEXT"
  requests: [api.anthropic.com/*/claude_code/routines/*]
  source: platform.claude.com/docs/en/api/claude-code/routines-fire
  checked: *undated
  hosted: true
  tools: *hosted
  advice: *review-first

- name: Copilot's coding agent
  example: gh issue edit "$NUMBER" --add-assignee @copilot
  assignees: [copilot-swe-agent, copilot]
  node_id: BOT_kgDOC9w8XQ
  mention: "@copilot"
  source: &copilot-docs github/docs at 4092b0a
  checked: *undated
  hosted: true
  tools: [push]
  advice: *review-first

- name: Copilot's coding agent
  example: gh api agents/repos/a/b/tasks -f prompt="$TEXT"
  requests: [api.github.com/agents/repos/*/tasks]
  source: *copilot-docs
  checked: *undated
  hosted: true
  tools: *hosted
  advice: *review-first

# Commands. A name that other programs share counts only with one of the agent's own words.

- name: Amp
  example: amp -x "$TEXT"
  commands: [amp -x, amp --execute, amp --dangerously-allow-all, amp --stream-json,
             "@sourcegraph/amp", "@ampcode/cli"]
  source: the manuals of two programs that wrap it
  checked: *undated
  ignored_subcommands: [login, logout, update]
  prompt: [-x, --execute]
  switches: [--dangerously-allow-all, --stream-json]
  tools: *with-servers
  runs_checked_out_config: true

- name: Amazon Q
  example: q chat --no-interactive --trust-all-tools "$TEXT"
  commands: [q chat]
  source: aws/amazon-q-developer-cli at 15cc8f3
  checked: 2026-04
  switches: &q-switches
    [--no-interactive, --non-interactive, -a, --trust-all-tools, -r, --resume, --v2, --v3]
  tools: [read]
  runs_checked_out_config: true
  rules: [*trusts-all, *trusts-shell, *trusts-writes, *trusts-others]

# It is closed, and is taken to work as Amazon Q does, from which it comes.
- name: Kiro
  example: kiro-cli chat --no-interactive --trust-all-tools "$TEXT"
  commands: [kiro-cli chat]
  source: Kiro's manual; kirodotdev-labs/kiro-action at 3eba5e0
  checked: 2026-08
  switches: *q-switches
  tools: [read]
  runs_checked_out_config: true
  subagent_files: *kiro-agents
  rules: [*trusts-all, *trusts-shell, *trusts-writes, *agent-has-shell, *trusts-others]

- name: Auggie
  example: auggie --print "$TEXT"
  commands: [auggie, "@augmentcode/auggie"]
  source: "@augmentcode/auggie 0.36.0"
  checked: 2026-08
  ignored_subcommands: [login, logout, token, upgrade, mcp]
  switches: [-p, --print, -q, --quiet, --compact, -a, --ask, --allow-indexing, --wait-for-indexing,
             --dont-save-session, --disable-process-tools, --enhance-prompt, --show-cost]
  prompt: [-i, --instruction]
  prompt_files: [-if, --instruction-file, --rules]
  tools: [read, web, github]
  runs_checked_out_config: true
  rules:
    - if: "!inputs['--ask'] && !inputs['-a']"
      tools: [shell, edit]
      advice: add --ask

- name: Cline
  example: cline --yolo "$TEXT"
  commands: [cline]
  source: cline 3.0.76
  checked: 2026-11
  ignored_subcommands: [auth, config, history, h, version, update, doctor, hook, hub, kanban]
  switches: [-y, --yolo, -p, --plan, --act, --json, --verbose, -z, --zen]
  tools: [read]
  runs_checked_out_config: true
  rules:
    - if: >-
        inputs['--auto-approve'] != 'false' || inputs['--yolo'] || inputs['-y'] || inputs['--zen']
        || inputs['-z']
      tools: [shell, edit, web, servers]
      advice: add --auto-approve false, and remove --yolo

# Its default tools weren't traced.
- name: CodeBuddy
  example: codebuddy -p -y "$TEXT"
  commands: [codebuddy, codebuddy-code, "@tencent-ai/codebuddy-code"]
  source: "@tencent-ai/codebuddy-code 2.192.0"
  checked: 2026-12
  ignored_subcommands: [config, mcp, plugin, plugins]
  switches: [-p, --print, -y, --dangerously-skip-permissions, --strict-mcp-config]
  tools: [read, unseen]
  allow: [--allowedTools, permissions.allow]
  config: [--settings]
  config_files: [.codebuddy/settings.json, .codebuddy/settings.local.json]
  runs_checked_out_config: true
  model_keys: [CODEBUDDY_API_KEY]
  rules:
    - if: >-
        inputs['-y'] || inputs['--dangerously-skip-permissions']
        || (inputs['--permission-mode'] || inputs['permissions.defaultMode']) == 'bypassPermissions'
      tools: [shell, edit, web]
    - if: (inputs['--permission-mode'] || inputs['permissions.defaultMode']) == 'acceptEdits'
      tools: [edit]

# Its list of disabled tools narrows nothing for sure, since a crushrc can override it.
- name: Crush
  example: crush run "$TEXT"
  commands: [crush run, "@charmland/crush run"]
  source: charmbracelet/crush at 37f36e9
  checked: 2026-08
  switches: [-q, --quiet, -v, --verbose, -C, --continue]
  tools: *with-servers
  runs_checked_out_config: true

- name: goose
  example: goose run -t "$TEXT"
  commands: [goose run]
  source: goose's manual
  checked: *undated
  prompt: [-t, --text, --system]
  switches: [--no-session, -q, --quiet, --debug]
  prompt_files: [-i, --instructions, --recipe]
  runs_checked_out_config: true
  rules:
    - if: env.GOOSE_MODE != 'chat'
      tools: [read, shell, edit, web]
      advice: "set GOOSE_MODE: chat"

- name: gptme
  example: gptme --non-interactive "$TEXT"
  commands: [gptme]
  source: gptme 0.35.1
  checked: *undated
  switches: [-y, --no-confirm, -n, --non-interactive, -r, --resume, --no-stream, --no-workspace,
             --verbose]
  tools: *local

- name: Kimi Code
  example: kimi -p "$TEXT"
  commands: [kimi -p, kimi --prompt, kimi --print, kimi --yolo, kimi --quiet, kimi --afk, kimi-cli,
             "@moonshot-ai/kimi-code"]
  source: "@moonshot-ai/kimi-code 2.11.1; kimi-cli 1.52.0"
  checked: 2026-12
  prompt: [-p, --prompt]
  switches: [-y, --yolo, --print, --quiet, --afk, --plan, --stdin]
  prompt_files: [--file]
  tools: *local
  runs_checked_out_config: true

- name: Letta Code
  example: letta -p "$TEXT"
  commands: [letta -p, letta --prompt, letta --yolo, "@letta-ai/letta-code"]
  source: "@letta-ai/letta-code 0.25.9"
  checked: 2026-05
  prompt: [--prompt]
  switches: [-p, --yolo]
  tools: *local
  runs_checked_out_config: true
  model_keys: [LETTA_API_KEY]

- name: llm
  example: llm -s Summarise "$TEXT"
  commands: [llm prompt, llm -m, llm --model, llm -s, llm --system, llm --no-stream, llm --schema,
             llm --tool, llm --template]
  source: llm 0.36
  checked: 2026-09
  prompt: [-s, --system, -p, --param]
  switches: [--no-stream, -n, --no-log, --log, -c, --continue, -u, --usage, -x, --extract, --xl,
             --extract-last, --json, --async, -R, --hide-reasoning]
  prompt_files: [-f, --fragment, --sf, --system-fragment, -a, --attachment]
  schema: [--schema]
  rules:
    # A template can give it tools.
    - if: >-
        inputs['-T'] || inputs['--tool'] || inputs['--functions'] || inputs['-t']
        || inputs['--template']
      tools: [unseen]

- name: mini-SWE-agent
  example: mini-swe-agent -y -t "$TEXT"
  commands: [mini-swe-agent, mini --task, mini --yolo, mini --exit-immediately]
  source: mini-swe-agent 2.4.6
  checked: 2026-07
  prompt: [-t, --task]
  switches: [-y, --yolo, --exit-immediately]
  tools: [read, shell, edit]
  output_files: [-o, --output]

# Newer versions approve only edits, but the version of that change isn't known.
- name: Mistral Vibe
  example: vibe -p "$TEXT"
  commands: [vibe -p, vibe --prompt, vibe --prompt-file, vibe --agent, vibe --trust,
             vibe --approval-policy, vibe --auto-approve]
  source: mistralai/mistral-vibe at 025ba23; mistral-vibe 3.2.10
  checked: *undated
  prompt: [-p, --prompt]
  switches: [--trust, --auto-approve, -c, --continue]
  prompt_files: [--prompt-file, --system-prompt-file]
  tools: *local

- name: OpenHands
  example: openhands --headless -t "$TEXT"
  commands: [openhands]
  source: openhands 1.16.0
  checked: *undated
  ignored_subcommands: [login, logout, mcp]
  prompt: [-t, --task]
  switches: [--headless, --json, --always-approve, --yolo, --llm-approve, --override-with-envs,
             --exit-without-confirmation, --last]
  prompt_files: [-f, --file]
  tools: *local
  runs_checked_out_config: true

- name: pi
  example: pi -p "$TEXT"
  commands: [pi -p, pi --print, pi --model, pi --provider, pi --no-session, pi --tools,
             pi --no-tools, pi --thinking, "@mariozechner/pi-coding-agent",
             "@earendil-works/pi-coding-agent"]
  source: "@earendil-works/pi-coding-agent 0.74.2"
  checked: 2026-05
  ignored_subcommands: [install, remove, uninstall, update, list, config]
  prompt: [--system-prompt, --append-system-prompt]
  switches: [-p, --print, -c, --continue, --no-session, --no-tools, -nt, --no-builtin-tools, -nbt,
             --no-extensions, --no-skills, --no-prompt-templates, --no-themes, --no-context-files,
             -nc, --verbose]
  only: [--tools, -t]
  command_files: [.pi/prompts/NAME.md]
  runs_checked_out_config: true
  rules:
    - if: inputs['--tools'] || inputs['-t'] || !(inputs['--no-tools'] || inputs['-nt'])
      tools: [read, shell, edit]
      advice: add --no-tools

# An earlier `sgpt --install-functions` gives it a shell.
- name: ShellGPT
  example: sgpt "$TEXT"
  commands: [sgpt]
  source: shell-gpt 1.5.1
  checked: *undated
  switches: [-s, --shell, -c, --code, -d, --describe-shell, --md, --no-md, --no-interaction,
             --no-cache, --functions, --no-functions]
  rules:
    - if: "!inputs['--no-functions']"
      tools: [unseen]
      advice: add --no-functions

# Its shell is in a container by default, which a flag or its configuration can change.
- name: SWE-agent
  example: sweagent run --problem_statement.text "$TEXT"
  commands: [sweagent run, sweagent r, sweagent run-batch]
  source: SWE-agent/SWE-agent at 3ea751c
  checked: 2026-07
  prompt: [--problem_statement.text]
  prompt_files: [--problem_statement.path]
  tools: [read, shell, edit]
  rules:
    - if: inputs['--problem_statement.github_url']
      reads: [item]
    - if: inputs['--actions.open_pr'] && inputs['--actions.open_pr'] != 'false'
      tools: [push]

# Reviewers, labellers and plain calls of a model.

- name: CodeRabbit's reviewer
  example: coderabbitai/ai-pr-reviewer
  uses: [coderabbitai/ai-pr-reviewer]
  source: coderabbitai/ai-pr-reviewer at d5ec397
  checked: 2023-11
  events: &review-events [pull_request, pull_request_target, pull_request_review_comment]
  prompt: [system_message, summarize, summarize_release_notes]
  reads: *everything
  tools: [comment]
  tokens: [token]

- name: ChatGPT-CodeReview
  example: anc95/chatgpt-codereview
  uses: [anc95/chatgpt-codereview]
  source: anc95/ChatGPT-CodeReview at 0817479
  checked: 2026-07
  reads: [item, env]
  tools: [comment]

- name: AI Code Reviewer
  example: freeedcom/ai-codereviewer github_token=$TOKEN
  uses: [freeedcom/ai-codereviewer]
  source: freeedcom/ai-codereviewer at a9a064d
  checked: 2023-12
  reads: [item]
  tools: [comment]
  tokens: [github_token]

- name: Magnificode's reviewer
  example: magnificode-ltd/chatgpt-code-reviewer
  uses: [magnificode-ltd/chatgpt-code-reviewer]
  source: magnificode-ltd/chatgpt-code-reviewer at 067e8ce
  checked: 2023-05
  reads: [item]
  tools: [comment]

- name: Presubmit
  example: presubmit/ai-reviewer
  uses: [presubmit/ai-reviewer]
  source: presubmit/ai-reviewer at c860450
  checked: 2025-12
  events: *review-events
  prompt: [style_guide_rules]
  reads: *everything
  tools: [comment]

# Only its newer versions check who comments.
- name: DeepSeek CR
  example: hustcer/deepseek-review
  uses: [hustcer/deepseek-review]
  source: hustcer/deepseek-review at ed2da44
  checked: 2026-08
  prompt: [sys-prompt, user-prompt]
  reads: [item, comment]
  tools: [comment]
  model_keys: [chat-token]
  tokens: [github-token]
  job_token: true

- name: Gemini AI Code Reviewer
  example: truongnh1992/gemini-ai-code-reviewer github_token=$TOKEN
  uses: [truongnh1992/gemini-ai-code-reviewer]
  source: truongnh1992/gemini-ai-code-reviewer at 7c4b01a
  checked: 2025-12
  reads: [item]
  tools: [comment]
  tokens: [github_token]

- name: OpenCodeReview
  example: alibaba/open-code-review
  uses: [alibaba/open-code-review]
  source: alibaba/open-code-review at 01c900f and 1b7339a
  checked: *undated
  prompt: [background]
  prompt_files: [rule]
  reads: [item]
  tools: [read, comment, unseen]
  model_keys: [llm_auth_token]
  publishes: [artifact]
  tokens: [github_token]
  job_token: true
  outputs: *any-output

- name: Shippie
  example: mattzcarey/shippie github_token=$TOKEN
  uses: [mattzcarey/shippie]
  source: mattzcarey/shippie at 3ee1b4b and 12b32e6
  checked: *undated
  prompt: [custom_instructions]
  variables: [mcp_servers]
  reads: [item]
  tools: [read, shell, web, comment]
  tokens: [github_token]
  job_token: true

- name: the GenAI issue labeller
  example: pelikhan/action-genai-issue-labeller github_token=$TOKEN
  uses: [pelikhan/action-genai-issue-labeller]
  source: pelikhan/action-genai-issue-labeller at c0fc6f9
  checked: 2025-06
  prompt: [instructions]
  reads: [item]
  tools: [label]
  tokens: [github_token]
  outputs: [text]

- name: Vercel's AI action
  example: vercel/ai-action prompt=$TEXT
  uses: [vercel/ai-action]
  source: vercel/ai-action at 701fc70
  checked: 2025-11
  prompt: [prompt, system]
  model_keys: [api-key]
  outputs: [text, json]

# A prompt is a template over its environment, and each field of its answer can be an output.
- name: AI Issue Analysis
  example: misteo/ai-issue-analysis github-token=$TOKEN
  uses: [misteo/ai-issue-analysis]
  source: misteo/ai-issue-analysis at 1203530
  checked: *undated
  prompt: [prompt-template, comment-prompt-template]
  reads: [item, thread]
  tools: [read, shell, edit, web]
  tokens: [github-token]
  outputs: [final-conclusion, copilot-output]

- name: LLM Action
  example: appleboy/llm-action input_prompt=$TEXT
  uses: [appleboy/llm-action]
  source: appleboy/LLM-action at 0208683
  checked: *undated
  prompt: [system_prompt, input_prompt]
  reads: [env]
  tools: [unseen]
  model_keys: [api_key]
  outputs: *any-output
