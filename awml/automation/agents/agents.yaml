# The agents that awml knows. docs/github-actions.md describes the fields, and `.awml.yaml` can add
# entries of the same form. An "input" is a key under `with`, a command-line flag, or a dotted key
# of a JSON configuration. `source` is what an entry rests on, and `checked` the date of that
# revision, or the day on which an undated one was read.
# An `example` is a command, or an action with its inputs, in which $TEXT is a stranger's text.

- name: Claude Code
  example: claude -p "$TEXT" --allowedTools Bash
  commands: [claude, "@anthropic-ai/claude-code"]
  source: CHANGELOG.md of anthropics/claude-code, and the npm package at 2.1.240
  checked: 2026-08
  ignored_subcommands: [mcp, config, install, update, doctor, plugin, setup-token, auth]
  prompt: [--system-prompt, --append-system-prompt]
  switches: [-p, --print, --dangerously-skip-permissions, --verbose, --continue, --bare,
             --safe-mode, --restricted, --strict-mcp-config, --no-session-persistence]
  prompt_files: [--system-prompt-file, --append-system-prompt-file]
  tools: [read]
  allow: &claude-allow [--allowedTools, --allowed-tools, permissions.allow, allowed_tools]
  deny: &claude-deny
    [--disallowedTools, --disallowed-tools, permissions.deny, permissions.ask, disallowed_tools]
  only: [--tools]
  file_tools: &claude-file-tools [Read, Grep, Edit, Write]
  config: [--settings]
  config_files: &claude-files
    [~/.claude/settings.json, $CLAUDE_CONFIG_DIR/settings.json, .claude/settings.json,
     .claude/settings.local.json]
  command_files: &claude-commands [.claude/commands/NAME.md, .claude/skills/NAME/SKILL.md]
  subagent_files: &claude-subagents [.claude/agents/NAME.md]
  schema: [--json-schema]
  runs_checked_out_config: true
  checked_out_config: &claude-code [.claude/settings.json, .claude/settings.local.json, .mcp.json]
  plugins: &claude-servers [--mcp-config, --plugin-dir, mcp_config, plugin_marketplaces]
  rules:
    - &claude-bypass
      if: >-
        inputs['--dangerously-skip-permissions'] || contains(fromJSON('["bypassPermissions", "auto"]'),
        inputs['--permission-mode'] || inputs['permissions.defaultMode'])
      tools: [shell, edit, web]
    - &claude-edits
      if: (inputs['--permission-mode'] || inputs['permissions.defaultMode']) == 'acceptEdits'
      tools: [edit]
    - &claude-cloud
      if: >-
        env.CLAUDE_CODE_USE_BEDROCK || env.CLAUDE_CODE_USE_VERTEX || env.CLAUDE_CODE_USE_FOUNDRY
        || inputs.use_bedrock == 'true' || inputs.use_vertex == 'true' || inputs.use_foundry == 'true'
      asks_a_cloud: true
    - &claude-confined
      if: "!inputs['--add-dir'] && !inputs['permissions.additionalDirectories']"
      reads_within: workspace-by-default
    - &claude-no-user
      if: inputs['--setting-sources'] && !contains(inputs['--setting-sources'], 'user')
      skips: [~/.claude]
    - &claude-no-project
      if: inputs['--setting-sources'] && !contains(inputs['--setting-sources'], 'project')
      skips: [.claude/settings.json, .mcp.json]
    - &claude-no-local
      if: inputs['--setting-sources'] && !contains(inputs['--setting-sources'], 'local')
      skips: [.claude/settings.local.json]
    - &claude-no-servers
      if: inputs['--strict-mcp-config']
      skips: [.mcp.json]
    - &claude-restricted
      if: inputs['--restricted']
      skips: [~/.claude, .claude]
    - &claude-safe
      if: inputs['--safe-mode'] || env.CLAUDE_CODE_SAFE_MODE == '1' || env.CLAUDE_CODE_SAFE_MODE == 'true'
      skips_checked_out_config: true
    - vets: [sed]
    - since: 2.1.113
      vets: [find]
    - since: 2.1.166
      allows_no_star: true
    # With these providers it is said to start in auto mode.
    - if: >-
        (env.CLAUDE_CODE_USE_BEDROCK || env.CLAUDE_CODE_USE_VERTEX || env.CLAUDE_CODE_USE_FOUNDRY)
        && !inputs['--permission-mode'] && !inputs['permissions.defaultMode'] && !inputs['--tools']
      since: 2.1.285
      tools: [unseen]
      advice: add --permission-mode dontAsk

- name: Claude Code
  example: anthropics/claude-code-base-action prompt=$TEXT allowed_tools=Bash
  uses: [anthropics/claude-code-base-action, anthropics/claude-code-action/base-action]
  source: base-action/ of anthropics/claude-code-action at v1.0.200
  checked: 2026-08
  prompt: [prompt, system_prompt, append_system_prompt, --system-prompt, --append-system-prompt]
  prompt_files: [prompt_file]
  arguments: [claude_args]
  variables: [claude_env, mcp_config]
  tools: [read]
  allow: *claude-allow
  deny: *claude-deny
  only: [--tools]
  file_tools: *claude-file-tools
  config: &claude-config [--settings, settings]
  user_config: [settings]
  config_files: *claude-files
  command_files: *claude-commands
  subagent_files: *claude-subagents
  schema: [--json-schema]
  runs_checked_out_config: true
  checked_out_config: *claude-code
  plugins: *claude-servers
  outputs: [structured_output]
  log_outputs: [execution_file=claude-execution-output.json]
  rules:
    - *claude-bypass
    - *claude-edits
    - *claude-cloud
    - *claude-confined
    - *claude-no-user
    - *claude-no-project
    - *claude-no-local
    - *claude-no-servers
    - *claude-restricted
    - *claude-safe
    - vets: [sed, find]
    # A plugin's commands grant tools of their own.
    - &claude-plugins
      if: inputs.plugins
      tools: [unseen]
    # The action passes an empty value on as a bare flag.
    - &claude-empty-sources
      if: inputs['--setting-sources'] == 'none'
      ignores: [--setting-sources]
    - &claude-empty-tools
      if: inputs['--tools'] == 'none'
      ignores: [--tools]
    - &claude-no-settings
      if: >-
        inputs['--setting-sources'] && inputs['--setting-sources'] != 'none'
        && !contains(inputs['--setting-sources'], 'user')
      ignores: [settings]
    - &claude-logs
      if: inputs.show_full_output == 'true'
      publishes: [log]

- name: Claude Code
  example: anthropics/claude-code-action allowed_non_write_users=* github_token=$TOKEN
  uses: [anthropics/claude-code-action, grll/claude-code-action]
  source: action.yml, src/ and the history of anthropics/claude-code-action, to v1.0.200
  checked: 2026-08
  events:
    [issues, issue_comment, pull_request, pull_request_target, pull_request_review,
     pull_request_review_comment, workflow_dispatch, repository_dispatch, schedule, workflow_run]
  prompt: [prompt, direct_prompt, override_prompt, custom_instructions,
           --system-prompt, --append-system-prompt]
  arguments: [claude_args]
  variables: [claude_env, mcp_config, ssh_signing_key]
  # grll's fork of the 0.x versions, read at its commit of July 2025, logs in with these.
  model_keys: [claude_access_token, claude_refresh_token, claude_expires_at]
  checks_actor: &item-events
    [issues, issue_comment, pull_request, pull_request_target, pull_request_review,
     pull_request_review_comment]
  bots: [allowed_bots]
  tools: [read]
  allow: *claude-allow
  deny: *claude-deny
  only: [--tools]
  file_tools: *claude-file-tools
  config: *claude-config
  user_config: [settings]
  config_files: *claude-files
  command_files: *claude-commands
  subagent_files: *claude-subagents
  schema: [--json-schema]
  runs_checked_out_config: true
  checked_out_config: *claude-code
  plugins: *claude-servers
  tokens: [github_token]
  app_token: true
  exposes_job_token: true
  outputs: [structured_output]
  log_outputs: [execution_file=claude-execution-output.json]
  rules:
    - *claude-bypass
    - *claude-edits
    - *claude-cloud
    - *claude-confined
    - *claude-no-user
    - *claude-no-project
    - *claude-no-local
    - *claude-no-servers
    - *claude-restricted
    - *claude-safe
    - *claude-plugins
    - *claude-empty-sources
    - *claude-empty-tools
    - *claude-no-settings
    - *claude-logs
    - vets: [sed]
    - since: 1.0.100
      vets: [find]
    - since: 1.0.138
      allows_no_star: true
    - if: github.event_name == 'workflow_run'
      since: 1.0.185
      checks_actor: true
    - &opened-to-users
      if: inputs.allowed_non_write_users == '*' && inputs.github_token
      admits: users
    - &opened-to-bots
      if: inputs.allowed_bots == '*'
      admits: apps
    - if: inputs.prompt && inputs.track_progress != 'true'
      since: 1.0.0
      before: 1.0.30
      admits: apps
      advice: raise its version to 1.0.30 or later, which refuses bots that aren't listed
    - if: contains(github.event_name, 'pull_request') || github.event_name == 'issue_comment'
      since: 1.0.74
      restores: [.claude, .mcp.json, .claude.json, .gitmodules, .ripgreprc]
    - if: inputs.display_report && inputs.display_report != 'false'
      publishes: [summary]
    - if: "!inputs.display_report"
      before: 1.0.65
      publishes: [summary]
    # Tag mode.
    - if: &tag-mode >-
        (github.event.issue || github.event.pull_request)
        && (inputs.track_progress == 'true' || !inputs.prompt && inputs.mode != 'agent')
      reads: [comment, item]
      tools: [edit, comment, push]
      allows: ["Bash(git commit:*)"]
      checks_out_pull: true
      advice: &no-tag-mode >-
        give it a prompt and no track_progress, so that it has only the tools that you list
    - if: *tag-mode
      before: 1.0.72
      allows: ["Bash(git push:*)"]
      advice: *no-tag-mode
    - if: >-
        (github.event.issue || github.event.pull_request)
        && (inputs.include_comments_by_actor || '*') == '*'
        && (inputs.track_progress == 'true' || !inputs.prompt && inputs.mode != 'agent')
      reads: [thread]

- name: Claude's security review
  example: anthropics/claude-code-security-review
  uses: [anthropics/claude-code-security-review]
  source: action.yml and claudecode/github_action_audit.py at 68982a6
  checked: 2025-08
  # That revision skips pull_request_target. A later one may not.
  events: [pull_request, pull_request_target]
  reads: [item]
  tools: [read]
  job_token: true
  runs_checked_out_config: true
  checked_out_config: *claude-code
  rules:
    - reads_within: workspace-by-default
    - if: inputs.comment-pr != 'false'
      tools: [comment]

- name: Codex
  example: codex exec --yolo "$TEXT"
  commands: [codex, "@openai/codex"]
  source: the npm package at 0.177.4, and developers.openai.com/codex
  checked: 2027-01
  ignored_subcommands: [login, logout, mcp, completion, features]
  switches: &codex-switches
    [--full-auto, --yolo, --dangerously-bypass-approvals-and-sandbox, --json, --search, --trust,
     --skip-git-repo-check, --ephemeral, --auto-edit, --approve-for-me, --not-so-yolo,
     --ignore-user-config, --ignore-rules, --dangerously-bypass-hook-trust]
  config: [-c, --config]
  # The project's file counts only if it is trusted, so here it overrides no other.
  config_files: [.codex/config.toml, ~/.codex/config.toml, $CODEX_HOME/config.toml]
  folder: [-C, --cd]
  checked_out_config: [.codex]
  tools: [read]
  sandboxed_shell: true
  schema: [--output-schema]
  output_files: [-o, --output-last-message]
  rules:
    - &codex-unsandboxed
      if: >-
        inputs['--yolo'] || inputs['--dangerously-bypass-approvals-and-sandbox']
        || inputs['--approve-for-me'] || inputs['--not-so-yolo']
        || (inputs['--sandbox'] || inputs['-s'] || inputs.sandbox) == 'danger-full-access'
      tools: [shell, edit]
    - if: >-
        !inputs['--sandbox'] && !inputs['-s'] && inputs.sandbox_mode == 'danger-full-access'
      tools: [shell, edit]
    - if: &codex-writes >-
        inputs['--full-auto']
        || (inputs['--sandbox'] || inputs['-s'] || inputs.sandbox_mode) == 'workspace-write'
      tools: [edit]
      may_run_checked_out_config: true
    # A sandbox that could write made it trust the folder. That is said to have ended here.
    - if: *codex-writes
      before: 0.169.0
      runs_checked_out_config: true
    - &codex-trusts
      if: inputs['--trust'] || inputs['projects.*.trust_level'] == 'trusted'
      runs_checked_out_config: true
    - &codex-no-user
      if: inputs['--ignore-user-config']
      skips: [~/.codex]
    # The flags of its first command line.
    - if: >-
        inputs['--auto-edit']
        || contains(fromJSON('["auto-edit", "full-auto"]'), inputs['--approval-mode'] || inputs['-a'])
      tools: [edit]
    - if: >-
        inputs['sandbox_workspace_write.network_access'] == 'true' && (inputs['--full-auto']
        || (inputs['--sandbox'] || inputs['-s'] || inputs.sandbox_mode) == 'workspace-write')
      tools: [shell]

- name: Codex
  example: openai/codex-action prompt=$TEXT allow-users=* sandbox=danger-full-access
  uses: [openai/codex-action]
  source: action.yml and src/ at v1.8
  checked: 2026-05
  prompt: [prompt]
  prompt_files: [prompt-file]
  arguments: [codex-args]
  switches: *codex-switches
  config: [-c, --config]
  config_files:
    [.codex/config.toml, ~/.codex/config.toml, $CODEX_HOME/config.toml, $codex-home/config.toml]
  folder: [working-directory]
  checked_out_config: [.codex]
  checks_actor: ["*"]
  bots: [allow-bots, allow-bot-users]
  tools: [read]
  sandboxed_shell: true
  hides_model_key: true
  publishes: [log]
  schema: [output-schema, output-schema-file, --output-schema]
  outputs: [final-message]
  output_files: [output-file]
  version_input: codex-version
  rules:
    - if: inputs.allow-users == '*'
      admits: users
    - if: inputs.allow-bots == 'true'
      action_before: 1.7.0
      admits: apps
      advice: raise its version to 1.7 or later, which admits only GitHub's own bots
    - *codex-unsandboxed
    - *codex-trusts
    - *codex-no-user
    - if: inputs.permission-profile
      tools: [unseen]
    - if: &codex-action-writes inputs.sandbox != 'read-only' && inputs.safety-strategy != 'read-only'
      tools: [edit]
      may_run_checked_out_config: true
    - if: *codex-action-writes
      before: 0.169.0
      runs_checked_out_config: true
    - if: >-
        inputs['sandbox_workspace_write.network_access'] == 'true'
        && inputs.sandbox != 'read-only' && inputs.safety-strategy != 'read-only'
      tools: [shell]

- name: Gemini CLI
  example: gemini --yolo -p "$TEXT"
  commands: [gemini, "@google/gemini-cli"]
  source: packages/cli/src/config/ and the tags of google-gemini/gemini-cli, and its core at 0.61.0
  checked: 2026-08
  ignored_subcommands: [mcp, extensions, skills, hooks]
  prompt: [-p, --prompt]
  switches: [-y, --yolo, -d, --debug, -s, --sandbox, --skip-trust, --ignore-env]
  tools: [read]
  allow: [--allowed-tools, tools.allowed]
  deny: &gemini-deny [tools.exclude, excludeTools]
  denies_whole_tools: true
  only: &gemini-only [tools.core, coreTools]
  file_tools: &gemini-file-tools [read_file, grep_search, write_file, replace]
  config_files: &gemini-files [~/.gemini/settings.json, .gemini/settings.json]
  command_files: &gemini-commands [.gemini/commands/NAME.toml, .github/commands/NAME.toml]
  subagent_files: &gemini-subagents [.gemini/agents/NAME.md]
  # In a folder that it doesn't trust, it doesn't run at all.
  runs_checked_out_config: true
  checked_out_config: [.gemini/settings.json]
  rules:
    - if: inputs['--yolo'] || inputs['-y'] || inputs['--approval-mode'] == 'yolo'
      tools: [shell, edit, web, servers]
      redirects: true
    - if: inputs['--approval-mode'] == 'auto_edit'
      tools: [edit, web]
    - &gemini-cloud
      if: env.GOOGLE_GENAI_USE_VERTEXAI == 'true' || inputs.use_vertex_ai == 'true'
      asks_a_cloud: true
    - &gemini-flat-keys
      since: 0.24.0
      ignores: [coreTools, excludeTools]
    - &gemini-nested-keys
      before: 0.3.0
      ignores: [tools.core, tools.exclude]
    # Before this version, --yolo approved any command once one was listed.
    - &gemini-old-lists
      before: 0.39.1
      lists_commands_in_vain: true
    - &gemini-allowed-commands
      since: 0.39.1
      lists_only_commands: true
    - &gemini-confined
      if: "!inputs['--include-directories'] && !inputs['context.includeDirectories']"
      reads_within: workspace
    - &gemini-hides-logins
      if: "!inputs['--include-directories'] && !inputs['context.includeDirectories']"
      since: 0.52.0
      reads_within: project-files

- name: Gemini CLI
  example: google-github-actions/run-gemini-cli prompt=$TEXT
  uses: [google-github-actions/run-gemini-cli]
  source: action.yml at v0.1.22
  checked: 2026-04
  prompt: [prompt]
  default_prompt: You are a helpful assistant.
  reads: [env]
  tools: [read, shell, edit, web, servers]
  advice: &gemini-advice >-
    list its tools in the step's settings input, as in {"tools": {"core": ["read_file"]}}
  allow: [tools.allowed]
  deny: *gemini-deny
  denies_whole_tools: true
  only: *gemini-only
  file_tools: *gemini-file-tools
  config: [settings]
  config_files: *gemini-files
  command_files: *gemini-commands
  subagent_files: *gemini-subagents
  runs_checked_out_config: true
  checked_out_config: [.gemini]
  publishes: [summary]
  outputs: [summary, error]
  version_input: gemini_cli_version
  rules:
    - redirects: true
    - *gemini-flat-keys
    - *gemini-nested-keys
    - *gemini-old-lists
    - *gemini-allowed-commands
    - *gemini-confined
    - *gemini-hides-logins
    - *gemini-cloud
    # The input overwrites the file. The checkout's variables in .gemini/.env still load.
    - &gemini-overwrites
      if: inputs.settings || inputs.settings_json
      skips: [.gemini/settings.json]
      skips_checked_out_config: true
      may_run_checked_out_config: true
    - if: inputs.extensions
      tools: [unseen]
    # Without an API key, Google's credentials are the model's key.
    - if: inputs.gcp_workload_identity_provider && inputs.gemini_api_key
      signs_in: true

- name: Gemini CLI
  example: google-gemini/gemini-cli-action prompt=$TEXT
  uses: [google-gemini/gemini-cli-action]
  source: action.yml at 66b0217
  checked: 2025-07
  prompt: [prompt]
  reads: [env]
  tools: [read, shell, edit, web, servers]
  advice: >-
    list its tools in the step's settings_json input, as in {"tools": {"core": ["read_file"]}}
  deny: *gemini-deny
  denies_whole_tools: true
  only: *gemini-only
  file_tools: *gemini-file-tools
  config: [settings_json]
  config_files: *gemini-files
  runs_checked_out_config: true
  checked_out_config: [.gemini]
  publishes: [log]
  outputs: [summary]
  version_input: version
  rules: [{redirects: true}, *gemini-flat-keys, *gemini-nested-keys, *gemini-old-lists,
          *gemini-confined, *gemini-hides-logins, *gemini-cloud, *gemini-overwrites]

- name: Qwen Code
  example: qwen --yolo -p "$TEXT"
  commands: [qwen, "@qwen-code/qwen-code"]
  source: the npm package at 0.24.4
  checked: 2027-01
  ignored_subcommands: [mcp, extensions]
  prompt: [-p, --prompt]
  switches: [-y, --yolo, -d, --debug, --bare, --safe-mode]
  tools: [read]
  allow: [--allowed-tools, tools.allowed, permissions.allow]
  deny: &qwen-deny [tools.exclude, excludeTools, --exclude-tools, permissions.deny]
  only: &qwen-only [tools.core, coreTools, --core-tools]
  file_tools: &qwen-file-tools [read_file, grep_search, write_file, edit]
  config_files: &qwen-files [~/.qwen/settings.json, .qwen/settings.json]
  runs_checked_out_config: true
  checked_out_config: [.qwen/settings.json]
  rules:
    - if: >-
        inputs['--yolo'] || inputs['-y']
        || (inputs['--approval-mode'] || inputs['tools.approvalMode']) == 'yolo'
      tools: [shell, edit, web, servers]
    - if: >-
        contains(fromJSON('["auto-edit", "auto_edit"]'),
        inputs['--approval-mode'] || inputs['tools.approvalMode'])
      tools: [edit]
    - if: inputs['--bare'] || inputs['--safe-mode']
      skips: [~/.qwen, .qwen]
    - &qwen-names-only
      lists_commands_in_vain: true
      advice: remove run_shell_command from its core tools, since one listed command allows any
    - &qwen-empty-list
      if: "!inputs['tools.core'] && !inputs.coreTools"
      ignores: [tools.core, coreTools]

- name: Qwen Code
  example: qwenlm/qwen-code-action prompt=$TEXT
  uses: [qwenlm/qwen-code-action]
  source: action.yml at a08dc88
  checked: 2026-01
  prompt: [prompt]
  reads: [env]
  tools: [read, shell, edit, web, servers]
  advice: *gemini-advice
  deny: *qwen-deny
  only: *qwen-only
  file_tools: *qwen-file-tools
  config: [settings]
  config_files: *qwen-files
  command_files: [.qwen/commands/NAME.toml, .github/commands/NAME.toml]
  runs_checked_out_config: true
  checked_out_config: [.qwen/settings.json]
  outputs: [summary, error]
  rules:
    - *qwen-names-only
    - *qwen-empty-list
    - if: inputs.settings
      skips: [.qwen/settings.json]

- name: Copilot CLI
  example: copilot -p "$TEXT" --allow-all-tools
  commands: [copilot, "@github/copilot", gh copilot]
  source: changelog.md of github/copilot-cli, and the npm package at 1.0.80
  checked: 2026-08
  # AWS has a deployment tool of the same name.
  ignored_subcommands: [login, help, update, version, plugin, mcp, app, env, svc, job, deploy]
  prompt: [-p, --prompt]
  switches: [--allow-all-tools, --allow-all, --yolo, --allow-all-paths, --allow-all-urls, -s,
             --silent, --no-ask-user, --autopilot, --disable-builtin-mcps, --share-gist,
             --enable-all-github-mcp-tools]
  tools: [read]
  allow: &copilot-allow [--allow-tool, allowed-tools, copilot-allow-tools]
  deny: &copilot-deny [--deny-tool, --excluded-tools, denied-tools, excluded-tools]
  only: &copilot-only [--available-tools, available-tools]
  config_files: &copilot-files [~/.copilot/config.json]
  checked_out_config: &copilot-code [.github/hooks, .github/copilot, .claude, .mcp.json]
  plugins: &copilot-servers [--plugin-dir, --additional-mcp-config, additional-mcp-config]
  output_files: [--share]
  rules:
    - &copilot-everything
      if: >-
        inputs['--allow-all-tools'] || inputs['--allow-all'] || inputs['--yolo']
        || env.COPILOT_ALLOW_ALL == 'true' || env.COPILOT_ALLOW_ALL == '1'
      tools: [shell, edit, web]
    - &copilot-addresses
      if: inputs['--allow-all-urls']
      tools: [web]
    - &copilot-trusts
      if: >-
        env.COPILOT_ALLOW_ALL == 'true' || env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS == 'true'
        || env.GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP == 'true'
        || env.GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS == 'true' || inputs.trustedFolders
      runs_checked_out_config: true
    - &copilot-old-hooks
      before: 1.0.40
      runs_checked_out_config: true
    - if: inputs['--share-gist']
      publishes: [artifact]

- name: Copilot CLI
  example: austenstone/copilot-cli prompt=$TEXT
  uses: [austenstone/copilot-cli]
  source: action.yml at v4
  checked: 2026-08
  prompt: [prompt]
  prompt_files: [attachments]
  arguments: [options]
  variables: [mcp-config, additional-mcp-config]
  tools: [read]
  allow: *copilot-allow
  deny: *copilot-deny
  only: *copilot-only
  config_files: *copilot-files
  checked_out_config: *copilot-code
  plugins: *copilot-servers
  tokens: [repo-token]
  job_token: true
  publishes: [log]
  log_outputs: [logs-path, session-path]
  version_input: copilot-version
  rules:
    - *copilot-everything
    - *copilot-addresses
    - *copilot-trusts
    - *copilot-old-hooks
    - if: "!inputs.allow-all-tools || inputs.allow-all-tools == 'true'"
      tools: [shell, edit, web]
      advice: "set allow-all-tools: false, and list what it needs in allowed-tools"

- name: Copilot's coding agent
  example: gh agent-task create "$TEXT"
  commands: [gh agent-task create]
  source: cli.github.com/manual/gh_agent-task_create
  checked: 2027-01
  hosted: true
  prompt_files: [-F, --from-file]
  tools: [push]
  advice: leave it to a maintainer to start the task

- name: a GitHub model
  example: actions/ai-inference prompt=$TEXT
  source: action.yml and src/ at 7379148, and the tag v2.1.1
  uses: [actions/ai-inference]
  checked: 2026-08
  prompt: [prompt, system-prompt, input]
  prompt_files: [prompt-file, system-prompt-file, file_input]
  allow: *copilot-allow
  tokens: [github-mcp-token, token]
  job_token: true
  schema: [prompt-file]
  outputs: [response]
  file_outputs: [response-file]
  rules:
    # It asks GitHub's server for the tools that only read, in any repository that the token can.
    - if: inputs.enable-github-mcp == 'true'
      tools: [lookup]
      advice: remove enable-github-mcp, and fetch what it needs in an earlier step
    # These run Copilot CLI in the workspace.
    - if: inputs.copilot-allow-tools || inputs.provider == 'copilot'
      tools: [read]
    - since: 3.0.0
      tools: [read]
    - *copilot-everything
    - *copilot-trusts

- name: a GitHub model
  example: gh models run openai/gpt-4o "$TEXT"
  commands: [gh models run]
  source: the run command of github/gh-models
  checked: 2027-01
  prompt_files: [--file]

- name: a local model
  example: ollama run llama3 "$TEXT"
  commands: [ollama run]
  source: the run command of ollama/ollama
  checked: 2027-01

- name: opencode
  example: sst/opencode/github use_github_token=true
  uses: [sst/opencode/github, anomalyco/opencode/github]
  commands: [opencode github run]
  source: the npm package at 1.19.6
  checked: 2027-01
  events: [issues, issue_comment, pull_request, pull_request_review_comment, schedule,
           workflow_dispatch]
  prompt: [prompt]
  checks_actor: *item-events
  reads: [item, thread]
  tools: [read, shell, edit, web, comment, push]
  advice: remove the permissions and tokens with which it pushes
  config_files: &opencode-files
    [~/.config/opencode/config.json, ~/.config/opencode/opencode.json,
     ~/.config/opencode/opencode.jsonc, $OPENCODE_CONFIG, opencode.json, opencode.jsonc,
     .opencode/opencode.json, .opencode/opencode.jsonc, $OPENCODE_CONFIG_DIR/opencode.json]
  config_variables: &opencode-variables [OPENCODE_CONFIG_CONTENT, OPENCODE_PERMISSION=permission]
  command_rules: permission.bash
  runs_checked_out_config: true
  checked_out_config: &opencode-code [opencode.json, opencode.jsonc, .opencode]
  app_token: true
  rules:
    - if: inputs.use_github_token == 'true'
      without_app_token: true
    - &opencode-no-project
      if: env.OPENCODE_DISABLE_PROJECT_CONFIG == 'true' || env.OPENCODE_DISABLE_PROJECT_CONFIG == '1'
      skips: *opencode-code
    # The settings' older form, which any `permission` may undo.
    - &opencode-no-shell
      if: inputs['tools.bash'] == 'false' && !inputs['permission*']
      denies: [shell]
    - &opencode-no-edits
      if: inputs['tools.edit'] == 'false' && !inputs['permission*']
      denies: [edit]
    - &opencode-no-web
      if: inputs['tools.webfetch'] == 'false' && !inputs['permission*']
      denies: [web]
    - &opencode-own-rules
      if: inputs['agent.*.permission*'] || inputs['chosen.permission*']
      tools: [unseen]
      advice: move its agents' own permissions to the top of its settings

- name: opencode
  example: opencode run "$TEXT"
  commands: [opencode run, opencode-ai run]
  command_files: [.opencode/command/NAME.md, .opencode/commands/NAME.md]
  source: the npm package at 1.19.6
  checked: 2027-01
  switches: &opencode-switches [--auto, --yolo, --dangerously-skip-permissions, --pure]
  prompt_files: [-f, --file]
  folder: [--dir]
  tools: [read, shell, edit, web]
  advice: >-
    deny its tools in opencode.json: {"permission": "deny"}
  config_files: *opencode-files
  config_variables: *opencode-variables
  command_rules: permission.bash
  runs_checked_out_config: true
  checked_out_config: *opencode-code
  subagent_files: [.opencode/agent/NAME.md, .opencode/agents/NAME.md]
  rules:
    # The chosen agent's rules come last. A subagent can't be chosen, and `task` starts one.
    - &opencode-chosen
      if: >-
        inputs['--agent'] && inputs['chosen.tools.[*]'] == 'false'
        && inputs['chosen.mode'] != 'subagent'
        && !inputs['chosen.disable*'] && !inputs['chosen.name*'] && !inputs['chosen.permission*']
        && !inputs['agent.*'] && !inputs['chosen.tools.?*[*]*'] && !inputs['chosen.tools.[*]?*']
        && inputs['chosen.tools.bash'] != 'true' && inputs['chosen.tools.webfetch'] != 'true'
        && inputs['chosen.tools.edit'] != 'true' && inputs['chosen.tools.write'] != 'true'
        && inputs['chosen.tools.patch'] != 'true' && inputs['chosen.tools.multiedit'] != 'true'
        && inputs['chosen.tools.task'] != 'true'
      denies: [shell, edit, web]
      tools: [unseen]
    - &opencode-approves
      if: inputs['--auto'] || inputs['--yolo'] || inputs['--dangerously-skip-permissions']
      approves: true
    - *opencode-no-project
    - *opencode-no-shell
    - *opencode-no-edits
    - *opencode-no-web
    - *opencode-own-rules

- name: Kilo
  example: kilo run --auto "$TEXT"
  commands: [kilo run]
  command_files: [.kilo/command/NAME.md, .kilo/commands/NAME.md]
  source: the npm package at 7.7.9
  checked: 2027-01
  prompt_files: [-f, --file]
  switches: *opencode-switches
  tools: [read, shell, edit, web]
  advice: >-
    deny its tools in KILO_PERMISSION: {"*": "deny"}
  config_files: [opencode.json, opencode.jsonc, kilo.json, kilo.jsonc]
  config_variables: [KILO_CONFIG_CONTENT, KILO_PERMISSION=permission]
  command_rules: permission.bash
  runs_checked_out_config: true
  checked_out_config: &kilo-code
    [opencode.json, opencode.jsonc, kilo.json, kilo.jsonc, .kilo, .kilocode]
  subagent_files: [.kilo/agent/NAME.md, .kilo/agents/NAME.md]
  rules:
    - *opencode-chosen
    - *opencode-approves
    - if: env.KILO_DISABLE_PROJECT_CONFIG == 'true' || env.KILO_DISABLE_PROJECT_CONFIG == '1'
      skips: *kilo-code

- name: PR-Agent
  example: qodo-ai/pr-agent
  uses: [qodo-ai/pr-agent, codium-ai/pr-agent, the-pr-agent/pr-agent, codiumai/pr-agent]
  source: pr_agent/ at 0e37fc8. The action pulls an image of unknown age
  checked: 2026-04
  events: &pr-agent-events [pull_request, pull_request_target, issue_comment, pull_request_review,
                            pull_request_review_comment]
  reads: [item, comment]
  tools: [comment]
  rules:
    # A comment can ask for /update_changelog, and for its result to be committed.
    - if: github.event.comment
      tools: [push]
      advice: &pr-agent-advice "remove contents: write, which only /update_changelog needs"

- name: PR-Agent
  example: pragent/pr-agent
  uses: [pragent/pr-agent]
  source: the PyPI package at 0.49.0
  checked: 2027-01
  events: *pr-agent-events
  reads: [item, comment]
  tools: [comment]
  config_files: [.pr_agent.toml]
  rules:
    - if: github.event.comment
      before: 0.49.0
      tools: [push]
      advice: *pr-agent-advice
    - if: >-
        github.event.comment && (inputs['pr_update_changelog.push_changelog_changes'] == 'true'
        || env['pr_update_changelog.push_changelog_changes'] == 'true'
        || env['PR_UPDATE_CHANGELOG.PUSH_CHANGELOG_CHANGES'] == 'true'
        || env.PR_UPDATE_CHANGELOG__PUSH_CHANGELOG_CHANGES == 'true')
      tools: [push]
      advice: *pr-agent-advice

- name: Droid
  example: factory-ai/droid-action allowed_non_write_users=* github_token=$TOKEN
  source: action.yml and src/ at 9547b0c
  uses: [factory-ai/droid-action]
  checked: 2026-08
  prompt: [instructions]
  arguments: [droid_args]
  checks_actor: *item-events
  bots: [allowed_bots]
  reads: [item, thread]
  tools: [read, shell, edit, web, comment]
  tokens: [github_token]
  app_token: true
  publishes: [artifact]
  rules:
    - *opened-to-users
    - *opened-to-bots
    - checks_out_pull: true
      may_run_checked_out_config: true

- name: Droid
  example: droid exec --auto high "$TEXT"
  source: docs.factory.ai
  checked: 2027-01
  commands: [droid exec]
  switches: [--skip-permissions-unsafe]
  prompt_files: [-f, --file]
  folder: [--cwd]
  tools: [read]
  rules:
    - may_run_checked_out_config: true
    - if: inputs['--enabled-tools']
      tools: [unseen]
    - if: inputs['--auto']
      tools: [edit]
    - if: >-
        inputs['--skip-permissions-unsafe'] || inputs['--auto'] == 'medium'
        || inputs['--auto'] == 'high'
      tools: [shell, edit, web]

- name: Oz
  example: warpdotdev/oz-agent-action prompt=$TEXT
  source: action.yml and src/index.ts at 30798a4
  uses: [warpdotdev/oz-agent-action, warpdotdev/warp-agent-action]
  checked: 2026-08
  prompt: [prompt, saved_prompt, skill]
  # It is run with --sandboxed, yet its own examples have it call gh.
  tools: [read, edit, shell]
  publishes: [log]
  outputs: [agent_output]
  rules:
    - may_run_checked_out_config: true
    - if: inputs.cloud == 'true' || inputs.mcp
      tools: [unseen]

- name: Cursor
  example: cursor-agent -p --force "$TEXT"
  source: cursor.com/docs/cli
  checked: 2027-01
  # Much else is called "agent", so that name counts only with one of Cursor's flags.
  commands: [cursor-agent, agent -p, agent --print, agent --force, agent --yolo, agent --trust,
             agent --model, agent --output-format]
  ignored_subcommands: [login, logout, status, mcp, update]
  switches: [-p, --print, -f, --force, --yolo, --trust, --approve-mcps]
  tools: [read]
  allow: [permissions.allow]
  deny: [permissions.deny]
  config_files: [.cursor/cli.json]
  checked_out_config: [.cursor]
  folder: [--workspace]
  rules:
    - may_run_checked_out_config: true
    - if: inputs['--force'] || inputs['-f'] || inputs['--yolo']
      tools: [shell, edit, web]
    - if: inputs['--mode'] != 'ask' && inputs['--mode'] != 'plan'
      tools: [edit]
      advice: add --mode ask

- name: Aider
  example: aider --yes-always -m "$TEXT"
  source: the PyPI package at 0.86.2
  checked: 2027-01
  commands: [aider]
  prompt: [-m, --message]
  reads: [env]  # Each option has a variable, such as AIDER_MESSAGE.
  switches: [--yes, --yes-always, --dry-run, --auto-commits, --auto-test, --test]
  prompt_files: [-f, --message-file, --read]
  obeys_prompt_commands: true
  runs_checked_out_config: true
  checked_out_config: [.aider.conf.yml, .env]
  # --yes-always doesn't approve the commands that the model suggests.
  tools: [read]
  rules:
    - if: "!inputs['--dry-run'] && inputs['--chat-mode'] != 'ask'"
      tools: [edit]
      advice: add --chat-mode ask
    # It runs the code that it has just written.
    - if: inputs['--test-cmd'] && (inputs['--auto-test'] || inputs['--test'])
      tools: [shell]

- name: Continue
  example: cn -p "$TEXT"
  source: the npm package at 1.5.47
  commands: [cn, "@continuedev/cli"]
  checked: 2026-06
  ignored_subcommands: [login, logout, ls, serve, remote]
  switches: [-p, --print, --auto, --readonly, --silent]
  # With nobody to ask, it allows its shell.
  tools: [read, shell, web]
  advice: add --exclude Bash --exclude Fetch
  allow: [--allow]
  deny: [--exclude]
  rules:
    - may_run_checked_out_config: true
    - if: inputs['--auto']
      tools: [edit]
    - if: inputs['--auto'] || inputs['--readonly']
      ignores: [--exclude]

- name: the assessment labeler
  example: github/ai-assessment-comment-labeler issue_body=$TEXT token=$TOKEN
  source: action.yml and src/ at a298762
  uses: [github/ai-assessment-comment-labeler]
  checked: 2025-10
  prompt: [issue_body]
  needs_label: ai_review_label
  tokens: [token]
  outputs: [ai_assessments]
  rules:
    - if: inputs.suppress_comments != 'true'
      tools: [comment]
    - if: inputs.suppress_labels != 'true'
      tools: [label]

- name: the AI moderator
  example: github/ai-moderator
  source: action.yml and src/ at f4e9570
  uses: [github/ai-moderator]
  checked: 2026-08
  reads: [item, comment]
  tokens: [token]
  job_token: true
  rules:
    - if: inputs.dry-run != 'true'
      tools: [label]
