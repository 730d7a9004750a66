"""The steps of real automations as nodes, and what is said on them in their owners' words."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath
from string import digits

from awml.analysis.guards import exposure_of
from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.facts import Automation, Canvas, Step
from awml.automation.parts import AutomationPart
from awml.automation.wording import capitalised, of_capabilities
from awml.drawing.model import Node, Remark
from awml.model import Exposure, Kind, Part, Workflow
from awml.model.lowered import LoweredPart
from awml.source import Located
from awml.wording import quote

_BRIEF = 50
_WORKFLOWS = ".github/workflows/"


def automation_of(workflow: Workflow) -> Automation | None:
    """None unless it is a real automation."""
    steps = (part.step for part in workflow.parts if isinstance(part, AutomationPart))
    return next((step.automation for step in steps if step), None)


def canvas_of(workflow: Workflow) -> Canvas | None:
    automation = automation_of(workflow)
    return automation.canvas if automation else None


def own_label(part: Part) -> str:
    """Without the tier that a made-up label ends in."""
    is_tiered = isinstance(part, LoweredPart) and part.tier
    return part.label.removesuffix(f": {part.tier}") if is_tiered else part.label


def step_node(key: str, step: Step) -> Node:
    label = step.label.removesuffix(f" ({step.type_name})") if step.job else step.label
    is_named_so = label.rstrip(digits).casefold() == step.type_name.casefold()
    return Node(
        key,
        label,
        Located(step.at.source, step.at.path),
        id=key,
        kind=step.kind,
        heading="" if is_named_so else step.type_name,
        step=step,
    )


def on_its_card(words: str, step: Step | None) -> str:
    """A node needn't be named on its own card."""
    return words.replace(quote(step.label), "this node") if step else words


def who_writes(source: Part, step: Step | None = None) -> Remark:
    claim = on_its_card(source.telling.claim, step) or "untrusted text"
    is_unseen = exposure_of(source) is Exposure.UNSEEN
    return Remark(capitalised(f"{claim} can't be seen" if is_unseen else claim), "who")


def kind_of_actor(kind: Kind | None, capability: Capability) -> Kind | None:
    """A step that only computes or reads acts outside, once an AI writes its code or its query."""
    acts = capability.verb not in (Verb.SEARCH, Verb.BROWSE)
    return Kind.OUTSIDE if acts and kind in (Kind.CODE, Kind.CONNECTOR) else kind


def power_over(capability: Capability) -> Remark:
    """For the card of the step that acts."""
    does = on_its_card(of_capabilities([capability]), capability.step)
    is_unseen = capability.control is Control.UNSEEN
    return Remark(
        capitalised(f"{does} can't be seen") if is_unseen else f"The AI can {does}", "power"
    )


def power_node(key: str, capability: Capability) -> Node:
    """For what is no step of its own."""
    does = str(capability.does)
    means = of_capabilities([capability]).removeprefix(does).strip()
    is_unseen = capability.control is Control.UNSEEN
    return Node(
        key,
        capitalised(f"{does} can't be seen") if is_unseen else f"Can {does}",
        id=key,
        kind=Kind.OUTSIDE,
        heading="",
        remarks=(Remark(means),) if means else (),
    )


def said_once(means: tuple[Remark, ...], before: tuple[Remark, ...]) -> tuple[Remark, ...]:
    """A long list of credentials isn't repeated from the power before."""
    is_repeated = means == before and any(len(each.text) > _BRIEF for each in means)
    return (Remark("with the same credentials"),) if is_repeated else means


def say(node: Node, *remarks: Remark) -> None:
    node.remarks = tuple(dict.fromkeys((*node.remarks, *remarks)))


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Each without the folders that all share, or that every workflow is in."""
    paths = {file: PurePath(file).parts for file in files}
    folders = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    names = {file: "/".join(parts[shared:]) for file, parts in paths.items()}
    return {
        file: name.replace(f"/{_WORKFLOWS}", ": ").removeprefix(_WORKFLOWS)
        for file, name in names.items()
    }


def file_as_seen_from(file: str, here: str) -> str:
    return short_names((file, here))[file]
