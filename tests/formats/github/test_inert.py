"""An answer that is quoted or stripped is no code. Real bash says which are."""

import os
import subprocess
import sys

import pytest

from tests.formats.github.workflows import ANSWER, MODEL, run, script, verdict, workflow

ENV = {"SAID": ANSWER}
# Each makes the file `proof` in some context, if it gets there as it is.
ATTACKS = [
    *("$(>proof)", "`>proof`", "a;>proof", "a\n>proof", "';>proof;'", '";>proof;"'),
    *("a\nprove\n", "a prove", "prove", "a\nEND\nprove"),
]


def is_run(words, tmp_path):
    """Whether any of the attacks gets a command run."""
    tool = tmp_path / "prove"
    tool.write_text("#!/bin/sh\n>proof\n")
    tool.chmod(0o755)
    for attack in ATTACKS:
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SAID": attack}
        subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, check=False)
    return (tmp_path / "proof").exists()


@pytest.mark.parametrize(
    "word",
    [
        """$(echo "$SAID" | tr -cd 'a-zA-Z0-9_-')""",
        """$(echo "$SAID" | tr -cd '[:alnum:]' | tr A-Z a-z | cut -c1-20)""",
        """$(echo "$SAID" | tr -cs 'a-z0-9' '-' | sed 's/^-//; s/-$//')""",
        """$(echo "$SAID" | head -1 | sed 's/[^a-z0-9]/-/g')""",
        """$(echo "$SAID" | base64 -w0)""",
        "${SAID//[^a-z0-9]/-}",
        "$SAID",
        """$(echo "$SAID" | sed 's/[^a-z0-9]/-/g')""",
        """$(echo "$SAID" | tr -cd 'a-z\\n')""",
        """$(echo "$SAID" | tr -cd '.-z')""",
        """$(echo "$SAID" | base64 -w0 | base64 -d)""",
        """$(echo "$SAID" | tr -cd a-z | sed 's/a/;/')""",
        """$(echo "$SAID" | tr -cd a-z)$SAID""",
        "${SAID/[^a-z0-9]/-}",
    ],
)
def test_a_stripped_answer(word, tmp_path):
    is_code = is_run(["bash", "-c", f'word={word}; eval "echo $word"'], tmp_path)
    made = run(f'word={word}; echo "word=$word" >> "$GITHUB_OUTPUT"', ENV, id="a")
    for steps in (
        [run(f'word={word}; eval "echo $word"', ENV)],
        [run(f'word={word}; bash -c "echo $word"', ENV)],
        [made, run("echo ${{ steps.a.outputs.word }}")],
    ):
        assert verdict(workflow(MODEL, *steps)) == ("steered" if is_code else "safe")


@pytest.mark.parametrize(
    "use",
    [
        run("${{ steps.a.outputs.word }} --help"),
        run('eval "${{ steps.a.outputs.word }}"'),
        run('bash -c "cd /; ${{ steps.a.outputs.word }}"'),
        script("console.log(${{ steps.a.outputs.word }})"),
    ],
)
def test_a_plain_word_can_still_name_a_command(use):
    made = run('echo "word=${SAID//[^a-z]/}" >> "$GITHUB_OUTPUT"', ENV, id="a")
    assert verdict(workflow(MODEL, made, use)) == "steered"


@pytest.mark.parametrize(
    "line",
    [
        """f"echo {quote(said)}" """,
        """f"echo 'a b' \\"c\\" --text={quote(said)} | cat" """,
        """'echo ' + re.sub(r"[^\\w-]+", "-", said)""",
        """f"echo '{quote(said)}'" """,
        """f'echo "{quote(said)}"' """,
        """f"echo # {quote(said)}" """,
        """f"cat <<END\\n{quote(said)}\\nEND" """,
        """f"bash -c {quote(said)}" """,
        """f"{quote(said)} a" """,
        """quote(said)""",
        """shlex.join(["echo", "a b", said])""",
        """shlex.join(["bash", "-c", said])""",
        """f"echo {quote(said)} {said}" """,
        """f"echo {quote(said)[1:-1]}" """,
        """f"echo {json.dumps(quote(said))}" """,
        """'echo ' + re.sub(r"[^\\w\\s-]", "", said)""",
    ],
)
def test_a_quoted_answer(line, tmp_path):
    code = (
        "import json, os, re, shlex, subprocess\nfrom shlex import quote\n"
        f"said = os.environ['SAID']\nsubprocess.run({line}, shell=True)"
    )
    expected = "steered" if is_run([sys.executable, "-c", code], tmp_path) else "safe"
    assert verdict(workflow(MODEL, run(code, ENV, shell="python"))) == expected


@pytest.mark.parametrize(("flags", "expected"), [("gi", "safe"), ("i", "steered")])
def test_javascript_strips_all_only_with_its_flag(flags, expected):
    word = f"process.env.SAID.replace(/[^a-z0-9]+/{flags}, '-').substring(0, 20)"
    step = script(f"require('child_process').execSync(`echo ${{{word}}}`)", ENV)
    assert verdict(workflow(MODEL, step)) == expected
