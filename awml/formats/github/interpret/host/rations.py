"""Spares the effort of following scripts, where it would show nothing."""

import math
from collections.abc import Hashable

from awml.automation.capabilities import Credential
from awml.automation.facts import Origin
from awml.automation.scripts.host import Attempt, Command, Exit, Script
from awml.automation.scripts.state import TooComplex
from awml.automation.scripts.taint import Choice
from awml.automation.scripts.values import UNKNOWN, Value, derived
from awml.formats.github.interpret.host.process import StepState
from awml.formats.github.interpret.payload import EVENT_FILE
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.interpret.scenario import Starter

_COSTLY = 10_000
"""The effort below which a script that is given up is simply tried again."""
_MOST_REFUNDS = 4
"""Of one step, only the first of which may be for a script that has run out."""
_LONGEST_IDLE = 20_000
"""The characters of code that are followed even where nothing is at stake."""
_ABOUT_THE_EVENT = "GITHUB_EVENT", "GITHUB_ACTOR", "GITHUB_TRIGGERING", "GITHUB_HEAD", "GITHUB_BASE"


class Rations:
    """One for each step."""

    def __init__(self, step: StepState) -> None:
        self._step, self._flow, self._runner = step, step.flow, step.context.runner
        self._repository = step.context.repository
        self._knows_event = self._has_run_out = False
        self._effects = self._count_effects()
        self._last_effect = 0
        """The effort that had been spent when that count last grew."""
        self._fetches = self._runner.run.scenario.fetches
        self._refunds = self._refunded = 0

    def note_variable(self, name: str) -> None:
        self._knows_event |= name.startswith(_ABOUT_THE_EVENT)

    def note_file(self, path: str) -> None:
        self._knows_event |= path == EVENT_FILE

    def note_effects(self) -> None:
        if (effects := self._count_effects()) != self._effects:
            self._effects, self._last_effect = effects, self._flow.spent

    def _count_effects(self) -> int:
        """What agents do counts once some text has come to one."""
        run = self._runner.run
        count = len(run.signals) + run.scenario.fetches
        if any(each not in run.agents for agent in run.agents for each in agent.reads):
            count += sum(1 + len(agent.reads) + len(agent.capabilities) for agent in run.agents)
        return count

    def follow(self, script: Script, command: Command, attempt: Attempt) -> Exit | None:
        given = self._given(script, command)
        if self._is_idle(script, given) and self._is_inert(script):
            return None
        return self._within_use(script, given, attempt)

    def _up_to(self, effort: float, attempt: Attempt) -> Exit | None:
        flow, ceiling = self._flow, self._flow.ceiling
        flow.ceiling = min(ceiling, flow.spent + effort)
        ended = attempt()
        flow.ceiling = ceiling
        if flow.spent > ceiling:
            raise TooComplex  # It is the script around this one that stops here.
        return ended

    def _within_use(self, script: Script, given: list[Value], attempt: Attempt) -> Exit | None:
        """A script that has run out with the same inputs stops after its last effect."""
        flow, charges = self._flow, self._repository.charges
        start, left, refunded = flow.spent, flow.left, self._refunded
        useful = self._remembered(script, given)
        ended = self._up_to(math.inf if useful is None else useful, attempt)
        cost = flow.spent - start
        # It is to blame if it took most of the effort that the step has been charged.
        is_to_blame = cost - (self._refunded - refunded) > max(_COSTLY, start - refunded)
        if ended or (useful is None and not is_to_blame):
            return ended
        if useful is None:
            self._remember(script, given, max(0, self._last_effect - start))
            charges[script.text] = left - flow.left
        if self._has_run_out:
            flow.refund(left - charges.get(script.text, cost))
        else:
            self._has_run_out = True
            self._refund(left)
        return None

    def _refund(self, left: int) -> None:
        """The script that started one which is given up goes on, as it does in later runs."""
        if self._refunds < _MOST_REFUNDS:
            self._refunds += 1
            self._refunded += max(0, left - self._flow.left)
            self._flow.refund(left)

    def _given(self, script: Script, command: Command) -> list[Value]:
        runner = self._runner
        on_disk = derived(runner.downloads, runner.edits, Value(taints=runner.disk_taint))
        variables = *self._step.context.env.maps[0].values(), *command.variables.values()
        inherited = derived(*self._step.context.tainted_variables().values())
        return [on_disk, inherited, *command.words, command.stdin, *script.pasted, *variables]

    def _is_idle(self, script: Script, given: list[Value]) -> bool:
        """Whether it is a program of the repository that no text or secret can come to."""
        runner, (on_disk, *passed) = self._runner, given
        if not script.path or runner.run.scenario.by_stranger:
            return False
        if runner.may_ask_models or runner.given_keys:
            return False
        variables = runner.any_variable or UNKNOWN
        at_hand = derived(on_disk.without(Credential), variables, *passed, *runner.files.values())
        # What this run's agents say is harmless for as long as they have read only each other.
        agents = runner.run.agents
        labels = {*at_hand.without(Choice).taints, *(r for each in agents for r in each.reads)}
        if not labels.issubset(agents):
            return False
        # Code that isn't read is taken for an agent if it names one.
        return not self._repository.detector.product_in(script.text)

    def _is_inert(self, script: Script) -> bool:
        """Whether it is long, and can fetch none of the text that would count in this run."""
        survey = self._repository.survey(script.text, self._runner.in_repository(script.path))
        scenario = self._runner.run.scenario
        # Whoever pushes or dispatches picks no item, so only a list brings strangers' text in.
        needs_a_list = scenario.start.starter is Starter.TRUSTED and not scenario.facts.objects
        may_fetch = survey.may_list_items if needs_a_list else survey.reaches_github
        return survey.length > _LONGEST_IDLE and not may_fetch

    def _remembered(self, script: Script, given: list[Value]) -> int | None:
        if not (known := self._repository.useful_effort.get(script.text)):
            return None
        inputs = self._inputs(script, given)
        return known.get((inputs, self._event), known.get((inputs, None)))

    def _remember(self, script: Script, given: list[Value], effort: int) -> None:
        scenario = self._runner.run.scenario
        is_particular = self._knows_event or script.globals or scenario.fetches > self._fetches
        known = self._repository.useful_effort.setdefault(script.text, {})
        # Inputs that are alike may still take somewhat more.
        known[self._inputs(script, given), self._event if is_particular else None] = effort * 9 // 8

    @property
    def _event(self) -> Hashable:
        scenario = self._runner.run.scenario
        return scenario.start, tuple(scenario.choices)

    def _inputs(self, script: Script, given: list[Value]) -> Hashable:
        shapes = tuple((each.options, frozenset(map(_sort_of, each.taints))) for each in given)
        return self._step.context.step, script.path, shapes


def _sort_of(label: object) -> object:
    """The same for labels of different runs that a script can't tell apart."""
    if isinstance(label, AgentRun):
        return AgentRun, bool(label.reads)  # What one that has read nothing does isn't counted.
    return label.exposure if isinstance(label, Origin) else type(label)
