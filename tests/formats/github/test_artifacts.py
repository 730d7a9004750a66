"""The files of an artifact are told apart where steps were seen to write them."""

import pytest

from tests.formats.github.workflows import ANSWER, MODEL, claude, job, run, uses, verdict, workflow

WRITE_THEM = run(
    """
    echo 7 > out/number.txt
    echo "$SAID" > out/more/said.txt
    jq -n --arg said "$SAID" '{count: 1, said: $said}' > out/both.json
    """,
    {"SAID": ANSWER},
)


def judged(path, reading, *earlier, name="result"):
    upload = uses("actions/upload-artifact@v4", name="result", path=path)
    download = uses("actions/download-artifact@v4", path="in", **({"name": name} if name else {}))
    jobs = {
        "ask": job(MODEL, WRITE_THEM, *earlier, upload, permissions={}),
        "act": job(download, run(f'eval "$({reading})"'), needs="ask"),
    }
    return verdict(workflow(jobs=jobs))


@pytest.mark.parametrize("path", ["out", "out/", "out/number.txt\nout/more\nout/both.json"])
@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("cat in/number.txt", "safe"),
        ("jq -r .count in/both.json", "safe"),
        ("jq -r .said in/both.json", "steered"),
        ("cat in/more/said.txt", "steered"),
        ("cat in/more/*", "steered"),
        ("cd in/more; cat said.txt", "steered"),
    ],
)
def test_each_file_keeps_what_it_held(path, reading, expected):
    assert judged(path, reading) == expected


def test_any_file_may_hold_what_an_agent_or_an_unknown_program_left():
    reading = "cat in/number.txt"
    assert judged("out", reading, claude(claude_args="--allowedTools Edit")) == "steered"
    assert judged("out", reading, run("tidy out")) == "steered"
    assert judged("out/*.txt", reading) == "steered"
    assert judged("out", reading, name=None) == "steered"


@pytest.mark.parametrize(("field", "expected"), [("count", "safe"), ("said", "steered")])
def test_json_that_a_command_prints_into_a_file_keeps_its_fields(field, expected):
    assert (
        verdict(workflow(MODEL, WRITE_THEM, run(f'eval "$(jq .{field} out/both.json)"')))
        == expected
    )
