"""JavaScript that a repository builds is followed in its source."""

import json

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    COMMENT,
    MODEL,
    TOKEN,
    dump,
    run,
    script,
    uses,
    verdict,
    workflow,
)

ENV = {"TEXT": BODY, "GH_TOKEN": TOKEN, "OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
BOT = """
    import {execFileSync} from 'child_process'
    import OpenAI from 'openai'
    const said: string = await new OpenAI().responses.create({input: process.env.TEXT})
    ACT
"""
POSTS = BOT.replace("ACT", "execFileSync('gh', ['issue', 'comment', '1', '-b', said])")
RUNS = BOT.replace("ACT", "eval(said)")


@pytest.mark.parametrize(
    ("settings", "options", "source", "built", "expected"),
    [
        ("tsconfig.json", {"outDir": "./dist"}, "src/bot.ts", "dist/bot.js", "writes"),
        ("tsconfig.ci.json", {"outDir": "o", "rootDir": "."}, "a/b.mts", "o/a/b.mjs", "writes"),
        ("ci/tsconfig.json", {"outDir": "lib"}, "ci/bot.ts", "ci/lib/bot.js", "writes"),
        ("tsconfig.json", {"outDir": "lib"}, "src/bot.ts", "dist/bot.js", "steered"),
    ],
)
def test_a_compiled_file_that_is_missing(settings, options, source, built, expected):
    files = {settings: json.dumps({"compilerOptions": options}), source: POSTS}
    assert verdict(workflow(CHECKOUT, run(f"node {built}", ENV)), files) == expected


@pytest.mark.parametrize(
    ("source", "expected"), [(RUNS, "steered"), ("process.exit(1)", "unjudged")]
)
def test_a_bundles_source_can_only_add_to_the_verdict(source, expected):
    files = {
        "bot/action.yml": dump({"runs": {"using": "node20", "main": "dist/index.js"}}),
        "bot/dist/index.js": "void 0\n" * 20_000,
        "bot/package.json": json.dumps({"scripts": {"build": "ncc build src/main.ts"}}),
        "bot/src/main.ts": source,
    }
    assert verdict(workflow(CHECKOUT, uses("./bot", ENV), permissions=COMMENT), files) == expected


def test_an_agent_among_the_installed_packages():
    step = run('./node_modules/.bin/gemini --yolo -p "$TEXT"', ENV)
    assert verdict(workflow(step, permissions=COMMENT)) == "steered"


@pytest.mark.parametrize(("field", "expected"), [("count", "safe"), ("said", "steered")])
def test_a_file_that_either_of_two_branches_writes_keeps_its_fields(field, expected):
    write = "fs.writeFileSync('r.json', JSON.stringify({count: 1, said: process.env.SAID}))"
    first = script(
        f"const fs = require('fs'); if (Math.random()) {write}; else {write}", {"SAID": ANSWER}
    )
    assert verdict(workflow(MODEL, first, run(f'eval "$(jq -r .{field} r.json)"'))) == expected
