"""The libraries with which scripts ask a model, and act on its answer."""

import shutil
import subprocess

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    run,
    shell_agent,
    verdict,
    workflow,
)

ENV = {"A": ANSWER, "GITHUB_TOKEN": TOKEN}
PUSH = run("git add -A; git commit -m a; git push")
WRITE = 'open("a.py", "w").write(a)\n'
CONNECT = 'import http.client\nhttp.client.HTTPSConnection("api.github.com")'


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (WRITE + "import git\nr = git.Repo()\nr.git.add(A=True)\nr.remote().push()", "steered"),
        ('import git\nr = git.Repo()\nr.index.commit(a)\nr.git.push("origin")', "writes"),
        (WRITE + 'import git\nr = git.Repo(".")\nr.index.add(["."])\nr.git.push()', "steered"),
        (WRITE + 'import git\ngit.Repo().git.add(".")', "safe"),
        ("from ghapi.all import GhApi\nGhApi().git.create_blob(content=a)", "steered"),
        ("import githubkit\ngithubkit.GitHub().rest.issues.create_comment(1, body=a)", "writes"),
        (CONNECT + '.request("PUT", "/repos/a/b/contents/c", a)', "steered"),
        (CONNECT + '.request("POST", "/repos/a/b/issues/1/comments", a)', "writes"),
        (WRITE + 'import subprocess, sys\nsubprocess.run([sys.executable, "a.py"])', "steered"),
    ],
)
def test_python_acts_on_an_answer(code, expected):
    step = run(f'import os\na = os.environ["A"]\n{code}', ENV, shell="python")
    assert verdict(workflow(CHECKOUT, MODEL, step)) == expected


@pytest.mark.parametrize(
    "code",
    [
        'fs.writeFileSync("a", a); const git = require("simple-git")(); git.add("."); git.push()',
        'require("shelljs").exec(a)',
    ],
)
def test_javascript_acts_on_an_answer(code):
    start = 'const fs = require("fs"), a = process.env.A; '
    assert verdict(workflow(CHECKOUT, MODEL, run(start + code, ENV, shell="node {0}"))) == "steered"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('echo "$A" > src/a.test.js; npm test', "steered"),
        ('echo "$A" > notes.md; npm test', "safe"),
        ('echo "$A" > a.md; rm a.md; git add -A; git commit -m a; git push', "safe"),
        ('echo "$A" > a.md; git add -A; git commit -m a; rm a.md; git push', "steered"),
        ('echo "$A" > a.md; ./flaky && rm a.md; git commit -am a; git push', "steered"),
        (
            """echo "$A" | awk '/^F/{f=$2; next} {print > f}'; git commit -am a; git push""",
            "steered",
        ),
        ("""echo "$A" | awk '{print > "a.py"}'; git commit -am a; git push""", "steered"),
        ("""echo "$A" | awk '$1 > 2 {print "> " $0}'; git commit -am a; git push""", "safe"),
        ('curl -d "$A" ${{ github.event.issue.comments_url }}', "writes"),
        ('curl -d "$A" ${{ github.event.issue.url }}/labels', "writes"),
    ],
)
def test_a_shell_acts_on_an_answer(script, expected):
    assert verdict(workflow(CHECKOUT, MODEL, run(script, ENV))) == expected


@pytest.mark.parametrize(
    "code",
    [
        'import requests\na = requests.get("https://text.pollinations.ai/" + text).text',
        'from transformers import pipeline\na = pipeline("text-generation")(text)',
        "from strands import Agent\na = Agent()(text)",
    ],
)
def test_a_model_needs_no_key(code):
    step = run(f'import os\ntext = os.environ["T"]\n{code}\n{WRITE}', {"T": BODY}, shell="python")
    assert verdict(workflow(CHECKOUT, step, PUSH)) == "steered"


@pytest.mark.parametrize(("name", "expected"), [("GEMINI", "steered"), ("DEPLOY", "safe")])
def test_a_secret_named_for_a_provider_may_be_its_key(name, expected):
    step = run("./bot", {"K": f"${{{{ secrets.{name} }}}}", "GH_TOKEN": TOKEN})
    assert verdict(workflow(step)) == expected


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
@pytest.mark.parametrize(
    "test",
    [
        """[ "$(jq -n '"read" == "admin" or "read" == "write"')" = true ]""",
        """[ "$(jq -n '"read" == "admin" or "read" == "read"')" = true ]""",
        """[ "$(jq -n '0 and ""')" = true ]""",
        """[ "$(jq -n 'null and true')" = true ]""",
        'echo "OWNER MEMBER" | grep -qw NONE',
        'echo "OWNER MEMBER" | grep -qw MEMBER',
    ],
)
def test_a_gate_holds_as_it_does_in_bash(test):
    passes = subprocess.run(["bash", "-c", test], check=False).returncode == 0
    assert (verdict(workflow(run(test), shell_agent())) == "steered") is passes


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('Agent("m").run_sync(text)', "unjudged"),
        ("import smolagents\nsmolagents.CodeAgent().unlisted(text)", "steered"),
        ('Agent("m", tools=[lambda line: os.system(line)]).run_sync(text)', "steered"),
        ("a = Agent()\n@a.tool\ndef sh(line): os.system(line)\na.run_sync(text)", "steered"),
        ("import pydantic_ai.mcp as m\nAgent([m.MCPServerStdio()]).run_sync(text)", "steered"),
        ("import strands, strands_tools\nstrands.Agent([strands_tools.shell])(text)", "steered"),
        (
            "from langchain.agents import create_agent\n"
            "from langchain_community.tools import ShellTool\n"
            "create_agent([ShellTool()]).invoke(text)",
            "steered",
        ),
    ],
)
def test_a_framework_has_the_tools_that_it_is_given(code, expected):
    files = {"bot.py": f'import os\nfrom pydantic_ai import Agent\ntext = os.environ["T"]\n{code}'}
    assert verdict(workflow(CHECKOUT, run("python bot.py", {"T": BODY})), files) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('await Bun.write("a", Bun.env.A); await $`git add -A`; await $`git push`', "steered"),
        ("await $`gh issue comment 1 --body ${Bun.env.A}`", "writes"),
        ('await $`gh issue comment 1 --body "${Bun.env.A}"`', "writes"),
        ("await $`bash -c ${Bun.env.A}`", "steered"),
    ],
)
def test_a_tagged_template_quotes_its_values(code, expected):
    files = {"bot.ts": f'import {{ $ }} from "bun"; {code}'}
    assert verdict(workflow(CHECKOUT, MODEL, run("bun bot.ts", ENV)), files) == expected


ASK = 'curl https://api.openai.com/v1/chat/completions -d "$T"'
CLAUDE = 'claude -p "$T" --tools ""'


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"{ASK} | jq -r .usage.total_tokens", "safe"),
        (f"{ASK} | jq -r .choices[0].message.content | jq -r .usage", "steered"),
        (f"{CLAUDE} --output-format json | jq -r .total_cost_usd", "safe"),
        (f"{CLAUDE} --output-format json | jq -r .result", "steered"),
        (f"{CLAUDE} | jq -r .total_cost_usd", "steered"),
    ],
)
def test_the_vendor_writes_what_an_answer_cost(command, expected):
    assert verdict(workflow(run(f'eval "$({command})"', {"T": BODY}))) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--author ada --json body", "safe"),
        ("--author ada --json body,comments", "steered"),
        ('--author "" --json body', "steered"),
    ],
)
def test_a_named_authors_issues_are_no_strangers(options, expected):
    step = run(f'gh issue list {options} | claude -p --tools "" | sh')
    assert verdict(workflow(step, on="schedule")) == expected
