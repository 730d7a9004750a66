"""Real automations to draw, and ways to read their pictures."""

import json
import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
_PACKAGES = dict.fromkeys(("agent", "lmChatOpenAi"), "@n8n/n8n-nodes-langchain")


def export(nodes, wires, name="Helper"):
    """From {name: (type, parameters, position)}, and (from, to) with a kind if not `main`."""
    listed = [
        {
            "name": own,
            "type": f"{_PACKAGES.get(kind, 'n8n-nodes-base')}.{kind}",
            "typeVersion": 3.4 if kind == "set" else 2,
            "parameters": parameters,
            "position": position,
        }
        for own, (kind, parameters, position) in nodes.items()
    ]
    connections = {}
    for tail, head, kind in ((*each, "main")[:3] for each in wires):
        outputs = connections.setdefault(tail, {}).setdefault(kind, [[]])
        outputs[0].append({"node": head, "type": kind, "index": 0})
    return json.dumps({"name": name, "nodes": listed, "connections": connections}, indent=1)


def copying(field):
    row = {"name": "text", "type": "string", "value": f"={{{{ $json.{field} }}}}"}
    return {"assignments": {"assignments": [row]}}


def mail_flow(hops=1, tools=1, agent="Agent"):
    """Mail waits, is copied some times, and reaches an agent that chooses whom to write to."""
    nodes = {"Mail": ("gmailTrigger", {}, [0, 0]), "Pause": ("wait", {}, [220, 0])}
    for n in range(hops):
        nodes[f"Step {n}"] = "set", copying("text" if n else "snippet"), [440 + 220 * n, 0]
    x = 440 + 220 * hops
    prompt = {"promptType": "define", "text": "={{ $json.text }}"}
    nodes[agent] = "agent", prompt, [x, 0]
    wires = [*zip(nodes, list(nodes)[1:], strict=False), ("Model", agent, "ai_languageModel")]
    nodes["Model"] = "lmChatOpenAi", {}, [x + 220, 0]
    sending = {"sendTo": "={{ $fromAI('to') }}", "message": "={{ $fromAI('text') }}"}
    for n in range(tools):
        nodes[f"Send mail {n}"] = "gmailTool", sending, [x + 120 * n, 220]
        wires.append((f"Send mail {n}", agent, "ai_tool"))
    return nodes, wires


def crowded_flow():
    """A hundred nodes, with a long way and many tools."""
    return export(*mail_flow(hops=20, tools=76))


def figures(svg, role):
    return [g for g in ElementTree.fromstring(svg).iter(f"{SVG}g") if g.get("class") == role]


def words(figure):
    return " ".join(text.text for text in figure.iter(f"{SVG}text"))


def cards(svg):
    """By name: the left, top, right and bottom of each."""
    found = {}
    for figure in figures(svg, "node"):
        box = figure.find(f"{SVG}rect")
        x, y, width, height = (float(box.get(key)) for key in ("x", "y", "width", "height"))
        found[figure.find(f"{SVG}title").text.partition("\n")[0]] = x, y, x + width, y + height
    return found


def colours(svg):
    """Of each arrow, by the names of its ends."""
    edges = figures(svg, "edge")
    return {e.find(f"{SVG}title").text: e.find(f"{SVG}path").get("stroke") for e in edges}


def size(svg):
    return tuple(map(float, re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', svg).groups()))
