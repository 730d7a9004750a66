"""The page that lists the known agents, made from the catalogue."""

from awml.automation.agents.catalogue import built_in_agents

INTRODUCTION = """\
# Known agents

`make generated` writes this page from [`agents.yaml`](../awml/automation/agents/agents.yaml) and
[`other_agents.yaml`](../awml/automation/agents/other_agents.yaml), which have the details.
[GitHub Actions](github-actions.md) says how these agents are judged, and how any others are.

The tools are those that an agent always has, and then those that depend on its inputs. `unseen`
stands for tools that its source doesn't settle. The date is that of the revision that was read,
or else says when that was read. A later release may do more.
"""
HEADER = """\
| Agent | Started by | Keeps strangers out | Tools | Source | As of |
|---|---|---|---|---|---|"""


def kind(entry):
    if entry.hosted:
        return "Hosted agents"
    if not entry.uses:
        return "Commands"
    return "Remote workflows" if "/.github/workflows/" in entry.uses[0] else "Actions"


def _gate(entry):
    if entry.runs_if:
        return "by its own `if:`"
    if entry.needs_label:
        return "needs its label"
    if entry.checks_actor:
        can_open = any(rule.admits for rule in entry.rules)
        events = "yes" if "*" in entry.checks_actor else "on some events"
        return f"{events}, unless an input opens it" if can_open else events
    return "with some inputs" if any(rule.checks_actor for rule in entry.rules) else "no"


def _tools(entry):
    granted = dict.fromkeys(tool for rule in entry.rules for tool in rule.tools)
    always = ", ".join(entry.tools) or "none"
    others = ", ".join(tool for tool in granted if tool not in entry.tools)
    return f"{always}; may have {others}" if others else always


def _row(entry):
    ways = [f"`{name}`" for name in (*entry.uses, *entry.commands, *entry.requests)]
    ways += (f"assigning `{login}`" for login in entry.assignees)
    ways += [f"mentioning `{entry.mention}`"] if entry.mention else []
    ways += [f"the label `{entry.label}`"] if entry.label else []
    cells = entry.name, ", ".join(ways), _gate(entry), _tools(entry), entry.source_, entry.checked
    return f"| {' | '.join(cells)} |"


def agent_list():
    entries = sorted(built_in_agents(), key=lambda entry: entry.name.lower())
    sections = [INTRODUCTION]
    for title in ("Actions", "Remote workflows", "Commands", "Hosted agents"):
        rows = (_row(entry) for entry in entries if kind(entry) == title)
        sections.append("\n".join([f"## {title}", "", HEADER, *rows, ""]))
    return "\n".join(sections)
