"""The fields under `github` in `.awml.yaml`. Those of an agent are also those of `agents.yaml`."""

import re
from dataclasses import replace

from awml.automation.agents.catalogue import AgentEntry, AgentRule
from awml.automation.agents.tools import Family
from awml.formats.github.settings import Behaviour, GithubSection, StatedStep
from awml.formats.github.syntax.expressions import Invalid, parse_expression
from awml.schema.settings import FLAG, TEXT, TEXTS, one_of, setting, wrong
from awml.schema.shapes import Field, ListOf, Record, Scalar, Schema


class _Condition(Scalar):
    def read(self, value: object) -> object:
        if isinstance(value, str) and not isinstance(parse_expression(value), Invalid):
            return value
        raise wrong("an expression, without ${{ }}", value)

    def schema(self) -> Schema:
        return {"type": "string"}


class _VersionNumber(Scalar):
    _FORM = r"^[0-9]{1,6}(\.[0-9]{1,6}){0,2}$"

    def read(self, value: object) -> object:
        if isinstance(value, str) and re.fullmatch(self._FORM, value):
            return value
        raise wrong("a version such as 1.2.3", value)

    def schema(self) -> Schema:
        return {"type": ["string", "number"], "pattern": self._FORM}


def _renamed(field: Field) -> Field:
    attributes = {"if": "if_", "source": "source_", "name": "title"}
    return replace(field, attribute=attributes[field.key])


_TOOLS = ListOf(one_of(*(each.value for each in Family)))
_PUBLISHES = ListOf(one_of("log", "summary", "artifact"))
_CONFINED = one_of("workspace-by-default", "workspace", "project-files")
_READS = ListOf(one_of("item", "comment", "thread", "env"))

_RULE = Record(
    AgentRule,
    (
        _renamed(setting("if", _Condition(), "When it holds. `inputs` has the agent's inputs.")),
        setting("since", _VersionNumber(), "The first version for which it holds."),
        setting("before", _VersionNumber(), "The first version for which it doesn't hold."),
        setting("action_before", TEXT, "As `before`, for the action and not what it installs."),
        setting("tools", _TOOLS, "The tools that it adds."),
        setting("denies", _TOOLS, "The tools that it takes away."),
        setting("reads", _READS, "What the agent then loads by itself."),
        setting("admits", one_of("users", "apps"), "Whom it lets past the check of the actor."),
        setting("checks_actor", FLAG, "Whether the actor then needs write access."),
        setting("without_app_token", FLAG, "Whether the agent then gets no token of its own."),
        setting("signs_in", FLAG, "Whether it then trades `id-token: write` for a cloud's keys."),
        setting("asks_a_cloud", FLAG, "Whether a cloud's credentials are then its model's key."),
        setting("lists_commands_in_vain", FLAG, "Whether one listed command allows any."),
        setting("lists_only_commands", FLAG, "Whether allowing some commands refuses the rest."),
        setting("allows_no_star", FLAG, "Whether `*` in place of a tool's name allows nothing."),
        setting("runs_checked_out_config", FLAG, "Whether a checkout can then give it hooks."),
        setting("may_run_checked_out_config", FLAG, "Whether that then isn't known."),
        setting("skips_checked_out_config", FLAG, "Whether a checkout can then give it none."),
        setting("skips", TEXTS, "The files and folders of settings that it then doesn't load."),
        setting("restores", TEXTS, "Those that it then takes from the base branch."),
        setting("ignores", TEXTS, "The inputs and settings that then have no effect."),
        setting("allows", TEXTS, "The patterns of tools that it adds, as in `Bash(git add:*)`."),
        setting("vets", TEXTS, "The programs that it then doesn't let start other commands."),
        setting("approves", FLAG, "Whether `ask` in its `command_rules` then allows."),
        setting("redirects", FLAG, "Whether any listed command can then write any file."),
        setting("checks_out_pull", FLAG, "Whether it then checks the pull request out."),
        setting("reads_within", _CONFINED, "What its tools for reading are then kept to."),
        setting("publishes", _PUBLISHES, "Where its action then shows what it says."),
        setting("advice", TEXT, "How to take its tools away."),
    ),
)

AGENT = Record(
    AgentEntry,
    (
        setting("name", TEXT, "What findings call it.", required=True),
        setting("example", TEXT, "A command, or an action with its inputs, that runs it."),
        setting("uses", TEXTS, "The actions and workflows that run it, without a version."),
        setting("commands", TEXTS, "The commands that run it, of up to three words."),
        setting("requests", TEXTS, "The addresses that start it, as `host/path` with any `*`."),
        setting("assignees", TEXTS, "Its login, and then other names, for assigning an issue."),
        setting("node_id", TEXT, "The id of its account in GraphQL, for assigning an issue."),
        setting("mention", TEXT, "The `@name` that starts it in a comment on a pull request."),
        setting("label", TEXT, "The label that starts it on an issue."),
        _renamed(setting("source", TEXT, "The files or the package that the entry rests on.")),
        setting("checked", TEXT, "The date of the revision from which the entry was taken."),
        setting("events", TEXTS, "The only events on which it runs."),
        setting("runs_if", _Condition(), "The `if` of its own, without which it doesn't run."),
        setting("permissions", TEXTS, "The only scopes that a remote workflow's token can write."),
        setting("hosted", FLAG, "Whether it runs elsewhere, with a token of its own."),
        setting("checks_out_pull", FLAG, "Whether it checks the pull request out by itself."),
        setting("ignored_subcommands", TEXTS, "The subcommands that run no model."),
        setting("switches", TEXTS, "The flags that take no value."),
        setting("prompt", TEXTS, "The inputs that go into its prompt."),
        setting("default_prompt", TEXT, "Its prompt, if none of those inputs is given."),
        setting("prompt_files", TEXTS, "The inputs that name files for its prompt."),
        setting("arguments", TEXTS, "The inputs that hold command-line flags."),
        setting("variables", TEXTS, "The inputs that set its environment, or its servers'."),
        setting("reads", _READS, "What it loads by itself."),
        setting("checks_actor", TEXTS, "The events on which the actor needs write access, or `*`."),
        setting("refuses_quietly", FLAG, "Whether the job goes on when that check fails."),
        setting("bots", TEXTS, "The inputs that admit particular bots."),
        setting("needs_label", TEXT, "The input with a label that the issue must have."),
        setting("tools", _TOOLS, "The tools that it always has."),
        setting("allow", TEXTS, "The inputs that list more tools."),
        setting("deny", TEXTS, "The inputs that list tools to take away."),
        setting("only", TEXTS, "The inputs that list all the tools that it may have."),
        setting("config", TEXTS, "The inputs with JSON settings, a path to them, or `key=value`."),
        setting("user_config", TEXTS, "Those of them that rank below its files."),
        setting("config_files", TEXTS, "Its JSON or TOML files, weakest first. `$NAME` is filled."),
        setting("config_variables", TEXTS, "Variables with JSON settings; `NAME=key` for a part."),
        setting("command_rules", TEXT, "The setting that maps commands to `allow` or `deny`."),
        setting("command_files", TEXTS, "The files that a prompt of `/NAME` calls."),
        setting(
            "subagent_files", TEXTS, "The files that define an agent or a subagent called `NAME`."
        ),
        setting("file_tools", TEXTS, "Its tools for files, each of which must be denied."),
        setting("denies_whole_tools", FLAG, "Whether denying one command does nothing."),
        setting("obeys_prompt_commands", FLAG, "Whether a prompt that starts with `!` is run."),
        setting("folder", TEXTS, "The inputs that name the folder in which it starts."),
        setting("runs_checked_out_config", FLAG, "Whether a checkout can give it hooks to run."),
        setting("checked_out_config", TEXTS, "The files and folders that can hold those."),
        setting("plugins", TEXTS, "The inputs with its plugins or servers, or a path to them."),
        setting("hides_model_key", FLAG, "Whether its tools can't reach its model's key."),
        setting("exposes_job_token", FLAG, "Whether it has the job's token beside any other."),
        setting("sandboxed_shell", FLAG, "Whether it can always read variables and any file."),
        setting("model_keys", TEXTS, "The inputs and variables that hold only its model's key."),
        setting("publishes", _PUBLISHES, "Where its action shows what it says."),
        setting("tokens", TEXTS, "The inputs that give it a token. The first one given counts."),
        setting("job_token", FLAG, "Whether it otherwise takes the job's token."),
        setting("app_token", FLAG, "Whether it otherwise trades `id-token: write` for a token."),
        setting("schema", TEXTS, "The inputs with a JSON Schema for its answer, or a path to one."),
        setting("outputs", TEXTS, "The outputs that hold its answer."),
        setting("file_outputs", TEXTS, "The outputs that name a file with its answer."),
        setting("log_outputs", TEXTS, "Outputs that name its log; `NAME=file` if that is fixed."),
        setting("output_files", TEXTS, "The inputs that name a file for its answer."),
        setting("version_input", TEXT, "The input with its version, if that isn't the action's."),
        setting("advice", TEXT, "How to take away the tools that it always has."),
        setting("rules", ListOf(_RULE), "What changes for some inputs, events or versions."),
    ),
)

_STEP = Record(
    StatedStep,
    (
        _renamed(setting("name", TEXT, "As the finding names it.", required=True)),
        setting("does", one_of(*map(str, Behaviour)), "What it does.", required=True),
    ),
)

SECTION = Record(
    GithubSection,
    (
        setting("private", FLAG, "Whether only trusted people can see the repository."),
        setting(
            "default_permissions", one_of("read", "write"), "A token's, with no `permissions`."
        ),
        setting("reviewed_environments", TEXTS, "The environments that have required reviewers."),
        setting("trusted_events", TEXTS, "The events that bring no stranger's text."),
        setting("untrusted_events", TEXTS, "More events that strangers can fire."),
        setting("steps", ListOf(_STEP), "What actions, scripts and tools that can't be read do."),
        setting("agents", ListOf(AGENT), "More agents, or other descriptions of known ones."),
    ),
)
