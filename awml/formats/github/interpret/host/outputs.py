"""A step's outputs and exported variables, which fork and join with its script."""

import re
from collections.abc import Callable
from functools import partial

from awml.automation.capabilities import Credential
from awml.automation.phrases import Phrase
from awml.automation.scripts.inert import is_a_word
from awml.automation.scripts.state import ControlFlow, Scope
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    TRUE,
    UNKNOWN,
    Value,
    concatenated,
    derived,
    join,
    known,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.context import ANY_NAME
from awml.formats.github.interpret.host.wording import Moved

_ASSIGNMENT = re.compile(r"([\w.-]+)(=|<<)(.*)")


class NamedValues:
    """What has been given to `$GITHUB_OUTPUT`, or to `$GITHUB_ENV`."""

    def __init__(
        self,
        flow: ControlFlow,
        initial: Callable[[str], Value],
        how: Callable[[str], Phrase],
        spelling: Callable[[str], str] = str,
    ) -> None:
        self._flow, self._how, self._spelling = flow, how, spelling
        self._values = Scope(initial)
        self._is_settled = Scope(lambda _: FALSE)
        """Whether a name was set after the last write to a name that isn't known."""
        self._open_block = Scope()
        self._names: dict[str, None] = {}
        self.forged = UNKNOWN
        """The text that has been able to start lines of its own."""

    def get(self, name: str) -> Value:
        return self._flow.get(self._values, self._spelling(name))

    def set(self, name: str, value: Value, site: Site) -> None:
        if GAP in name or "\n" in name:
            for each in self._names:
                self._flow.put(self._is_settled, each, FALSE)
            name = ANY_NAME
            value = derived(self.get(name), value) if name in self._names else derived(value)
        value = value.through(site, self._how(name))
        name = self._spelling(name)
        self._names[name] = None
        self._flow.put(self._values, name, value)
        self._flow.put(self._is_settled, name, TRUE)

    def final(self) -> dict[str, Value]:
        values = {name: self.get(name) for name in self._names}
        for name in values if ANY_NAME in values else ():
            if not self._flow.get(self._is_settled, name).truth:
                values[name] = join(values[name], values[ANY_NAME])
        return values

    def write(self, written: Value, site: Site) -> None:
        """Rows of `name=value`, or `name<<END` up to `END`, which may come a few at a time."""
        flow, before, ends = self._flow, self._flow.state, []
        if before is None:
            return
        for text in written.texts:
            flow.state = dict(before) if len(written.texts) > 1 else before
            rows = text.removesuffix("\n").split("\n")
            # The rows of a text that isn't known may be alternatives, so none undoes another.
            is_sure = written.options is not None or len(rows) == 1
            for row in rows:
                self._write_row(row, partial(_stretch, written), site, is_sure=is_sure)
            ends.append(flow.state)
        if len(ends) > 1:
            before.update(flow.joined(ends) or {})
            flow.state = before

    def _write_row(
        self, row: str, value_of: Callable[[str], Value], site: Site, *, is_sure: bool
    ) -> None:
        block = self._flow.get(self._open_block, "")
        name, _, end = block.text.partition("\n")[0].partition("<<")
        found = _ASSIGNMENT.fullmatch(row)
        if name and row == end and not value_of(row).is_tainted:
            self._flow.put(self._open_block, "", EMPTY)
        elif name:
            earlier = [self.get(name)] if self.get(name).text else []
            # One line can only be the delimiter. It takes another to set a name.
            is_further_line = row.startswith(GAP) and self.get(name).is_tainted
            if GAP not in end and (value_of(row).may_add_lines or is_further_line):
                self._forge(value_of(row), site)
            self.set(name, concatenated([*earlier, value_of(row)], "\n"), site)
        elif found and found[2] == "<<":
            self._flow.put(self._open_block, "", known(row))
            self.set(found[1], EMPTY, site)
        elif found:
            value = value_of(found[3])
            if value.may_add_lines:
                self._forge(value, site)
            self.set(found[1], value if is_sure else join(value, self.get(found[1])), site)
        elif GAP in row or value_of(row).is_tainted:
            self.set(GAP, value_of(row), site)

    def _forge(self, text: Value, site: Site) -> None:
        """Let some text start lines of its own, and so set any name that isn't set again later."""
        if text.is_tainted:
            forged = derived(text).without(Credential).through(site, Moved.FORGES())
            self.forged = derived(self.forged, forged)
            self.set(GAP, forged, site)


def _stretch(whole: Value, text: str) -> Value:
    """A stretch that is written out carries no text, if the rest of the whole can."""
    if GAP in text or (whole.is_tainted and GAP not in whole.text):
        part = Value(None, text, whole.taints, whole.owner, is_one_line=whole.is_one_line)
        part.is_inert = is_a_word(whole)
        return part
    return known(text).tainted(whole.sanitized().taints)
