"""The places at which a finding's text stops, as nodes, whatever file and format each is in."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count as numbers

from awml.analysis.flow import Edge
from awml.automation.capabilities import Capability
from awml.automation.facts import Origin, Passage, Step, TextFlow
from awml.automation.parts import AgentPart, AutomationPart, FlowLine, HandOverPart, OriginPart
from awml.automation.wording import capitalised
from awml.drawing.model import Node, Remark
from awml.drawing.quoting import quoted
from awml.drawing.steps import (
    file_as_seen_from,
    kind_of_actor,
    on_its_card,
    own_label,
    power_node,
    power_over,
    said_once,
    say,
    short_names,
    step_node,
    who_writes,
)
from awml.drawing.verdicts import Verdicts
from awml.finding import Hop
from awml.model import Kind, Line, Part
from awml.model.lowered import LoweredPart
from awml.source import Located, Span
from awml.wording import count, quote


def _identity_of(step: Step) -> Hashable:
    """The same for a node in an export's draft and in its published version."""
    return step.at.source, step.name


def _is_direct(flow: TextFlow) -> bool:
    return all(row.step in (None, flow.start.step, flow.end.step) for row in flow.via)


class Stops:
    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts, self._project = verdicts, verdicts.project
        self._keys = (f"n{number}" for number in numbers())
        self._identity: dict[Node, Hashable] = {}
        self._files: dict[Node, str] = {}
        self._home = ""
        """The file of the last step."""
        self._last_quoted: dict[Node, str] = {}
        self._means: tuple[Remark, ...] = ()
        self._quoted: set[tuple[str, int]] = set()
        self._chain: list[Node] = []

    def along(self, hops: Sequence[Hop], *, is_data: bool = False) -> list[Node]:
        self._chain = chain = []
        for before, hop, after in zip((None, *hops), hops, (*hops[1:], None), strict=False):
            subject = hop.subject
            if hop.left_out:
                key, label = next(self._keys), count(hop.left_out, "more hop")
                chain.append(Node(key, label, id=key, kind=Kind.COMMENT, heading=""))
            if isinstance(subject, Line):
                if before is None or subject is not before.subject:
                    self._follow(self._edge(subject))
            elif isinstance(subject, OriginPart):
                # A line from it knows better which of a workflow's events the text comes by.
                line = after.subject if after else None
                if not (isinstance(line, FlowLine) and self._edge(line).tail is subject):
                    self._source(subject, None)
            elif isinstance(subject, Part) and not hop.at:
                self._part(subject)
        if chain and is_data:
            say(chain[0], Remark("Private data", "power"))
        elif chain and isinstance(source := hops[0].subject, Part) and not chain[0].remarks:
            say(chain[0], who_writes(source))
        self._say_where(chain)
        return chain

    def _edge(self, line: Line) -> Edge:
        parts = self._project.flow_of(line).parts
        return Edge(parts[line.from_], parts[line.to], line)

    def _say_where(self, chain: list[Node]) -> None:
        """A way through several files names each where it enters it."""
        files = [(node, self._files[node]) for node in chain if node in self._files]
        if len(names := short_names(file for _, file in files)) > 1:
            for (_, before), (node, file) in zip([(None, ""), *files], files, strict=False):
                if file != before:
                    node.remarks = (Remark(f"In {names[file]}", "place"), *node.remarks)

    def _stop(self, identity: Hashable, new: Node, subject: Located | None = None) -> Node:
        """The last node, if the text is still there; or else the new one."""
        if not self._chain or self._identity.get(self._chain[-1]) != identity:
            self._identity[new] = identity
            self._chain.append(new)
        node = self._chain[-1]
        node.also += (subject,) if subject else ()
        return node

    def _step(self, step: Step, subject: Located | None = None) -> Node:
        node = step_node(next(self._keys), step)
        if step.job and not node.label.startswith("Job "):
            node.heading = " · ".join(filter(None, (node.heading, f"job {step.job}")))
        self._files[node] = self._home = step.automation.at.source.file
        return self._stop(_identity_of(step), node, subject)

    def _part(self, part: Part) -> None:
        if isinstance(part, AutomationPart) and part.step:
            node = self._step(part.step, part)
            node.kind = Kind.AI if isinstance(part, AgentPart) else node.kind
        elif not isinstance(part, HandOverPart):
            name = part.name if isinstance(part, LoweredPart) else part.id
            heading = f"{capitalised(part.noun)} · {name}"
            node = Node(next(self._keys), own_label(part), part, id=part.id, kind=part.kind)
            node.heading, self._files[node] = heading, part.file
            self._stop(self._project.sharing.owner(part), node, part)

    def _quote(self, node: Node, *spans: Span | None, why: str = "") -> None:
        """No row is quoted twice."""
        for span in filter(None, spans):
            if (span.file, span.line) not in self._quoted and (rows := quoted(span)):
                self._quoted.update((span.file, span.line + n) for n in range(len(rows)))
                home = self._files.get(node, self._home)
                if span.file != self._last_quoted.get(node, home):
                    name = file_as_seen_from(span.file, home)
                    say(node, Remark(f"{why} {name}" if why else f"In {name}", "place"))
                elif why:
                    say(node, Remark(why))
                self._last_quoted[node] = span.file
                say(node, Remark("\n".join(rows), "code"))

    def _follow(self, edge: Edge) -> None:
        tail, head, line = edge
        if not isinstance(line, FlowLine):
            self._part(tail)
            self._part(head)
            self._chain[-1].also += (line,)
            return
        if isinstance(tail, OriginPart):
            self._source(tail, line.flow.start if isinstance(line.flow.start, Origin) else None)
        else:
            self._part(tail)
        capability = line.capability
        rows = (row for row in line.flow.via if not capability or row.at != capability.at)
        self._pass(list(rows) if line.telling.via else [])
        if capability:
            self._power(capability, edge)
        else:
            self._part(head)
            self._chain[-1].also += (line,)

    def _source(self, part: OriginPart, origin: Origin | None) -> Node:
        origin, telling = origin or part.origin, part.telling
        if step := origin.step or part.step:
            node = self._step(step, part)
        else:
            key = next(self._keys)
            node = self._stop(
                part, Node(key, origin.key, part, id=key, kind=Kind.TRIGGER, heading="")
            )
        say(node, who_writes(part, step))
        if origin.entry and not origin.at.source.confidential and origin.entry is not origin.who:
            say(node, Remark(capitalised(str(origin.entry))))
        self._quote(node, telling.because, why="Let in by")
        return node

    def _pass(self, rows: list[Passage]) -> None:
        """Of the rows in one step, the first and the last are told."""
        told: dict[Node, list[Passage]] = {}
        for row in rows:
            step, last = row.step or self._verdicts.step_at(row.at), self._chain[-1]
            if step and step.identity == "job" and last.step and last.step.job == step.job:
                continue  # The job only hands on what its step has made.
            node = self._step(step) if step else last
            told.setdefault(node, []).append(row)
        for node, here in told.items():
            for row in dict.fromkeys((here[0], here[-1])):
                self._tell(node, row)

    def _tell(self, node: Node, row: Passage) -> None:
        words, name = str(row.how), quote(node.step.label) if node.step else ""
        if row.step and name and words.startswith(f"{name} ") and len(words) < len(name) + 16:
            node.heading = " · ".join(filter(None, (row.step.type_name, words[len(name) + 1 :])))
            return
        is_a_guards_flaw = not row.step and self._verdicts.step_at(row.at)
        words = capitalised(on_its_card(words, node.step))
        say(node, Remark(words, "power" if is_a_guards_flaw else "note"))
        self._quote(node, row.at.span())

    def _power(self, capability: Capability, edge: Edge | None, *, is_quoted: bool = True) -> Node:
        agent = edge.line.flow.start.step if edge and isinstance(edge.line, FlowLine) else None
        if capability.step and capability.step is not agent:
            node = self._step(capability.step)
            node.kind = kind_of_actor(node.kind, capability)
            say(node, power_over(capability))
            if agent and (user := self._verdicts.other_user(capability.step, agent)):
                say(node, Remark(f"A tool of {quote(user.label)}"))
        else:
            node = self._stop(str(capability.does), power_node(next(self._keys), capability))
            node.remarks, self._means = said_once(node.remarks, self._means), node.remarks
        if edge:
            node.subject = node.subject or edge.head
            node.also += edge.head, edge.line
        if edge and is_quoted:
            self._quote(node, capability.at.span(), edge.line.telling.because)
        return node

    def _branch(self, identity: Hashable, known: dict[Hashable, Node]) -> None:
        """The next stop is on no chain, or is said on the node that is there already."""
        self._chain = [known[identity]] if identity in known else []

    def other_sources(
        self, sources: Iterable[Part], target: Part | None, chain: list[Node]
    ) -> dict[Node, bool]:
        """Those not on the chain, each with whether nothing lies between it and the target."""
        known = {self._identity.get(node): node for node in chain}
        flow = self._project.flow_of(target) if target else None
        straight = {edge.tail: edge.line for edge in flow.into(target)} if flow and target else {}
        found: dict[Node, bool] = {}
        for source in sources:
            line = straight.get(source)
            if source in chain[0].also:
                continue
            if isinstance(source, OriginPart):
                step = source.origin.step
                self._branch(_identity_of(step) if step else source, known)
                node = self._source(source, None)
            else:
                self._branch(self._project.sharing.owner(source), known)
                self._part(source)
                say(node := self._chain[-1], who_writes(source))
            if known.setdefault(self._identity[node], node) not in chain:
                found[node] = bool(line) and (
                    not isinstance(line, FlowLine) or _is_direct(line.flow)
                )
                if target and source.file != target.file:
                    name = file_as_seen_from(source.file, target.file)
                    say(node, Remark(f"In {name}", "place"))
        return found

    def other_powers(
        self, lines: Iterable[Line], hops: Sequence[Hop], chain: list[Node]
    ) -> dict[Node, bool]:
        """The same of what the agent, which is first on the chain, can do or search."""
        known = {self._identity.get(node): node for node in chain[1:]}
        powers: list[tuple[TextFlow, Edge | None]] = [
            (line.flow, self._edge(line))
            for line in lines
            if isinstance(line, FlowLine) and line.capability and line not in chain[-1].also
        ]
        searchers = {hop.subject for hop in hops if hop.at and isinstance(hop.subject, AgentPart)}
        powers += ((each, None) for agent in searchers for each in agent.searches)
        found: dict[Node, bool] = {}
        for flow, edge in powers:
            assert isinstance(flow.end, Capability)
            is_own = flow.end.step in (None, flow.start.step)
            identity = (
                _identity_of(flow.end.step) if flow.end.step and not is_own else str(flow.end.does)
            )
            if not (is_own and identity in known):
                self._branch(identity, known)
                node = known[identity] = self._power(flow.end, edge, is_quoted=False)
                if node not in chain:
                    found[node] = _is_direct(flow) and flow.start.step is chain[0].step
        return found
