"""Turn a hook's or a step's action into the single actions that ww would run for it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from awml.spelling import Speller
from awml.wording import quote
from awml.ww.entries import Entry
from awml.ww.faults import Faults
from awml.ww.limits import Budget, circle, needed_first
from awml.ww.model import BY_AGENT, Action, Config, Form, Step
from awml.ww.tables import FAILURE

_HANDED_DOWN = frozenset({*FAILURE, "workdir", "agent", "model", "reasoning"})


def _names_in(group: Action) -> Iterator[Action]:
    """The members that are only a name, in this group and those written inside it."""
    pending = list(reversed(group.members))
    while pending:
        member = pending.pop()
        pending += reversed(member.members)
        if member.is_bare:
            yield member


def _calling(use: Action, handler: Step) -> Entry:
    """A handler's definition, with the settings of the entry that names it."""
    own, theirs = use.entry.values, handler.entry.values
    keys = set(theirs)
    if "model" in own and own["model"] != theirs.get("model"):
        keys.discard("reasoning")
    kept = {key: value for key, value in own.items() if key in _HANDED_DOWN or key == "name"}
    at = use.entry
    return Entry(at.source, at.path, at.label, kept, at.homes.copy()).over(handler.entry, keys)


class Expander:
    """Judges every group and hook, used or not, as it is made. Raises TooLarge."""

    def __init__(self, config: Config, faults: Faults, budget: Budget) -> None:
        self._handlers = config.handlers
        self._faults = faults
        self._budget = budget
        self._done: dict[Action, Sequence[Action]] = {}
        groups = {n: h.action for n, h in config.handlers.items() if h.action.form is Form.GROUP}
        needs = {name: [m.name for m in _names_in(group)] for name, group in groups.items()}
        for names, is_circle in needed_first(needs):
            if is_circle:
                self._done.update({groups[name]: () for name in names})
                inside = set(names)
                member = next(m for m in _names_in(groups[names[0]]) if m.name in inside)
                message = circle(names, "group", "include")
                faults.add("ww.groups", member.entry, message, "take this member out")
            self.of_group(groups[names[0]])
        for action in config.actions:
            if action.form is Form.GROUP:
                self.of_group(action)
        for action in config.hook_actions:
            self.of_hook(action)

    def of_group(self, group: Action) -> Sequence[Action]:
        if group not in self._done:
            leaves: list[Action] = []
            for member in group.members:
                leaves += self._member(member)
                self._budget.allow(len(leaves), group.entry)
            self._done[group] = self._under(group, leaves)
        return self._done[group]

    def of_hook(self, hook: Action) -> Sequence[Action]:
        if hook.form is Form.GROUP:
            return self.of_group(hook)
        if hook not in self._done:
            handler = self._handlers.get(hook.name) if hook.is_bare else None
            if handler and handler.body and handler.action.form is not Form.ASSESSMENT:
                message = f"the handler {quote(hook.name)} holds steps, and a hook runs one action"
                advice = "use it as a step of the workflow"
                self._faults.add("ww.hooks", hook.entry, message, advice, hook.entry.at("name"))
                self._done[hook] = ()
            else:
                self._done[hook] = self._call(hook, handler) if handler else (hook,)
        return self._done[hook]

    def _under(self, group: Action, leaves: Sequence[Action]) -> Sequence[Action]:
        self._budget.spend(len(leaves), group.entry)
        if _HANDED_DOWN.isdisjoint(group.entry.values):
            return leaves
        return [
            Action(leaf.entry.over(group.entry, _HANDED_DOWN), leaf.policy or group.policy)
            for leaf in leaves
        ]

    def _call(self, use: Action, handler: Step) -> Sequence[Action]:
        if handler.action.form is Form.GROUP:
            return self._under(use, self.of_group(handler.action))
        return (Action(_calling(use, handler), use.policy),)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._handlers)

    def _member(self, member: Action) -> Sequence[Action]:
        if member.form is Form.GROUP:
            return self.of_group(member)
        entry, meant = member.entry, member
        handler = self._handlers.get(member.name) if member.is_bare else None
        if handler:
            meant = handler.action
        elif member.is_bare:
            self._faults.unknown("handler", member.name, self._speller, entry, entry.at("name"))
            return ()
        if handler and (handler.body or handler.hooks or handler.entry.values.get("interactive")):
            fault = "is a whole step, with steps, hooks or a conversation of its own"
        elif meant.form in BY_AGENT or meant.form is Form.HANDOFF:
            fault = "isn't a command that ww can run by itself"
        elif meant.asks_agent:
            fault = "needs a value from the agent"
        else:
            return self._call(member, handler) if handler else (member,)
        message = f"a group holds only automatic actions, and {quote(member.title)} {fault}"
        self._faults.add("ww.groups", entry, message, "list it under steps, not handlers")
        return ()
