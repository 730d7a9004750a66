"""One known agent in one step: who gets past it, what it reads, and what it can do."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial

from awml.automation.agents import prompts
from awml.automation.agents.catalogue import AgentEntry
from awml.automation.agents.configuration import Configuration, Given, RuleMatch
from awml.automation.agents.tools import Family, Tool, tools_of
from awml.automation.capabilities import Capability, Control, Credential
from awml.automation.facts import Origin
from awml.automation.scripts.runtime import is_script_path
from awml.automation.scripts.values import GAP, UNKNOWN, Value, concatenated, derived, known
from awml.automation.sites import Site
from awml.formats.github.interpret import signals
from awml.formats.github.interpret.agents.abilities import Ability, Access, abilities, stated_name
from awml.formats.github.interpret.agents.admission import guards_passed
from awml.formats.github.interpret.agents.answers import agent_at, in_envelope, shaped
from awml.formats.github.interpret.agents.capabilities import own_capabilities
from awml.formats.github.interpret.agents.credentials import Holdings
from awml.formats.github.interpret.agents.hooks import ForkHooks
from awml.formats.github.interpret.agents.reading import check_out_pull, loaded, looked_up
from awml.formats.github.interpret.agents.subagents import (
    add_frontmatter_of_chosen,
    add_settings_of_chosen,
    instructions_of,
)
from awml.formats.github.interpret.agents.surroundings import (
    StepSurroundings,
    around_action,
    around_command,
)
from awml.formats.github.interpret.agents.wording import AgentHow, AgentRepair
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.payload import TEMPORARY
from awml.formats.github.interpret.runner import is_in_workspace
from awml.formats.github.interpret.runs import AgentRun, Leaks
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.repairs.subject import Setup
from awml.model import Exposure

_PRINTING = "echo", "printf", "tee", "cat", "jq"
_SLASH_COMMAND = re.compile(r"^[ \t]*/([\w:-]+)(?![\w:/.-])", re.MULTILINE)
_TOOLS_HEADER = re.compile(r"^allowed-tools:(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_FORMAT = ("--output-format",)
_BEFORE_A_COMMAND = "--", "--command", "-c"
_NAMING_OPTIONS = "--name", "-u", "--user", "--network", "--hostname"
_CONTAINERS = [[tool, verb] for tool in ("docker", "podman") for verb in ("run", "exec")]


def run_action(context: StepContext, passed: Iterable[Given] = ()) -> bool:
    """Whether the step uses a known agent, which has then been run. A workflow's are `passed`."""
    step = context.step
    if not (entry := context.repository.agents.for_action(step.action)):
        return False
    around = around_action(context)
    configuration = Configuration(entry, around, step.uses_site)
    for each in passed:
        configuration.add(*each)
    for name, value in context.inputs().items():
        configuration.add(name, value, step.inputs[name].site._replace(key=True))
    configuration.add_arguments()
    flags = derived(*(each.value for each in configuration.given(entry.arguments)))
    answer, log = _KnownAgent(configuration, around, [Value(text="", taints=flags.taints)]).run()
    context.outputs |= dict.fromkeys(entry.outputs, answer)
    files = dict.fromkeys(entry.file_outputs, answer) | dict.fromkeys(entry.log_outputs, log)
    for written, content in files.items():
        name, _, fixed = written.partition("=")
        path = f"{TEMPORARY}/{fixed or f'{step.index}/{name}'}"
        context.runner.write(path, content)
        context.outputs[name] = known(path)
    context.outputs.setdefault(ANY_NAME, UNKNOWN)
    return True


def run_command(
    context: StepContext, words: Sequence[Value], stdin: Value, site: Site
) -> Value | None:
    """The answer of the known agent that a command starts. None if it starts none."""
    texts = [word.text for word in words]
    only_flags = all(text.startswith("--") and GAP not in text for text in texts[1:])
    if only_flags and "--version" in texts and context.repository.agents.for_command(texts[:1]):
        return UNKNOWN
    for start in _command_starts(texts):
        if found := context.repository.agents.for_command(texts[start : start + 4]):
            around = around_command(context, found[0], texts[start])
            configuration = Configuration(found[0], around, site)
            prompt = configuration.add_flags(words[start + found[1] :], site)
            return _KnownAgent(configuration, around, [*prompt, stdin]).run()[0]
    return None


def run_entry(context: StepContext, entry: AgentEntry, prompt: Value, site: Site) -> Value:
    """The answer of a known agent that is given nothing but a prompt."""
    around = StepSurroundings(context)
    return _KnownAgent(Configuration(entry, around, site), around, [prompt]).run()[0]


def _can_plant(able: Iterable[tuple[Ability, Tool]]) -> bool:
    """Whether an agent can print into a file that later steps run."""
    editing = (t for ability, t in able if ability is Access.EDITS and t.family is Family.SHELL)
    return any(not tool.detail or tool.detail.startswith(_PRINTING) for tool in editing)


def _command_starts(texts: list[str]) -> Iterator[int]:
    """Where a command may begin: first, after `--`, or after the image of a container."""
    is_container = texts[:2] in _CONTAINERS
    for start in range(len(texts)):
        before = texts[start - 1]
        is_inside = is_container and start > 2 and before not in _NAMING_OPTIONS
        is_marked = before in _BEFORE_A_COMMAND and texts[0] != "git"
        if start == 0 or ((is_inside or is_marked) and start < len(texts) - 1):
            yield start


class _KnownAgent:
    def __init__(self, configuration: Configuration, around: StepSurroundings, words: list[Value]):
        self._configuration, self._around = configuration, around
        self._context, self._runner = around.context, around.context.runner
        self._entry, self._site = configuration.entry, configuration.site
        self._words = words
        self._matches: list[RuleMatch] = []
        self._able: list[tuple[Ability, Tool]] = []

    def _has(self, *wanted: Access) -> bool:
        return any(ability in wanted for ability, _ in self._able)

    def run(self) -> tuple[Value, Value]:
        """Gives its answer, and its log, which no schema shapes."""
        context, configuration = self._context, self._configuration
        if self._is_skipped():
            return UNKNOWN, UNKNOWN
        for given in configuration.given(self._entry.folder):
            self._around.folder = self._around.path(given.value.text)
        configuration.add_files()
        add_settings_of_chosen(configuration, context)
        add_frontmatter_of_chosen(configuration, self._around)
        prompt = self._prompt()
        self._matches = configuration.matches()
        guards = guards_passed(configuration, self._matches, context)
        if guards is None:
            context.fails |= not self._entry.refuses_quietly
            return UNKNOWN, UNKNOWN
        if self._entry.checks_out_pull or any(each.rule.checks_out_pull for each in self._matches):
            check_out_pull(context, self._site)
        run = agent_at(self._site, self._entry.name, context)
        run.guards = list(dict.fromkeys([*guards, *run.guards]))
        self._equip(run, prompt)
        self._read(run, prompt)
        signals.announce_capabilities(context, run, prompt.text)
        log = Value(taints={run: None})
        self._affect_runner(run, log)
        return self._answer(log), in_envelope(log)

    def _equip(self, run: AgentRun, prompt: Value) -> None:
        configuration, matches, context = self._configuration, self._matches, self._context
        tools = [*tools_of(configuration, matches), *self._prompt_commands()]
        hooks = ForkHooks(configuration, matches, self._around)
        self._able = self._abilities(tools)
        if not self._entry.hosted:
            self._able += hooks.abilities(self._able)
        holdings = Holdings(configuration, matches, tools, self._able, context)
        run.read(hooks.text)
        run.tools = tuple(dict.fromkeys(tool.listed for tool in tools))
        run.credentials = holdings.held()
        leaks = holdings.leaks()
        within_reach = (
            c for each in (leaks.lasting, leaks.expiring) if each for c in each.credentials
        )
        held = tuple(dict.fromkeys([*run.credentials, *within_reach]))
        told = partial(self._instructions, prompt)
        run.setup = Setup(
            self._entry, context.step, told, tools, held, self._choices_with, self._plants_with
        )
        own = own_capabilities(self._able, run.credentials, context, leaks)
        # One that chooses what is done is reported as that.
        if not any(each.control is Control.CHOOSES for each in own):
            run.leaks = leaks
        for capability in own:
            run.can(capability)
        if self._entry.publishes or any(each.rule.publishes and each.is_sure for each in matches):
            run.show(self._site)

    def _instructions(self, prompt: Value) -> str:
        return concatenated([prompt, *self._files_named(prompt)], "\n").text

    def _choices_with(self, tools: Sequence[Tool], held: Sequence[Credential]) -> list[Capability]:
        """What it could choose or let out, if it had only these tools and credentials."""
        hooks = [each for each in self._able if each[0] is Access.HOOKS]
        able = [*self._abilities(list(tools)), *hooks]
        leaks = Holdings(self._configuration, self._matches, tools, able, self._context).leaks()
        own = own_capabilities(able, held, self._context, Leaks())
        found = [*own, *leaks.left_with(held, own)]
        return [each for each in found if each.control is Control.CHOOSES]

    def _plants_with(self, tools: Sequence[Tool]) -> bool:
        return _can_plant(self._abilities(list(tools)))

    def _prompt_commands(self) -> Iterator[Tool]:
        """The shells that someone else's text can give it, as a command or as a flag."""
        for given in self._configuration.given(self._entry.prompt):
            is_theirs = given.value.is_tainted and given.value.text.startswith(GAP)
            if self._entry.obeys_prompt_commands and is_theirs:
                yield Tool(Family.SHELL, "", "!", given.site, repair=AgentRepair.LEAD_PROMPT())
        for given in self._configuration.given(self._entry.arguments):
            # The text is pasted in before the flags are split, so a quote in it can add any.
            written = self._context.step.inputs.get(given.name)
            is_quoted = given.value.is_inert or (written and "tojson(" in written.text.lower())
            if given.value.is_tainted and not is_quoted:
                repair = AgentRepair.MOVE_TO_PROMPT(given.name)
                yield Tool(Family.SHELL, "", given.name, given.site, repair=repair)

    def _is_skipped(self) -> bool:
        entry, context = self._entry, self._context
        if entry.events and context.scenario.event not in entry.events:
            return True
        return bool(entry.runs_if) and self._around.holds(entry.runs_if, UNKNOWN) is False

    def _prompt(self) -> Value:
        """With the files that are named as prompts, and the commands that it calls."""
        configuration = self._configuration
        inputs = [each.value for each in configuration.given(self._entry.prompt)]
        pieces = [*self._words, *(inputs or [known(self._entry.default_prompt)])]
        for given in configuration.given(self._entry.prompt_files):
            for row in filter(None, given.value.text.split("\n")):
                text = self._runner.read(self._around.path(row.rpartition(": ")[2]))
                pieces.append(text.through(given.site, AgentHow.PROMPT_FILE()))
        names = [name for each in pieces for name in _SLASH_COMMAND.findall(each.text)[:1]]
        if self._entry.command_files:
            names += (each.value.text for each in configuration.given(["--command"]))
        prompt = concatenated([*pieces, *map(self._command_file, names)], "\n")
        return concatenated([prompt, *instructions_of(configuration, prompt, self._context)], "\n")

    def _command_file(self, name: str) -> Value:
        paths = (
            path.replace("NAME", each)
            for each in (name.replace(":", "/"), name.rpartition(":")[2])
            for path in self._entry.command_files
        )
        if not (source := next(filter(None, map(self._context.repository.source, paths)), None)):
            return UNKNOWN
        if header := _TOOLS_HEADER.search(source.text):
            self._configuration.add("allowed-tools", known(header[1]), Site(source))
        return known(source.text)

    def _abilities(self, tools: list[Tool]) -> list[tuple[Ability, Tool]]:
        rules = [match.rule for match in self._matches if match.is_sure]
        vetted = [name for rule in rules for name in rule.vets]
        able = [(each, tool) for tool in tools for each in abilities(tool, self._context, vetted)]
        if any(rule.redirects for rule in rules):
            able += ((Access.EDITS, tool) for tool in tools if tool.family is Family.SHELL)
        is_forks = self._runner.checked_out(self._around.path(".")).carried(Origin)
        editors = [tool for ability, tool in able if ability is Access.EDITS]
        able += ((Access.SHELL, tool) for tool in tools if self._runs_theirs(tool, editors))
        if is_forks or editors:
            # Whoever wrote the workspace's code chooses what a build or a test does.
            able = [(Access.SHELL if each is Access.BUILD else each, tool) for each, tool in able]
        return able

    def _runs_theirs(self, tool: Tool, editors: list[Tool]) -> bool:
        """Whether a tool is a script that a fork wrote, or that the agent can rewrite."""
        name = stated_name(tool) if tool.family is Family.SHELL else ""
        path = self._around.path(name)
        if not is_script_path(name) or not is_in_workspace(path) or GAP in path:
            return False
        patterns = (each.detail if each.family is Family.EDIT else "" for each in editors)
        can_rewrite = any(fnmatchcase(path, each.lstrip("./") + "*") for each in patterns)
        hooks = ForkHooks(self._configuration, self._matches, self._around)
        return can_rewrite or hooks.is_theirs(name)

    def _read(self, run: AgentRun, prompt: Value) -> None:
        context, runner, entry = self._context, self._runner, self._entry
        run.read(prompt)
        loads = [*entry.reads, *(what for match in self._matches for what in match.rule.reads)]
        for what in loads:
            run.read(loaded(what, context, self._site, entry.name))
        variables = [given.value for given in self._configuration.given(entry.variables)]
        has_shell = entry.sandboxed_shell or any(t.family is Family.SHELL for _, t in self._able)
        if "env" in loads or has_shell:
            variables += context.tainted_variables().values()
        named = list(self._files_named(prompt)) if self._has(Access.FILES, Access.SHELL) else []
        if self._has(Access.FILES, Access.SHELL):
            on_disk = derived(*named, runner.edits, Value(taints=runner.disk_taint))
            run.read(derived(on_disk, runner.downloads).through(self._site, AgentHow.ON_DISK()))
        run.read(derived(*variables))
        if not any(
            each.exposure is Exposure.OPEN for each in run.reads if isinstance(each, Origin)
        ):
            told = concatenated([prompt, *named], "\n").tainted(derived(*variables).taints)
            run.read(looked_up(told, self._fetchable(), context, self._site))
            run.can_fetch = bool(self._fetchable())

    def _files_named(self, prompt: Value) -> Iterator[Value]:
        """The files that earlier steps wrote for it, and the instructions that it is sent to."""
        runner, instructions = self._runner, prompts.instructions_named(prompt.text)
        for name in prompts.files_named(prompt.text):
            if written := runner.files.get(posixpath.normpath(name)) or runner.by_base_name(name):
                yield written if name in instructions else Value(text="", taints=written.taints)
            elif name in instructions:
                yield runner.read(self._around.path(name))

    def _fetchable(self) -> set[Fetchable]:
        if self._has(Access.SHELL, Access.NETWORK, Access.UNSEEN):
            return set(Fetchable)
        operations = (each for each, _ in self._able if not isinstance(each, Access))
        found = {wanted for operation in operations for wanted in operation.reads}
        if self._entry.sandboxed_shell and self._context.scenario.by_stranger:
            found |= {Fetchable.ISSUE, Fetchable.PULL}  # The event's file holds its text.
        return found

    def _affect_runner(self, run: AgentRun, said: Value) -> None:
        runner, site, has_shell = self._runner, self._site, self._has(Access.SHELL, Access.HOOKS)
        if self._has(Access.EDITS, Access.SHELL):
            runner.edit(said.through(site, AgentHow.EDITS()))
        if has_shell and not run.chooses:
            runner.tampering_agent = said.through(site, AgentHow.TAMPERS())
        if has_shell or any(tool.detail.startswith(_PRINTING) for _, tool in self._able):
            runner.any_variable = said.through(site, AgentHow.EXPORTS())
        if _can_plant(self._able):
            runner.planted = said.through(site, AgentHow.REDIRECTS())

    def _answer(self, free: Value) -> Value:
        answer, context = free, self._context
        if any(each.value.texts == ["json"] for each in self._configuration.given(_FORMAT)):
            answer = in_envelope(free)
        for given in self._configuration.given(self._entry.schema):
            text = given.value.text
            is_inline = text.lstrip().startswith("{") or GAP in text
            answer = shaped(
                free, text if is_inline else self._runner.read(self._around.path(text)).text
            )
        for given in self._configuration.given(self._entry.output_files):
            saved = answer.through(given.site, AgentHow.SAVED())
            self._runner.write(self._around.path(given.value.text), saved, surely=context.is_sure)
        return answer
