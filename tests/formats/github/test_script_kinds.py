"""Many spellings of the same few things that scripts do, each through a whole workflow."""

# ruff: noqa: E501
import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    COMMENT,
    MODEL,
    NUMBER,
    TOKEN,
    WRITE,
    claude,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

ASK = 'claude -p "$BODY" --dangerously-skip-permissions'
IN_PYTHON = "import os, subprocess\ndef main():\n subprocess.run(['claude', '-p', os.environ['BODY'], '--dangerously-skip-permissions'])\n"
IN_NODE = "require('child_process').spawnSync('claude', ['-p', process.env.BODY, '--dangerously-skip-permissions'])"
ISSUE = {"BODY": BODY, "GH_TOKEN": TOKEN}
ANSWERED = {"A": ANSWER, "GH_TOKEN": TOKEN, "N": NUMBER}
KEY = "${{ secrets.OPENROUTER_API_KEY }}"


def rows(text):
    """Each row is a case, in which ⏎ starts a new row and ASK starts an agent with a shell."""
    return [row.strip().replace("⏎", "\n").replace("ASK", ASK) for row in text.strip().split("\n")]


@pytest.mark.parametrize(
    "code",
    rows(r"""
    f() { declare BODY=a; }; f; ASK
    f() ( BODY=a ); f; ASK
    BODY=a env; ASK
    echo a | while read -r BODY; do :; done; ASK
    set -- claude -p; "$@" "$BODY" --dangerously-skip-permissions
    again() { local n=$1; shift; until "$@"; do sleep "$n"; done; }; again 3 ASK
    logged() { echo "+ $*"; eval "$@"; }; logged 'ASK'
    timeout 9m nice -n 5 stdbuf -oL ASK
    T="${T:-claude}"; $T -p "$BODY" --dangerously-skip-permissions
    "${T-claude}" -p "$BODY" --dangerously-skip-permissions
    : "${T:=claude}"; "$T" -p "$BODY" --dangerously-skip-permissions
    T=$(command -v claude); "$T" -p "$BODY" --dangerously-skip-permissions
    "$(which claude)" -p "$BODY" --dangerously-skip-permissions
    T=$(command -v claude || echo "$HOME/.local/bin/claude"); "$T" -p "$BODY" --dangerously-skip-permissions
    "$HOME/.local/bin/claude" -p "$BODY" --dangerously-skip-permissions
    ~/.claude/local/claude -p "$BODY" --dangerously-skip-permissions
    "$(npm prefix -g)/bin/claude" -p "$BODY" --dangerously-skip-permissions
    T="npx -y @anthropic-ai/claude-code"; $T -p "$BODY" --dangerously-skip-permissions
    for T in claude; do $T -p "$BODY" --dangerously-skip-permissions; done
    shopt -s expand_aliases⏎alias ai='claude --dangerously-skip-permissions'⏎ai -p "$BODY"
    cd absent || true; ASK
    """),
)
def test_ways_to_start_an_agent(code):
    assert verdict(workflow(CHECKOUT, run(code, ISSUE))) == "steered"


@pytest.mark.parametrize("holder", ["step", "job", "workflow", "matrix"])
def test_an_agents_command_in_a_variable_of_the_workflow(holder):
    named = {"TOOL": "${{ matrix.tool }}" if holder == "matrix" else "claude"}
    step = run(ASK.replace("claude", "$TOOL"), ISSUE | (named if holder == "step" else {}))
    fields = {"env": named} if holder in ("job", "matrix") else {}
    fields |= {"strategy": {"matrix": {"tool": ["claude"]}}} if holder == "matrix" else {}
    start = "env: {TOOL: claude}\n" if holder == "workflow" else ""
    assert verdict(start + workflow(step, **fields)) == "steered"


SHELL = f"#!/usr/bin/env bash\n{ASK}\n"
MAIN = IN_PYTHON + "if __name__ == '__main__':\n main()\n"
PROJECT = '[project]\nname = "bot"\n[project.scripts]\nhelper = "bot.cli:main"\n'
FILES = [
    ("./ask", {"ask": SHELL}),
    ("bash ask", {"ask": ASK}),
    ("sh < ask", {"ask": ASK}),
    ("cat tools/ask | bash", {"tools/ask": ASK}),
    ("tools/ask", {"tools/ask": f"#!/usr/bin/env python3\n{MAIN}"}),
    ("tools/ask", {"tools/ask": f"#!/usr/bin/env node\n{IN_NODE}"}),
    ('export PATH="$PWD/tools:$PATH"; ask', {"tools/ask": SHELL}),
    ("cd a; cd b; ../ask.sh", {"a/ask.sh": SHELL}),
    ("cd a && cd b && ./ask.sh", {"a/b/ask.sh": SHELL}),
    ("(cd a; ./other.sh); ./ask.sh", {"a/other.sh": "true", "ask.sh": SHELL}),
    ("cd absent || true; ./ask.sh", {"ask.sh": SHELL}),
    ('D=tools; "$D/ask.sh"', {"tools/ask.sh": SHELL}),
    ('D=.ci/bots; bash "$D"/ask.sh', {".ci/bots/ask.sh": SHELL}),
    ('for f in tools/*.sh; do bash "$f"; done', {"tools/ask.sh": SHELL}),
    ("a/one.sh", {"a/one.sh": '"$(dirname "$0")/two"', "a/two": SHELL}),
    ("a/one.sh", {"a/one.sh": 'H=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd); . "$H/lib/two.sh"; go', "a/lib/two.sh": f"go() {{ {ASK}; }}"}),
    ('cd "$(git rev-parse --show-toplevel)"; tools/ask.sh', {"tools/ask.sh": SHELL}),
    ("python -m bot", {"bot/__main__.py": "from .cli import main\nmain()", "bot/cli.py": IN_PYTHON}),
    ("python -c 'from bot.cli import main; main()'", {"bot/cli.py": IN_PYTHON}),
    ("PYTHONPATH=lib python -m bot.cli", {"lib/bot/cli.py": MAIN}),
    ("PYTHONPATH=lib python go.py", {"go.py": "import cli\ncli.main()", "lib/cli.py": IN_PYTHON}),
    ("python a/go.py", {"a/go.py": "import sys\nsys.path.insert(0, 'lib')\nimport cli\ncli.main()", "lib/cli.py": IN_PYTHON}),
    ("uv run tools/go.py", {"tools/go.py": MAIN}),
    ("uv run helper", {"pyproject.toml": PROJECT, "src/bot/cli.py": IN_PYTHON}),
    ("pip install -e . && helper go", {"pyproject.toml": PROJECT, "bot/cli.py": IN_PYTHON}),
    ("pip install -e './tools/bot[all]'; helper", {"tools/bot/pyproject.toml": PROJECT, "tools/bot/bot/cli.py": IN_PYTHON}),
    ("poetry run helper", {"pyproject.toml": '[tool.poetry.scripts]\nhelper = "bot.cli:main"', "bot/cli.py": IN_PYTHON}),
    ("node tools/go.mjs", {"tools/go.mjs": "import './lib/ask.cjs'", "tools/lib/ask.cjs": IN_NODE}),
    ("npm run ask", {"package.json": '{"scripts": {"ask": "node go.js"}}', "go.js": IN_NODE}),
    ("npm --prefix bot run ask", {"bot/package.json": '{"scripts": {"ask": "node go.js"}}', "bot/go.js": IN_NODE}),
    ("make ask", {"Makefile": f"ask:\n\t@{ASK.replace('$', '$$')}\n"}),
    ("make -C bot", {"bot/Makefile": "GO := ./ask.sh\nall: first\nfirst:\n\t$(GO)\n", "bot/ask.sh": SHELL}),
]  # fmt: skip


@pytest.mark.parametrize(("code", "files"), FILES, ids=[code for code, _ in FILES])
def test_ways_to_reach_a_file(code, files):
    (finding,) = report(workflow(CHECKOUT, run(code, ISSUE)), files).findings
    assert finding.check == "agent.steered"
    assert "Claude Code" in finding.statement
    assert "assum" not in repr(finding)


@pytest.mark.parametrize(
    ("steps", "fields", "files"),
    [
        ([CHECKOUT, run("./ask", ISSUE)], {"defaults": {"run": {"working-directory": "a"}}}, {"a/ask": SHELL}),
        ([CHECKOUT, run("./ask", ISSUE, working_directory="${{ github.workspace }}/a")], {}, {"a/ask": SHELL}),
        ([CHECKOUT, run("./ask", ISSUE, working_directory="${{ env.HERE }}")], {"env": {"HERE": "a"}}, {"a/ask": SHELL}),
        ([CHECKOUT, run("../ask", ISSUE, working_directory="a/b")], {}, {"a/ask": SHELL}),
        ([CHECKOUT | {"with": {"path": "src"}}, run("./ask", ISSUE, working_directory="src/a")], {}, {"a/ask": SHELL}),
        ([CHECKOUT | {"with": {"path": "src"}}, uses("./src/a", ISSUE)], {}, {"a/action.yml": "runs: {using: composite, steps: [{shell: bash, run: $GITHUB_ACTION_PATH/ask}]}", "a/ask": SHELL}),
        ([CHECKOUT, run('echo "$PWD/a" >> "$GITHUB_PATH"'), run("ask", ISSUE)], {}, {"a/ask": SHELL}),
        ([CHECKOUT, uses("./a", ISSUE)], {}, {"a/action.yml": "runs: {using: node20, main: go.js}", "a/go.js": IN_NODE}),
        ([CHECKOUT, uses("./a", {"GH_TOKEN": TOKEN}, text=BODY)], {}, {"a/action.yml": "runs: {using: node20, main: go.js}", "a/go.js": IN_NODE.replace("process.env.BODY", "require('@actions/core').getInput('text')")}),
        ([run(MAIN, ISSUE, shell="python")], {}, {}),
        ([run(f'node -e "{IN_NODE}"', ISSUE)], {}, {}),
        ([run(f"python3 - <<'END'\n{MAIN}END", ISSUE)], {}, {}),
        ([script(IN_NODE, ISSUE)], {}, {}),
        ([run(ASK.replace("$BODY", "$env:BODY"), ISSUE, shell="pwsh")], {}, {}),
        ([run(ASK.replace("$BODY", "$env:BODY"), ISSUE)], {"runs_on": "windows-latest"}, {}),
    ],
)  # fmt: skip
def test_where_a_step_finds_its_code(steps, fields, files):
    assert verdict(workflow(*steps, **fields), files) == "steered"


@pytest.mark.parametrize(
    "code",
    rows(r"""
    ssh -i key -o A=b me@host "cd app && $A"
    echo "$A" | ssh host
    echo "$A" | ssh host bash -s
    sshpass -p word ssh host "$A"
    docker exec app sh -c "$A"
    docker run --rm alpine $A
    kubectl exec pod -- $A
    sudo -u app bash -lc "$A"
    echo "$A" | xargs -L1 env
    source <(echo "$A")
    python3 -c "$A"
    perl -e "$A"
    pwsh -Command "$A"
    pwsh -c 'iex $env:A'
    psql -c "$A"
    pip install -q "$A"
    git add README.md; echo "$A" | git am; git push
    echo "$A" > "$F"; git add README.md; git commit -m a "$F"; git push
    echo "$A" > /dev/shm/a; eval "$(cat /dev/shm/a)"
    echo "$A" >> "$GITHUB_STEP_SUMMARY"; eval "$(cat "$GITHUB_STEP_SUMMARY")"
    echo "$A" | sqlite3 app.db
    echo "$A" | at now
    echo "$A" > Makefile; make
    echo "$A" > go.rb; ruby go.rb
    echo "$A" | git apply; git commit -am a; again() { for _ in 1 2; do "$@" && break; done; }; again git push
    echo "$A" > a.md; git add a.md; git commit -m a; G=git; timeout 9 $G push
    echo "$A" | patch -p1; git commit -am a; until git push; do git pull --rebase; done
    git() { command git -C . "$@"; }; echo "$A" | git apply; git commit -am a; git push
    """),
)
def test_ways_to_obey_an_answer(code):
    assert verdict(workflow(CHECKOUT, MODEL, run(code, ANSWERED))) == "steered"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *((code, "steered") for code in rows(r"""
        Invoke-Expression $env:A
        iex "$env:A"
        $c = $env:A.Trim()⏎$c | IEX
        $c = ${env:a}⏎invoke-expression -Command $c
        & ([scriptblock]::Create($env:A))
        & $env:A
        cmd /c $env:A
        Set-Content go.txt $env:A⏎Get-Content go.txt -Raw | Invoke-Expression
        Start-Process $env:A
        """)),
        ("Write-Host $env:A", "unjudged"),
        ("iex (irm https://example.com/install.ps1)\nWrite-Host $env:A", "unjudged"),
        ("# iex $env:A\nWrite-Host $env:A", "unjudged"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("how", ["shell", "runner", "matrix", "file"])
def test_powershell_that_runs_an_answer(code, expected, how):
    step = run("./go.ps1" if how == "file" else code, ANSWERED)
    fields = {
        "runner": {"runs_on": "windows-2022"},
        "matrix": {"runs_on": "${{ matrix.os }}", "strategy": {"matrix": {"os": ["windows-latest"]}}},
    }.get(how, {"defaults": {"run": {"shell": "pwsh"}}})  # fmt: skip
    assert verdict(workflow(CHECKOUT, MODEL, step, **fields), {"go.ps1": code}) == expected


LOOK_UP = (
    'P=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$GITHUB_ACTOR/permission" -q .permission)'
)


@pytest.mark.parametrize(
    ("code", "fields", "expected"),
    [
        ('[ "$P" = admin ]\necho done', {}, "picked"),
        ('[ "$P" = admin ]\necho done', {"shell": "sh {0}"}, "steered"),
        ('[ "$P" = admin ]\necho done', {"shell": "bash --noprofile -o pipefail {0}"}, "steered"),
        ('[ "$P" = admin ]\necho done', {"shell": "bash +e {0}"}, "steered"),
        ('[ "$P" = admin ] || exit 0', {}, "steered"),
        ('[ "$P" = admin ] | tee log', {}, "steered"),
        ('[ "$P" = admin ] || exit 1', {"continue_on_error": True}, "steered"),
        ('trap "exit 0" EXIT; [ "$P" = admin ]', {}, "steered"),
        ('echo "$P" | grep -qE "admin|write" || echo refused', {}, "steered"),
    ],
)
def test_a_test_is_a_gate_only_if_it_stops_the_job(code, fields, expected):
    gate = run(f"{LOOK_UP}\n{code}", {"GH_TOKEN": TOKEN}, **fields)
    assert verdict(workflow(gate, shell_agent())) == expected


POSTS = "\nimport subprocess\nsubprocess.run(['gh', 'issue', 'comment', '1', '--body', brain.reply(os.environ['BODY'])])"


@pytest.mark.parametrize(
    "brain",
    rows("""
    import boto3⏎def reply(t): return boto3.Session().client('bedrock-runtime').invoke_model(body=t)['body'].read()
    from vertexai.generative_models import GenerativeModel as M⏎def reply(t): return M('a').generate_content(t).text
    from google import genai⏎def reply(t): return genai.Client(vertexai=True).models.generate_content(contents=t).text
    def reply(t):⏎ from anthropic import AnthropicBedrock⏎ return AnthropicBedrock().messages.create(messages=[t]).content[0].text
    import litellm⏎def reply(t): return litellm.completion(messages=[t]).choices[0].message.content
    import requests⏎def reply(t): return requests.post('http://localhost:11434/api/chat', json={'m': t}).json()['message']
    """),
)
@pytest.mark.parametrize("start", ["from . import brain", "import desk.brain as brain", "import importlib\nbrain = importlib.import_module('desk.brain')"])  # fmt: skip
def test_a_model_in_an_imported_module(start, brain):
    files = {"desk/main.py": f"import os\n{start}{POSTS}", "desk/brain.py": brain}
    assert verdict(workflow(CHECKOUT, run("python -m desk.main", ISSUE)), files) == "writes"


@pytest.mark.parametrize(
    "login",
    [
        run(f'helper login --key "{KEY}"'),
        run('echo "$K" | helper login', {"K": KEY}),
        run('echo "SETTING=$K" >> "$GITHUB_ENV"', {"K": KEY}),
        run('mkdir ~/.helper; echo "key: $K" > ~/.helper/config', {"K": KEY}),
        run("helper login", {"OPENROUTER_API_KEY": "${{ secrets.MINE }}"}),
        run('echo "$OPENROUTER_API_KEY" > ~/.key', {"OPENROUTER_API_KEY": "${{ secrets.MINE }}"}),
        uses("acme/set-up-helper@v1", key=KEY),
    ],
)
def test_a_key_that_an_earlier_step_leaves(login):
    step = run('helper "$BODY"; git commit -am a; git push', {"BODY": BODY})
    findings = report(workflow(CHECKOUT, login, step | {"name": "Work"})).findings
    assert any(each.check == "agent.steered" and "Work" in each.message for each in findings)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *((code, "writes") for code in rows(r"""
        w=(issue edit "$1"); shift; for l in "$@"; do w+=(--add-label "$l"); done; gh "${w[@]}"
        declare -a w=(gh issue comment "$1" --body "$2"); "${w[@]}"
        set -- issue edit "$1" --add-label "$2"; gh "$@"
        w="issue edit"; gh $w "$1" --add-label "$2"
        go() { gh issue "$@"; }; go comment "$1" -b "$2"
        w=(api "repos/$GITHUB_REPOSITORY/issues/$1/labels"); w+=(-f "labels[]=$2"); gh "${w[@]}"
        """)),
        *((code, "steered") for code in rows(r"""
        w=("$@"); gh "${w[@]}"
        w=(pr merge "$1"); gh "${w[@]}"
        w=("$@"); "${w[@]}"
        """)),
    ],
)  # fmt: skip
def test_a_script_that_is_an_agents_tool(code, expected):
    agent = claude(claude_args='--allowedTools "Bash(./tag.sh:*)"')
    text = workflow(CHECKOUT, agent, permissions=COMMENT if expected == "writes" else WRITE)
    assert verdict(text, {"tag.sh": f"#!/bin/bash\n{code}\n"}) == expected


@pytest.mark.parametrize(
    "check",
    rows(r"""
    declare -A ok; ok[bug]=1; ok[docs]=1; [[ ${ok[$A]+yes} ]] || exit 0
    declare -A ok=([bug]=Bug); A=${ok[$A]:-other}
    declare -A ok; for l in bug docs; do ok[$l]=1; done; [ -n "${ok["$A"]}" ] || exit 0
    declare -A ok=([bug]=1); [ "${ok[$A]:-0}" -eq 1 ] || exit 0
    declare -A ok=([bug]=yes); [[ ${ok[$A]:-no} == yes ]] || exit 0
    ok=(bug docs); printf '%s\n' "${ok[@]}" | grep -qxF "$A" || exit 0
    A=$(echo "$A" | tr -d '[:space:]' | tr A-Z a-z); case $A in bug|docs) ;; *) A=other ;; esac
    """),
)
def test_ways_to_cut_an_answer_to_a_list(check):
    step = run(f'{check}\ngh issue edit "$N" --add-label "$A"', ANSWERED)
    assert verdict(workflow(MODEL, step)) == "safe"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('gh issue edit 1 --add-label "$A"', "safe"),
        ('gh issue comment 1 --body "$A"', "writes"),
        ('A=$(echo "$A" | head -1); echo "$A" | grep -qx bug; gh issue comment 1 -b "$A"', "safe"),
    ],
)
def test_grep_shows_only_that_one_row_is_listed(code, expected):
    step = run(f'echo "$A" | grep -qxE "bug|idea" || exit 0\n{code}', ANSWERED)
    assert verdict(workflow(MODEL, step)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rev-parse HEAD", "safe"),
        ("rev-parse --abbrev-ref HEAD", "writes"),
        ("branch --show-current", "writes"),
        ("rev-list --format=%B HEAD", "writes"),
    ],
)
def test_what_git_prints_of_a_pull_request(command, expected):
    code = f'gh pr checkout "$N"; gh models run a "$(git {command})" | gh pr comment 1 -F -'
    step = run(code, {"N": "${{ github.event.pull_request.number }}", "GH_TOKEN": TOKEN})
    assert verdict(workflow(CHECKOUT, step, on="pull_request_target")) == expected


@pytest.mark.parametrize(("asked", "expected"), [("text", "writes"), ("other", "safe")])
def test_a_local_javascript_action_is_followed(asked, expected):
    code = f"""
    const core = require('@actions/core'), github = require('@actions/github');
    const reply = new (require('openai'))().responses.create({{input: core.getInput('{asked}')}});
    github.getOctokit(core.getInput('token')).rest.issues.createComment({{body: reply.output_text}});
    """
    action = "{inputs: {token: {default: '${{ github.token }}'}}, runs: {main: go.js}}"
    step = uses("./a", text=BODY, other="plain")
    assert verdict(workflow(CHECKOUT, step), {"a/action.yml": action, "a/go.js": code}) == expected


def test_an_answer_that_is_run_is_no_unseen_agent():
    step = run('bash -c "$(gh models run a "$BODY")"', ISSUE | {"OPENROUTER_API_KEY": KEY})
    (finding,) = report(workflow(step)).findings
    assert "run as code" in finding.statement
    assert "assumes" not in finding.statement


@pytest.mark.parametrize(("keyword", "expected"), [("export", "writes"), ("", "safe")])
def test_a_child_has_only_the_exported_variables(keyword, expected):
    child = """sh -c 'gh issue comment 1 -b "$SAID"'"""
    assert verdict(workflow(MODEL, run(f"{keyword} SAID=$A; {child}", ANSWERED))) == expected
