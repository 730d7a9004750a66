"""Less usual ways in which a home-made bot asks a model, acts on its answer, or checks who asks."""

import pytest

from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    TOKEN,
    run,
    script,
    shell_agent,
    verdict,
    workflow,
)

ENV = {"TEXT": BODY, "GH_TOKEN": TOKEN}
PUSH = run("git add -A; git commit -m Fix; git push")
PYTHON = """
import asyncio, openai, os, shlex, subprocess, urllib.parse
TEXT = os.environ["TEXT"]
def ask(text): return openai.OpenAI().responses.create(input=text)
def git(*words): subprocess.run(["git", *words])
"""
JAVASCRIPT = (
    "const fs = require('fs'), {spawnSync} = require('child_process'), {TEXT} = process.env;"
)


def judged(name, code, *later):
    start = run(f"{'python' if name.endswith('.py') else 'node'} {name}", ENV)
    return verdict(workflow(CHECKOUT, start, *later), {name: code})


@pytest.mark.parametrize(
    "code",
    [
        "import yaml; yaml.dump({'a': ask(TEXT)}, open('a.yml', 'w'))",
        "import tomli_w; tomli_w.dump({'a': ask(TEXT)}, open('a.toml', 'wb'))",
        "import decouple; open('a', 'w').write(ask(decouple.config('TEXT')))",
        "import pexpect; pexpect.run('aider --yes -m ' + TEXT)",
        "asyncio.create_subprocess_exec('gemini', '-y').communicate(TEXT)",
        "url = urllib.parse.urljoin(os.environ['BASE'], 'chat/completions')\n"
        "import requests; open('a', 'w').write(requests.post(url, TEXT).text)",
    ],
)
def test_python_changes_a_file(code):
    assert judged("bot.py", PYTHON + code, PUSH) == "steered"


@pytest.mark.parametrize(
    "code",
    [
        "for words in (['add', '.'], ['commit'], ['LAST']): git(*words)",
        "for line in ('add .', 'commit -m \"A fix\"', 'LAST origin'): git(*shlex.split(line))",
    ],
)
@pytest.mark.parametrize(("last", "expected"), [("push", "steered"), ("status", "safe")])
def test_python_pushes_in_a_loop(code, last, expected):
    code = "open('a', 'w').write(ask(TEXT))\n" + code.replace("LAST", last)
    assert judged("bot.py", PYTHON + code) == expected


@pytest.mark.parametrize(
    "code",
    [
        "require('cross-spawn').sync('gemini', ['-y', '-p', TEXT])",
        "spawnSync('claude', [TEXT, fs.a && '--bare', '--allowedTools', 'Edit'].filter(Boolean))",
        "fs.writeFileSync('a', require('got').post('https://api.x.ai/v1/responses', {json: TEXT}))",
    ],
)
def test_javascript_changes_a_file(code):
    assert judged("bot.js", JAVASCRIPT + code, PUSH) == "steered"


@pytest.mark.parametrize(
    ("path", "expected"), [("comment.author_association", "picked"), ("comment.body", "steered")]
)
def test_a_helper_digs_into_the_event(path, expected):
    code = f"""
        let found = context.payload
        for (const key of '{path}'.split('.')) found = found?.[key]
        if (found !== 'OWNER') core.setFailed('no')
    """
    assert verdict(workflow(script(code), shell_agent(), on="issue_comment")) == expected


def test_a_list_that_grows_in_its_loop_is_followed_to_its_end():
    code = """
        const names = ['a']
        for (const each of names) { if (each !== 'a') eval(each); names.push(said) }
    """
    ask = "const said = require('axios').post('https://api.x.ai/v1/responses', TEXT).data"
    assert judged("bot.js", f"{JAVASCRIPT}{ask}\n{code}") == "steered"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("require('fs').readFileSync('TEAM', 'utf8')", "picked"),
        ("context.payload.issue.body", "steered"),
    ],
)
def test_the_logins_that_a_pattern_finds(text, expected):
    gate = script(f"if (!{text}.match(/\\w+/g).includes(context.actor)) core.setFailed('no')")
    assert verdict(workflow(CHECKOUT, gate, shell_agent()), {"TEAM": "@ada"}) == expected


def test_the_owner_is_known_by_id():
    gate = "github.event.sender.id == github.event.repository.owner.id"
    assert verdict(workflow(shell_agent(), on="issue_comment", if_=gate)) == "picked"


@pytest.mark.parametrize(
    ("command", "expected"),
    [("'gh', 'issue', 'edit'", "writes"), ("'gh', 'pr', 'merge'", "steered")],
)
def test_words_that_are_spread_keep_their_order(command, expected):
    code = (
        f"def start(*words): subprocess.run(words)\nline = [{command}]\n"
        "for label in ask(TEXT): line += ['--add-label', label]\nstart(*line)"
    )
    assert judged("bot.py", PYTHON + code) == expected


@pytest.mark.parametrize(("flags", "expected"), [("-yp", "steered"), ("-dp", "safe")])
def test_short_flags_can_share_a_dash(flags, expected):
    assert verdict(workflow(run(f'gemini {flags} "$TEXT"', ENV))) == expected
