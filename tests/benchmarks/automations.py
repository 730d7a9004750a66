"""GitHub Actions workflows and n8n exports of several shapes. Each gives its files by name."""

import json
from pathlib import Path

import yaml

from tests.support import ROOT

TRIAGE = ROOT / "fixtures/github/.github/workflows/triage.yml"
INBOX = ROOT / "fixtures/n8n/inbox-assistant.json"
_AGENT = yaml.safe_load(TRIAGE.read_text())["jobs"]["triage"]["steps"][-1]
_SAMPLES = yaml.safe_load(Path(__file__).with_name("repository.yaml").read_text())
PLAIN = ".github/workflows/ci.yml"


def _dump(values):
    return yaml.dump(json.loads(json.dumps(values)), Dumper=yaml.CSafeDumper, sort_keys=False)


def _script(rng):
    return {"run": f'make part{rng.randrange(10**6)}\necho "done=$?" >> "$GITHUB_OUTPUT"\n'}


def _workflow(jobs):
    top = {"on": {"issues": {"types": ["opened"]}}, "permissions": {"contents": "write"}}
    jobs = {name: {"runs-on": "ubuntu-latest", **job} for name, job in jobs.items()}
    return _dump(top | {"jobs": jobs})


def _set_of_workflows(rng, name):
    """Eight workflows and their scripts. Two hold an AI, and a stranger can steer one of those."""
    for file, text in _SAMPLES.items():
        text = text.replace("SET", name).replace("NUMBER_HERE", str(rng.randrange(10**6)))
        yield file.replace("SET", name), text
    for number in range(5):
        jobs = {f"job{n}": {"steps": [_script(rng) for _ in range(8)]} for n in range(3)}
        yield f".github/workflows/{name}-build{number}.yml", _workflow(jobs)


def one_repository(rng, sets):
    """A `.gitignore` marks a folder that is to be a git repository."""
    yield ".gitignore", ""
    yield PLAIN, _SAMPLES[".github/workflows/SET-ci.yml"]
    for number in range(sets):
        yield from _set_of_workflows(rng, f"set{number}")


def repositories(rng, count):
    for number in range(count):
        files = ((".gitignore", ""), *_set_of_workflows(rng, "set0"))
        yield from ((f"repository{number}/{name}", text) for name, text in files)


def callers(rng, count):
    """A repository whose workflows each call another repository's agent."""
    shared = {"on": "workflow_call", "jobs": {"ask": {"runs-on": "linux", "steps": [_AGENT]}}}
    yield "shared/.github/workflows/ask.yml", _dump(shared)
    yield "shared/.git/config", '[remote "origin"]\nurl = https://github.com/example/shared\n'
    yield from ((f"{name}/.gitignore", "") for name in ("shared", "caller"))
    call = {"uses": "example/shared/.github/workflows/ask.yml@HEAD", "secrets": "inherit"}
    for number in range(count):
        jobs = {"first": {"steps": [_script(rng)]}, "ask": call}
        yield f"caller/.github/workflows/w{number}.yml", _workflow(jobs)


def jobs(rng, count):
    """A chain of jobs, each with an agent."""
    chain = {
        f"job{n}": {"needs": [f"job{n - 1}"] * bool(n), "steps": [_script(rng), _AGENT]}
        for n in range(count)
    }
    yield ".github/workflows/w.yml", _workflow(chain)


def joins(rng, count):
    """Jobs that each join the outputs of three earlier ones, and an agent that reads the last."""
    chain = {}
    for number in range(count):
        needs = [f"job{n}" for n in range(max(0, number - 3), number)]
        parts = [f"needs.{name}.outputs.text" for name in needs] or ["github.event.issue.body"]
        step = {
            "id": "join",
            "env": {"TEXT": " ".join(f"${{{{ {part} }}}}" for part in parts)},
            "run": 'echo "text=$TEXT" >> "$GITHUB_OUTPUT"',
        }
        outputs = {"text": "${{ steps.join.outputs.text }}"}
        chain[f"job{number}"] = {"needs": needs, "outputs": outputs, "steps": [step]}
    chain[f"job{count - 1}"]["steps"].append(_AGENT | {"env": step["env"]})
    yield ".github/workflows/w.yml", _workflow(chain)


def steps(rng, count):
    job = {"steps": [*(_script(rng) for _ in range(count)), _AGENT]}
    yield ".github/workflows/w.yml", _workflow({"job": job})


def _flow(rng, length):
    """The example, with more nodes between its trigger and its agent."""
    flow = json.loads(INBOX.read_text())
    copied, last = flow["nodes"][1], "New mail"
    for number in range(length):
        name = f"Step {number} of {rng.randrange(10**6)}"
        kept = copied["parameters"] | {"includeOtherFields": True}
        flow["nodes"].append(copied | {"name": name, "parameters": kept})
        flow["connections"][name] = flow["connections"][last]
        flow["connections"][last] = {"main": [[{"node": name, "type": "main", "index": 0}]]}
        last = name
    return json.dumps(flow, indent=2)


def flows(rng, count):
    return ((f"flow{number}.json", _flow(rng, 12)) for number in range(count))


def nodes(rng, count):
    yield "flow.json", _flow(rng, count)
