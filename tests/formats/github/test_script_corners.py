"""Corners of the shell, JavaScript and Python that decide a verdict, each with its near misses."""

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    run,
    script,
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
