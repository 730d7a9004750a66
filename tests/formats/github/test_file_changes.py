"""An answer changes the workspace, in ways other than by being written to a file."""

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

SAID = {"SAID": ANSWER}
PUSH = run("git commit -am Change && git push")
PYTHON = "import fileinput, os, pathlib, shutil\nsaid = os.environ['SAID']\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("os.remove(said)", "steered"),
        ("os.remove('notes.txt')", "safe"),
        ("shutil.move('notes.txt', said)", "steered"),
        ("open(said, 'w').write('fixed')", "steered"),
        ("open('/tmp/a', 'w').write(said); pathlib.Path('/tmp/a').rename('a')", "steered"),
        ("open('/tmp/a', 'w').write(said); pathlib.Path('/tmp/a').rename('/tmp/b')", "safe"),
        ("for row in fileinput.input('a', inplace=True): print(said)", "steered"),
    ],
)
def test_in_python(code, expected):
    step = run(PYTHON + code, SAID, shell="python")
    assert verdict(workflow(CHECKOUT, MODEL, step, PUSH)) == expected


@pytest.mark.parametrize(
    "step", [run('rm "$SAID"', SAID), script("require('fs').unlinkSync(process.env.SAID)", SAID)]
)
def test_it_picks_a_file_to_delete(step):
    assert verdict(workflow(CHECKOUT, MODEL, step, PUSH)) == "steered"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "@click.command()\n@click.option('--a', envvar='BOT_TEXT')\ndef go(a): ask(a)\ngo()",
            "steered",
        ),
        ("class S(settings.BaseSettings): pass\nask(S().text)", "steered"),
        ("class S(settings.BaseSettings): pass\nask(S().colour)", "safe"),
        (
            "ask(gql.Client().execute(gql.gql('{ repository { issues { nodes { body } } } }')))",
            "steered",
        ),
    ],
    ids=["an option's variable", "a setting", "another setting", "a GraphQL client"],
)
def test_a_library_brings_in_the_text_that_it_answers(code, expected):
    start = (
        "import click, gql, openai, pydantic_settings as settings\n"
        "def ask(text): open('a', 'w').write(openai.OpenAI().responses.create(input=text))\n"
    )
    step = run(start + code, {"BOT_TEXT": BODY, "GH_TOKEN": TOKEN}, shell="python")
    assert verdict(workflow(CHECKOUT, step, PUSH)) == expected


def test_aider_takes_its_message_from_a_variable():
    step = run("aider --yes-always", {"AIDER_MESSAGE": BODY})
    assert verdict(workflow(CHECKOUT, step, PUSH)) == "steered"
