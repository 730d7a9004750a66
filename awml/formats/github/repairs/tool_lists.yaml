# How to write a list of tools for each agent whose list can be narrowed. `switches` approve every
# tool, and `flag` takes a list in their place. An agent with a `variable` takes ordered rules there.
# A test narrows each row's example.

- agents: [Claude Code]
  command: Bash({}:*)
  reading: [Read]
  editing: [Edit, Write]
  switches: ['--dangerously-skip-permissions', '--permission-mode[ =]+["'']?(bypassPermissions|auto)["'']?']
  skills: [Skill]
  flag: --allowedTools
  denying: --disallowedTools
  without_project: --setting-sources user
  example: claude --dangerously-skip-permissions -p
- agents: [Gemini CLI, Qwen Code]
  command: run_shell_command({})
  reading: [read_file, list_directory, glob, grep_search]
  editing: [write_file, replace]
  skills: [activate_skill]
  switches: [--yolo, -y, '--approval-mode[ =]+yolo']
  flag: --allowed-tools
  settings: settings
  example: gemini --yolo -p
- agents: [opencode]
  command: "{} *"
  variable: OPENCODE_PERMISSION
  example: opencode run
- agents: [Copilot CLI]
  command: shell({})
  editing: [write]
  switches: [--allow-all-tools, --allow-all, --yolo]
  flag: --allow-tool
  example: copilot --allow-all-tools -p
