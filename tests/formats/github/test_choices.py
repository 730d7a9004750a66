"""A test of an answer decides a merge only if the merge can depend on how the test came out."""

import pytest

from tests.formats.github.workflows import ANSWER, MODEL, TOKEN, run, verdict, workflow

START = """
import os, subprocess, sys
answer = os.environ["ANSWER"]
def merge():
    subprocess.run(["gh", "pr", "merge", "1"])
"""


def judged(code):
    step = run(START + code, {"ANSWER": ANSWER, "GH_TOKEN": TOKEN}, shell="python")
    return verdict(workflow(MODEL, step))


@pytest.mark.parametrize(
    "code",
    [
        "parts = ['a']\nif answer: parts.extend(['b', answer])\nmerge()",
        "note = ''\nif answer != 'yes': note = 'Notes: ' + answer.strip()\nmerge()",
        "note = answer if answer else 'none'\nmerge()",
    ],
)
def test_a_choice_ends_where_both_branches_go_on(code):
    assert judged(code) == "safe"


@pytest.mark.parametrize(
    "code",
    [
        "if answer: merge()",
        "if not answer: sys.exit(0)\nmerge()",
        "if not answer: raise ValueError\nmerge()",
        "def go():\n    if not answer: return\n    merge()\ngo()",
        "for _ in os.environ:\n    if not answer: continue\n    merge()",
        "ok = False\nif answer == 'yes': ok = True\nif ok: merge()",
        "ok = 'a' if answer else 'b'\nif ok == 'a': merge()",
        "ok = 0\nif answer: ok += 1\nif ok > 0: merge()",
        "ok = []\nif answer: ok.append(1)\nif ok: merge()",
        "ok = [0]\nif answer: ok.append(1)\nif len(ok) > 1: merge()",
        "ok = [0]\nif answer: ok.append(1)\nif 1 in ok: merge()",
        "ok = [0]\nif answer: ok.pop()\nif not ok: merge()",
        "ok = {'a': 0}\nif answer: ok['b'] = 1\nif 'b' in ok: merge()",
        "go = ['gh', 'pr']\nif answer: go.append('merge')\nsubprocess.run(go)",
        "go = merge if answer else print\ngo()",
        "go = 'merge' if answer else 'view'\nsubprocess.run(['gh', 'pr', go, '1'])",
        "go = 'a' if answer else 'b'\n{'a': merge, 'b': print}[go]()",
        "if answer: open('ok', 'w').write('a')\nif os.path.exists('ok'): merge()",
        "if answer: subprocess.run(['touch', 'ok'])\nif os.path.exists('ok'): merge()",
        "def go():\n    if not answer: sys.exit(0)\n    return answer\nif go(): pass\nmerge()",
    ],
)
def test_a_choice_lasts_while_anything_may_depend_on_it(code):
    assert judged(code) == "steered"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('if [ -z "$ANSWER" ]; then echo "No answer"; fi; MERGE', "safe"),
        ('if [[ $ANSWER != yes ]]; then note="Notes: $ANSWER"; fi; MERGE', "safe"),
        ('if [ -z "$ANSWER" ]; then exit 0; fi; MERGE', "steered"),
        ('if [ -z "$ANSWER" ]; then [ a = b ]; fi; MERGE', "steered"),
        ('if [ -z "$ANSWER" ]; then [ a = b ]; echo on; fi; MERGE', "steered"),
        ('if [ -z "$ANSWER" ]; then echo "${NONE:?}"; fi; MERGE', "steered"),
        ('if [ -z "$ANSWER" ]; then note=$NOTE; fi; if [ "$note" ]; then MERGE; fi', "steered"),
        ('go=view; if [ "$ANSWER" ]; then go=merge; fi; gh pr $go 1', "steered"),
        ('if [ "$ANSWER" ]; then echo a > ok; fi; if [ -f ok ]; then MERGE; fi', "steered"),
        ('if [ "$ANSWER" ]; then echo a; fi > ok; if [ -s ok ]; then MERGE; fi', "steered"),
        ("""[ "$(bash -c 'if [ "$ANSWER" ]; then echo a; fi')" ] && MERGE""", "steered"),
        ('f() { MERGE; }; $(if [ "$ANSWER" ]; then echo f; else echo :; fi)', "steered"),
    ],
)
def test_a_shells_choice_lasts_while_anything_may_depend_on_it(code, expected):
    step = run(code.replace("MERGE", "gh pr merge 1"), {"ANSWER": ANSWER, "GH_TOKEN": TOKEN})
    assert verdict(workflow(MODEL, step)) == expected
