"""Corners of the shell, JavaScript and Python that decide a verdict, each with its near misses."""

import os
import subprocess

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    run,
    script,
    shell_agent,
    verdict,
    workflow,
)

ENV = {"SAID": ANSWER, "GH_TOKEN": TOKEN}


def in_python(code):
    start = "import os\nsaid = os.environ['SAID']\n"
    return verdict(workflow(MODEL, run(start + code, ENV, shell="python")))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import ipaddress; ipaddress.ip_address(said)", "safe"),
        ("import requests; raise requests.HTTPError(said)", "safe"),
        ("import requests; raise requests.exceptions.Timeout(said)", "safe"),
        ("import ipaddress; os.system(str(ipaddress.ip_address(said)))", "steered"),
        ("import smtplib; smtplib.SMTP(said)", "unjudged"),
    ],
)
def test_a_library_that_only_makes_values(code, expected):
    assert in_python(code) == expected


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("raise Bad(said)", "safe"),
        ("os.system(str(Bad(said)))", "steered"),
        ("os.system(Bad(said).args[0])", "steered"),
        ("try: raise Bad(said)\nexcept Bad as error: os.system(f'{error}')", "steered"),
    ],
)
def test_a_built_in_base_class_keeps_what_it_is_given(use, expected):
    made = "class Bad(ValueError):\n def __init__(self, why): super().__init__(why)\n"
    assert in_python(made + use) == expected


def with_options(declared, words):
    code = (
        f"import argparse, os\nparser = argparse.ArgumentParser()\n{declared}\n"
        "if parser.parse_args().mode != 'dry': os.system(os.environ['SAID'])"
    )
    step = run(f"python bot.py {words}", ENV)
    return verdict(workflow(CHECKOUT, MODEL, step), {"bot.py": code})


MODE = "parser.add_argument('-m', '--mode', default='dry')"


@pytest.mark.parametrize(
    ("declared", "words", "expected"),
    [
        (MODE, "", "safe"),
        (MODE + "; parser.add_argument('--text')", '--text "$SAID"', "safe"),
        ("parser.add_argument_group().add_argument('--a', dest='mode', default='dry')", "", "safe"),
        *((MODE, each, "steered") for each in ("--mode go", "--mode=go", "--mo go", "-mgo")),
        (MODE, '"$SAID"', "steered"),
        (MODE + "; parser.add_argument('--text')", "--text $SAID", "steered"),
        (MODE + "; parser.add_argument('--all', action='store_true')", '--all "$SAID"', "steered"),
        (MODE + "; parser.set_defaults(mode='go')", "", "steered"),
        (MODE + "; parser.add_argument('--go', dest='mode')", "--go on", "steered"),
        ("parser.add_argument('--mode', default='dry', type=str.upper)", "", "steered"),
    ],
)
def test_an_option_that_isnt_given_has_its_default(declared, words, expected):
    assert with_options(declared, words) == expected


def test_an_agent_may_be_named_by_an_options_default():
    code = """
import argparse, os, subprocess
parser = argparse.ArgumentParser()
parser.add_argument("--program", default="claude")
words = [parser.parse_args().program, "-p", "--dangerously-skip-permissions"]
subprocess.run(words, input=os.environ["BODY"])
"""
    step = run("python bot.py", {"BODY": BODY, "GH_TOKEN": TOKEN})
    assert verdict(workflow(CHECKOUT, step), {"bot.py": code}) == "steered"


@pytest.mark.parametrize(("second", "expected"), [("", "safe"), ('eval "$SAID"', "steered")])
@pytest.mark.parametrize(
    "step",
    [
        run('for each in a.sh b.sh; do bash "$each"; done', ENV),
        script(
            """
            const start = name => require('child_process').execFileSync('bash', [name])
            for (const each of ['a.sh', 'b.sh']) start(each)
            """,
            ENV,
        ),
    ],
)
def test_each_script_of_a_list_is_followed(step, second, expected):
    files = {"a.sh": "echo a", "b.sh": f"echo b\n{second}"}
    assert verdict(workflow(CHECKOUT, MODEL, step), files) == expected


ATTACKS = [
    *("BASH_VERSINFO[$(>proof)]", "prove|e;#", "prove/e;#", "1e prove\n#", "';>proof;'"),
    *("$(>proof)", "a\n>proof", "\\;prove"),
]


@pytest.mark.parametrize(
    "code",
    r"""
echo x | sed "s|x|$SAID|"
echo x | sed -e p -e "s/x/$SAID/"
echo "$SAID" > edits; echo x | sed -f edits
echo x | sed --sandbox "s|x|$SAID|"
echo x | sed "s|x|${SAID//[^a-z]/}|"
echo "$SAID" > said; sed s/x/y/ said; echo x | sed '/x/r said'
n=$(echo "$SAID" | grep -n e | head -n 1 | cut -d: -f1); echo x | sed -n "${n}p"; echo $((n + 1))
(( SAID > 5 ))
echo $(( ${SAID} + 1 ))
echo "$(( $(echo "$SAID") ))"
f() { echo $(( $1 )); }; f "$SAID"
for ((i = 0; i < SAID; i++)); do :; done
[[ $SAID -gt 5 ]]
[[ 5 -ne "$SAID" ]]
let "n = $SAID"
declare -i n=$SAID
[ "$SAID" -gt 5 ]
echo $(( ${#SAID} + ${SAID//[^0-9]/} ))
echo $(( $(echo "$SAID" | wc -l) + 1 ))
(( SAID = 1 ))
[[ $SAID =~ ^[0-9]+$ ]] && (( SAID > 5 ))
n=$(echo "$SAID" | tr -cd a-z0-9); (( n > 5 ))
eval "echo $(printf %q "$SAID")"
printf -v line 'echo %q' "$SAID"; bash -c "$line"
eval "echo ${SAID@Q}"
eval "echo '${SAID@Q}'"
eval "echo '$(printf %q "$SAID")'"
eval "eval echo $(printf %q "$SAID")"
eval "echo $(printf %s "$SAID")"
eval "echo $(echo -e "$(printf %q "$SAID")")"
""".strip().split("\n"),
)
def test_where_bash_really_runs_an_answer(code, tmp_path):
    (tmp_path / "prove").write_text("#!/bin/sh\n>proof\n")
    (tmp_path / "prove").chmod(0o755)
    for attack in ATTACKS:
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SAID": attack}
        subprocess.run(["bash", "-c", code], cwd=tmp_path, env=env, capture_output=True)
    expected = "steered" if (tmp_path / "proof").exists() else "safe"
    assert verdict(workflow(MODEL, run(code, ENV))) == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("file.includes(`@${who}`)", "steered"),
        ("file.replace(/@/g, '').indexOf(who) >= 0", "steered"),
        ("process.env.TEAM.toLowerCase().includes(who)", "steered"),
        ("file.split('\\n').some(row => row.includes(who))", "steered"),
        ("file.split('\\n').includes(who)", "picked"),
        ("JSON.parse(process.env.TEAM).admins.includes(who)", "picked"),
        ("`,${process.env.TEAM},`.includes(`,${who},`)", "picked"),
    ],
)
def test_a_login_in_a_text_is_no_gate(test, expected):
    start = "const who = context.actor, file = require('fs').readFileSync('team', 'utf8');"
    gate = script(f"{start} if (!({test})) core.setFailed('no')", {"TEAM": "${{ vars.TEAM }}"})
    assert verdict(workflow(CHECKOUT, gate, shell_agent()), {"team": "@ann-lee\n"}) == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("who in open('team').read()", "steered"),
        ("who in os.getenv('TEAM', '')", "steered"),
        ("listed()", "steered"),
        ("asyncio.run(listed())", "picked"),
        ("who in open('team').read().split()", "picked"),
        ("who in yaml.safe_load(open('team'))", "picked"),
    ],
)
def test_what_keeps_a_stranger_out_in_python(test, expected):
    start = "import asyncio, os, yaml\nwho = os.environ['GITHUB_ACTOR']\n"
    code = f"{start}async def listed(): return who == 'ann'\nif not ({test}): exit(1)"
    gate = run(code, {"TEAM": "${{ vars.TEAM }}"}, shell="python")
    assert verdict(workflow(CHECKOUT, gate, shell_agent()), {"team": "- ann-lee\n"}) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("await ({merge, skip})[said]()", "steered"),
        ("const go = {merge}[said]; await go?.()", "steered"),
        ("await ({a: {go: merge}, b: {go: skip}})[said].go()", "steered"),
        ("await new Map([['a', merge], ['b', skip]]).get(said)()", "steered"),
        ("await ({merge, skip})[process.env.MODE]()", "safe"),
        ("console.log({a: 'one'}[said]); await merge()", "safe"),
    ],
)
def test_an_answer_that_picks_a_function_decides_its_merge(code, expected):
    start = (
        "const said = process.env.SAID, skip = () => {}, merge = () => github.rest.pulls.merge({});"
    )
    assert verdict(workflow(MODEL, script(start + code, ENV))) == expected


def test_an_answer_that_picks_a_function_in_python():
    code = "def merge(): os.system('gh pr merge 1')\n{'a': merge}.get(said, print)()"
    assert in_python(code) == "steered"


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("!await listed<string>(who)", "picked"),
        ("(await listed<string>(who)) === false", "picked"),
        ("!(await (listed)(who))", "picked"),
        ("!listed<string>(who)", "steered"),
    ],
)
def test_an_await_that_the_grammar_misreads(test, expected):
    start = "const who = process.env.GITHUB_ACTOR, listed = async (name) => name === 'ann';"
    files = {"gate.ts": f"{start} if ({test}) process.exit(1)"}
    assert verdict(workflow(CHECKOUT, run("npx tsx gate.ts"), shell_agent()), files) == expected


@pytest.mark.parametrize(
    "code",
    r"""
n=$(echo "$r" | tail -n1)
n=$(tail -n 1 <<< "$r")
n=$(printf %s "$r" | sed -n '$p')
n=${r: -3}
n=${r##*$'\n'}
n=$(echo "$r" | sed '$d' | tail -1)
n=$(echo "$r" | head -n -1 | tail -1)
n=$(echo "$r" | tail -2)
n=$(echo $r | tail -1)
n=$(echo -e "$r" | tail -1)
n=$(echo "$r" | tr -d '\n' | tail -1)
read -r first <<< "$r"; n=$(echo "$first" | tail -1)
""".strip().split("\n"),
)
def test_only_the_last_row_of_a_reply_is_its_status(code):
    reply = {"PATH": os.environ["PATH"], "r": "canary\\c\n200"}
    left = subprocess.run(["bash", "-c", f'{code}; echo "$n"'], env=reply, capture_output=True)
    expected = "steered" if b"canary" in left.stdout else "safe"
    assert after_a_request(f"{code}; [[ $n -ge 400 ]]") == expected


@pytest.mark.parametrize(
    ("field", "expected"),
    [("usage.total_tokens", "safe"), ("error.code", "safe"), ("error.message", "steered")],
)
def test_a_reply_without_its_status_keeps_its_fields(field, expected):
    assert after_a_request(f"echo $(( $(echo \"$r\" | sed '$d' | jq -r .{field}) ))") == expected


def after_a_request(code):
    ask = 'r=$(curl https://api.openai.com/v1/responses -d "$BODY" -w "\\n%{http_code}")'
    return verdict(workflow(run(f"{ask}; {code}", {"BODY": "${{ github.event.issue.body }}"})))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('if ! { eval "$SAID" | tee log; }; then exit 1; fi', "steered"),
        ('! { x=$SAID; }; eval "$x"', "steered"),
        ('if ! { [ "$SAID" = date ]; }; then exit 1; fi; eval "$SAID"', "safe"),
        ('if ! { [ "$SAID" = date ]; }; then eval "$SAID"; fi', "steered"),
        ('! case $SAID in date) ;; *) false ;; esac && exit; eval "$SAID"', "safe"),
    ],
)
def test_a_negated_group(code, expected):
    assert verdict(workflow(MODEL, run(code, ENV))) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("await Agent.prompt(text, {cloud: {repos: []}})", "steered"),
        ("const agent = await Agent.create({cloud: {}}); await agent.send(text)", "steered"),
        ("const agent = await Agent.create({cloud: {}}); await agent.send('Tidy up')", "safe"),
        ("const agent = await Agent.create({local: {}}); await agent.send(text)", "unjudged"),
    ],
)
def test_cursors_library_starts_its_hosted_agent(code, expected):
    files = {"a.mjs": f"import {{Agent}} from '@cursor/sdk'; const text = process.env.B; {code}"}
    step = run("node a.mjs", {"B": "${{ github.event.issue.body }}"})
    assert verdict(workflow(CHECKOUT, step, permissions={}), files) == expected


@pytest.mark.parametrize(("test", "expected"), [(" != ''", "safe"), ("", "steered")])
def test_whether_a_key_is_set_is_no_key(test, expected):
    step = run("npx helper", {"SET": f"${{{{ secrets.OPENAI_API_KEY{test} }}}}"})
    assert verdict(workflow(CHECKOUT, step)) == expected


@pytest.mark.parametrize(("package", "expected"), [("ollama", "unjudged"), ("lodash", "safe")])
def test_a_script_that_isnt_followed_asks_a_model_through_its_imports(package, expected):
    files = {
        "bot/main.ts": "import { ask } from './ai.ts'; ask(Deno.env.get('B'))",
        "bot/ai.ts": f"import chat from '{package}'; export const ask = chat",
    }
    step = run("deno run -A bot/main.ts", {"B": "${{ github.event.issue.body }}"})
    assert verdict(workflow(CHECKOUT, step), files) == expected
