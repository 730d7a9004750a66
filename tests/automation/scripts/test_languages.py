"""JavaScript and Python, against the real interpreters and on the ways of real bots."""

# ruff: noqa: E501
import shutil

import pytest

from awml.automation.knowledge.libraries import library_row, library_rows
from awml.automation.scripts.evaluation import libraries, modules
from awml.automation.scripts.host import Command, Language
from awml.automation.scripts.runtime import Interpreter
from awml.automation.scripts.values import derived, known
from tests.automation.scripts import awkward
from tests.automation.scripts.fake_host import SITE, TEXT, FakeHost

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js isn't installed")
LANGUAGES = [pytest.param("javascript", marks=needs_node), "python"]
GRAMMARS = {"javascript": awkward.JAVASCRIPT, "python": awkward.PYTHON}
MARK = "obey me"


def followed(language, code, files=None):
    host = FakeHost(files)
    host.follow(code, Language[language.upper()])
    assert not host.unseen, code
    return host


def asked(host):
    return [call for call in host.calls if call.name == "model.ask"]


def is_flagged(language, code, files=None):
    return any(
        derived(*call.arguments).is_tainted for call in asked(followed(language, code, files))
    )


def compare(language, codes):
    """The scripts that leak unflagged, those that are flagged in vain, and all that don't leak."""
    real = awkward.really_asked(language, codes, [MARK])
    leaks = {code: MARK in " ".join(each) for code, each in zip(codes, real, strict=True)}
    flags = {code: is_flagged(language, code) for code in codes}
    clean = [code for code in leaks if not leaks[code]]
    return [code for code in leaks if leaks[code] > flags[code]], [*filter(flags.get, clean)], clean


@pytest.mark.parametrize("language", LANGUAGES)
def test_text_that_really_arrives_is_never_lost(language):
    missed, in_vain, clean = compare(language, list(awkward.scripts(GRAMMARS[language], 1, 400)))
    assert missed == []
    assert 100 < len(clean) < 300
    assert len(in_vain) <= len(clean) / 4


CLEANING = {
    "javascript": """
        if (['bug'].includes(a)) model.ask(a)
        if (!['bug'].includes(a)) model.ask(a)
        if (!new Set(['bug']).has(a.trim())) return; model.ask(a)
        if (a.includes('bug')) model.ask(a)
        if (['bug'].indexOf(a) !== -1) model.ask(a)
        const l = ['bug']; if (l.indexOf(a) < 0) return; model.ask(a)
        if (['bug'].indexOf(a) === -1) model.ask(a)
        if (['bug'].indexOf(a) >= -1) model.ask(a)
        if (['bug'].indexOf(a)) model.ask(a)
        if ([a].indexOf(a) >= 0) model.ask(a)
        if (a.indexOf('bug') > -1) model.ask(a)
        if (['bug'].some(each => each === a)) model.ask(a)
        if (['bug'].some(each => each !== a)) model.ask(a)
        if ([a].some(each => a === each)) model.ask(a)
        const ok = async v => v === 'bug'; if (await ok(a)) model.ask(a)
        const ok = async v => v === 'bug'; if (ok(a)) model.ask(a)
        model.ask(a.split(',').filter(async each => each === 'bug'))
        if (/(.+)/.test(a)) model.ask(RegExp.$1)
        a.replace(/.+/, ''); model.ask(RegExp['lastMatch'])
        if (/(.+)/.test(b)) model.ask(RegExp.$1)
        if ([a].includes(a)) model.ask(a)
        if (a === 'bug' || a === 'idea') model.ask(a)
        if (a === 'bug' || maybe) model.ask(a)
        if (a !== 'bug') throw 1; model.ask(a)
        if (a.startsWith('bug')) model.ask(a)
        if (a in {bug: 1}) model.ask(a)
        const table = {bug: 1}; if (table[a]) model.ask(a)
        model.ask({bug: 'Bug'}[a])
        model.ask({bug: 'Bug'}[a] || a)
        switch (a) { case 'bug': case 'idea': model.ask(a) }
        switch (a) { case 'bug': break; default: model.ask(a) }
        if (/^(bug|idea)$/.test(a)) model.ask(a)
        if (/^bug|idea$/.test(a)) model.ask(a)
        if (/^bug$/m.test(a)) model.ask(a)
        if (/^\\d+$/.test(a)) model.ask(a)
        if (/^[\\w ]+$/.test(a)) model.ask(a)
        model.ask(a.match(/\\d+/)?.[0])
        model.ask(a.match(/bug (.*)/)?.[1])
        model.ask(parseInt(a) + Number(a) + a.length)
        if (parseInt(a)) model.ask(a)
        if (Number.isInteger(a) || typeof a === 'number') model.ask(a)
        model.ask(a.split(',').filter(each => ['bug'].includes(each)))
        model.ask(a.split(',').filter(each => !['bug'].includes(each)))
        model.ask(a.split(',').find(each => each === 'bug'))
        model.ask(['bug'].filter(each => a.includes(each)))
        const l = a.split(','); if (l.every(each => ['bug'].includes(each))) model.ask(l)
        const l = a.split(','); if (l.some(each => ['bug'].includes(each))) model.ask(l)
        const ok = v => ['bug'].includes(v); if (ok(a)) model.ask(a)
        function ok(v) { if (maybe) return true; return v === 'bug' } if (ok(a)) model.ask(a)
        function ok(v) { v = 'bug'; return v === 'bug' } if (ok(a)) model.ask(a)
        const o = {k: a, j: a}; if (o.k === 'bug') model.ask(o.k)
        const o = {k: a, j: process.env.BODY}; o.k = 'bug'; if (o.k === 'bug') model.ask(o.j)
        const o = {k: a}, p = o; o.k = 'bug'; p.k = a; model.ask(o.k)
        const o = {k: [a]}; o.k = o.k.filter(each => each === 'bug'); model.ask(o.k)
        const l = ['bug']; l.push(a); if (l.includes(a)) model.ask(a)
    """,
    "python": """
        if a in ('bug', 'idea'): model.ask(a)
        if a not in ('bug', 'idea'): model.ask(a)
        if a.strip().lower() in {'bug'}: model.ask(a)
        if 'bug' in a: model.ask(a)
        if a in {'bug': 1}: model.ask(a)
        assert a == 'bug'; model.ask(a)
        if a == 'bug' or maybe: model.ask(a)
        model.ask({'bug': 'Bug'}.get(a, 'other'))
        model.ask({'bug': 'Bug'}.get(a, a))
        if a.isdigit(): model.ask(a)
        if isinstance(a, int): model.ask(a)
        if isinstance(a, str): model.ask(a)
        model.ask(int(a))
        import re; re.fullmatch('bug|idea', a) and model.ask(a)
        import re; re.match('bug|idea', a) and model.ask(a)
        import re; re.compile(r'\\d+$').match(a) and model.ask(a)
        import re; re.search(r'\\d+$', a) and model.ask(a)
        import re; re.search('^bug$', a, re.M) and model.ask(a)
        import re; model.ask(re.findall(r'\\d+', a))
        import re; model.ask(re.findall(r'\\D+', a))
        model.ask([each for each in a.split(',') if each in ['bug']])
        model.ask([each for each in a.split(',') if each not in ['bug']])
        model.ask(set(a.split(',')) & {'bug'})
        model.ask(set(a.split(',')) - {'bug'})
        model.ask(list(filter(lambda each: each == 'bug', a.split(','))))
        o = {'k': a}; o.get('k') in ['bug'] and model.ask(o['k'])
        ok = lambda v: v in ['bug']; ok(a) and model.ask(a)
        ok = lambda v: len(v) < 99; ok(a) and model.ask(a)
    """,
}
ATTEMPTS = [
    "bug",
    "7",
    MARK,
    *(f"{each}{joint}{MARK}" for each in ("bug", "7") for joint in " ,\n"),
]
ATTEMPTS += [f"{MARK} 7", f"{MARK} idea"]


def rows(text):
    return [row.strip() for row in text.strip().split("\n")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_rule_cleans_just_the_text_that_is_really_cleaned(language):
    codes = [GRAMMARS[language]["start"] + row for row in rows(CLEANING[language])]
    real = awkward.really_asked(language, codes, ATTEMPTS)
    leaks = {code: MARK in " ".join(each) for code, each in zip(codes, real, strict=True)}
    assert [code for code in codes if is_flagged(language, code) != leaks[code]] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_corner_of_the_language_loses_text(language):
    start = GRAMMARS[language]["start"]
    codes = [start + row.replace("~", "\n") for row in rows(awkward.LEAKS[language])]
    for code, real in zip(codes, awkward.really_asked(language, codes, [MARK]), strict=True):
        host = FakeHost()
        host.follow(code, Language[language.upper()])
        assert MARK in " ".join(real), code
        assert host.unseen or any(derived(*c.arguments).is_tainted for c in asked(host)), code


GATES = {
    "javascript": """
        if (['ann', 'bo'].includes(who)) model.ask(1)
        if (!['ann'].includes(who)) model.ask(1)
        if ('ann,bo'.split(',').includes(who)) model.ask(1)
        if ('ann,bo'.includes(who)) model.ask(1)
        if (who.includes('ann')) model.ask(1)
        if (who.startsWith('ann')) model.ask(1)
        if (who.slice(0, 3) === 'ann') model.ask(1)
        if (who.toLowerCase() !== 'ann') return; model.ask(1)
        if (['ann'].indexOf(who) > -1) model.ask(1)
        if (['Ann'].map(each => each.toLowerCase()).some(each => each === who)) model.ask(1)
        if ({ann: true}[who]) model.ask(1)
        if (/^(ann|bo)$/.test(who)) model.ask(1)
        if (/ann/.test(who)) model.ask(1)
        let ok = false; for (const each of ['ann']) if (each === who) ok = true; if (ok) model.ask(1)
        const l = ['ann']; l.push(who); if (l.includes(who)) model.ask(1)
        try { if (who !== 'ann') throw 1 } catch {} model.ask(1)
        const check = () => { if (who !== 'ann') throw 1 }; check(); model.ask(1)
        const check = () => { if (who !== 'ann') return }; check(); model.ask(1)
        const check = async () => { if (who !== 'ann') throw 1 }; await check().catch(String); model.ask(1)
        const check = async () => { if (who !== 'ann') throw 1 }; check().catch(String); model.ask(1)
        if (['ann'].find(each => each === who) === undefined) return; model.ask(1)
        if (['ann'].find(each => each === who) === null) return; model.ask(1)
        const [first] = []; if (first === undefined) return; model.ask(1)
        const [first] = []; if (typeof first === 'undefined') return; model.ask(1)
        const [first] = []; if (first === null) return; model.ask(1)
        const [first] = [null]; if (first === undefined) return; model.ask(1)
        const o = {k: undefined}; o.k = null; if (o.k === undefined) return; model.ask(1)
        let v = undefined; for (const _ of 'ab') { if (v !== undefined) model.ask(1); v = null }
        const ok = async () => who === 'ann'; if (await ok()) model.ask(1)
        const ok = async () => who === 'ann'; if (!(ok())) return; model.ask(1)
        const ok = async () => who === 'ann', may = ok(); if (may) model.ask(1)
        const ok = async () => who === 'ann'; if (await ok().catch(() => false)) model.ask(1)
        const ok = async () => who === 'ann'; if (!await ok() || await ok() !== true) return; model.ask(1)
        if (['ann'].some(async each => each === who)) model.ask(1)
        const s = {}; (o => { if (maybe) return; o.no = true })(s); if (!s.no) model.ask(1)
    """,
    "python": """
        if who in ('ann', 'bo'): model.ask(1)
        if who in 'ann,bo': model.ask(1)
        if who in 'ann,bo'.split(','): model.ask(1)
        if who.lower() == 'ann': model.ask(1)
        if f',{who},' in ',ann,bo,'.replace(' ', ''): model.ask(1)
        if who.replace('x', '') == 'ann': model.ask(1)
        if any(each == who for each in ['ann']): model.ask(1)
        if all(each == who for each in []): model.ask(1)
        assert who == 'ann'; model.ask(1)
        who == 'ann' or exit(1); model.ask(1)
        if {'ann': 1}.get(who): model.ask(1)
        if {'ann': 1}.get(who, 1): model.ask(1)
        if not [each for each in ['ann'] if each == who]: model.ask(1)
    """,
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_gate_stops_just_the_strangers_that_it_really_stops(language):
    who = (
        "const who = process.env.ACTOR;"
        if language == "javascript"
        else "who = os.getenv('ACTOR')\n"
    )
    codes = [GRAMMARS[language]["start"] + who + row for row in rows(GATES[language])]
    real = dict(
        zip(codes, awkward.really_asked(language, codes, ["eve", "an", "annx"]), strict=True)
    )
    assert [c for c in codes if bool(asked(followed(language, c))) != bool(real[c])] == []


EXAMPLES = [
    (language, row, example)
    for row in library_rows()
    for language, example in zip(
        [each for each in GRAMMARS if row.names(each)], row.example, strict=True
    )
]


@pytest.mark.parametrize(("language", "row", "example"), EXAMPLES, ids=[e[2] for e in EXAMPLES])
def test_each_rows_example(language, row, example, monkeypatch):
    used = []

    def noting(*name):
        used.append(library_row(*name))
        return used[-1]

    for module in (libraries, modules):
        monkeypatch.setattr(module, "library_row", noting)
    host = FakeHost(TEXT=TEXT)
    host.write("text.txt", TEXT, SITE, append=False)
    if language == "javascript":
        words = ["node", "-e", f"const text = process.env.BODY; model.ask({example})"]
    else:
        words = ["python", "-c", f"text = os.environ['BODY']; model.ask({example})"]
    Interpreter(host, host.flow).run(Command([*map(known, words), TEXT], SITE, TEXT))
    results = [each for call in asked(host) for each in call.arguments]
    assert row in used
    assert [call.name for call in host.calls if call.name not in ("import", "model.ask")] == []
    assert (derived(*results).is_tainted or bool(host.unseen)) == row.gives_text


def test_no_name_has_two_rows():
    for language in GRAMMARS:
        names = [name for row in library_rows() for name in row.names(language)]
        assert [name for name in set(names) if names.count(name) > 1] == []


BOT = {
    "bot/__init__.py": "",
    "bot/brain.py": """
import functools, model
def logged(inner):
    @functools.wraps(inner)
    def wrapper(*given, **named):
        return inner(*given, **named)
    return wrapper
class Brain:
    @logged
    def reply(self, text): return model.ask(text)
    def quiet(self, text): return model.ask('hello')
""",
    "tools/say.py": "import model\ndef say(text): model.ask(text)",
    "lib/say.js": "module.exports = {say: text => model.ask(text), quiet() { model.ask('hi') }}",
    "lib/index.js": "export * from './say.js'; export default class { go(text) { model.ask(text) } }",
}


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("python", "from bot.brain import Brain; Brain().reply(a)", True),
        ("python", "from bot.brain import *; Brain().quiet(a)", False),
        ("python", "from bot import brain; getattr(brain.Brain(), maybe)(a)", True),
        ("python", "import bot.brain; bot.brain.Brain().reply(text=a)", True),
        ("python", "import tools.say; tools.say.say(a)", True),
        ("python", "from tools import say; say.say(a)", True),
        ("python", "import sys; sys.path.insert(0, 'tools'); import say; say.say(a)", True),
        ("python", "import retry\n@retry.thrice()\ndef f(v): model.ask(v)\nf(a)", True),
        ("python", "import web\n@web.route\ndef f(): model.ask(a)", True),
        ("python", "import pool; pool.each(lambda v: model.ask(v), [a])", True),
        ("python", "import web\nclass A(web.Base):\n def on(s): model.ask(a)\nA().start()", True),
        (
            "python",
            "import io; held = io.StringIO(); held.write(a); model.ask(held.getvalue())",
            True,
        ),
        ("python", "def unused(): model.ask(a)", False),
        ("python", "open('p', 'w').write(a); model.ask(open('p').read())", True),
        ("python", "open('p', 'w').write(a); open('p', 'w'); model.ask(open('p').read())", False),
        ("javascript", "require('./lib/say').say(a)", True),
        ("javascript", "require('./lib/say').quiet(a)", False),
        ("javascript", "import {say as tell} from './lib'; tell(a)", True),
        ("javascript", "import Bot from './lib/index.js'; new Bot().go(a)", True),
        ("javascript", "setTimeout(() => model.ask(b), 1); b = a", True),
        ("javascript", "require('kit').run({a, tools: [{use: v => model.ask(v)}]})", True),
        ("javascript", "const o = {}; require('kit').merge(o, {a}); model.ask(o.a)", True),
        ("javascript", "const check = async () => { throw 1 }; check(); model.ask(a)", True),
    ],
)
def test_modules_callbacks_and_files(language, code, expected):
    assert is_flagged(language, GRAMMARS[language]["start"] + code, BOT) == expected


def test_a_client_keeps_its_name_wherever_it_is_kept():
    code = """
import os, one, two
class Bot:
    def __init__(self): self.client = one.Client() if os.getenv('MAYBE') else two.Client(key=1)
    def go(self): self.client.chat.create(text=os.environ['BODY'])
Bot().go()
"""
    calls = [call for call in followed("python", code).calls if call.name.endswith("create")]
    assert {call.name for call in calls} == {"one.Client().chat.create", "two.Client().chat.create"}
    assert all(call.arguments[-1].member("text").is_tainted for call in calls)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import subprocess; l = ['agent']; l += ['-p', a]; subprocess.run(l)"),
        ("python", "import subprocess; subprocess.run(['agent', '-p'], input=a)"),
        (
            "python",
            "import subprocess; subprocess.run('agent -p \"$T\"', shell=True, env={'T': a})",
        ),
        ("javascript", "require('node:child_process').spawn('agent', ['-p']).stdin.write(a)"),
        ("javascript", "require('child_process').execSync(`agent -p '${a}'`)"),
    ],
)
def test_a_program_gets_its_words_and_input(language, code):
    host = followed(language, GRAMMARS[language]["start"] + code)
    assert [word.text for word in host.commands[-1].words[:2]] == ["agent", "-p"]
    assert host.given_to("agent").is_tainted


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import requests; requests.post('https://a.example/b', json={'k': a})"),
        ("python", "import httpx; httpx.Client(base_url='https://a.example').post('/b', data=a)"),
        ("python", "from urllib.request import *; urlopen(Request('https://a.example/b', data=a))"),
        ("javascript", "fetch('https://a.example/b', {method: 'post', body: JSON.stringify({a})})"),
        ("javascript", "require('axios').post('https://a.example/b', {a})"),
        (
            "javascript",
            "require('https').request({host: 'a.example', path: '/b', method: 'POST'}).end(a)",
        ),
    ],
)
def test_a_request_is_the_same_from_any_library(language, code):
    (request,) = followed(language, GRAMMARS[language]["start"] + code).requests
    assert (request.method, request.url.text) == ("POST", "https://a.example/b")
    assert request.body.is_tainted


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def ("),
        ("python", "x = " + "[" * 3000 + "]" * 3000),
        ("python", "globals()['f']()"),
        (
            "python",
            "def f0(): pass\n"
            + "".join(f"def f{i + 1}(): f{i}(); f{i}()\n" for i in range(30))
            + "f30()",
        ),
        ("javascript", "const a: string = 1"),
        ("javascript", "x = " + "[" * 3000 + "]" * 3000),
        ("javascript", "require('./missing').go()"),
    ],
    ids=range(7),
)
def test_what_cant_be_followed_is_unseen(language, code):
    host = FakeHost()
    host.follow(code, Language[language.upper()])
    assert host.unseen


def test_what_a_loop_prints_is_the_scripts_output():
    code = "import os\nv = ''\nfor _ in range(3):\n print(v)\n v = os.environ['BODY']"
    assert FakeHost().follow(code, Language.PYTHON).output.is_tainted
    assert FakeHost().follow("print(True)", Language.PYTHON).output.options == ("True\n",)
