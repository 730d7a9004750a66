"""Tests of who wrote each of the items that a step fetches."""

import pytest

from tests.formats.github.workflows import TOKEN, run, script, uses, verdict, workflow

NIGHTLY = {"schedule": [{"cron": "0 1 * * *"}]}
RUNS_THE_ANSWER = [
    uses("actions/ai-inference@v2", prompt="${{ steps.list.outputs.text }}") | {"id": "model"},
    run('git commit -am "Notes"; ${{ steps.model.outputs.response }}'),
]
COMMENTS = "gh api repos/a/b/issues/comments"
ISSUES = "gh issue list --json title,body,author"
THREAD = "gh issue view 1 --json body,comments"


def after(step):
    return verdict(workflow(step | {"id": "list"}, *RUNS_THE_ANSWER, on=NIGHTLY))


@pytest.mark.parametrize(
    ("call", "query", "expected"),
    [
        (COMMENTS, '.[] | select(.author_association == "OWNER") | .body', "safe"),
        (COMMENTS, '[.[] | select(.author_association | IN("OWNER", "MEMBER"))]', "safe"),
        (COMMENTS, 'map(select(.user.login == "ada" or .user.login == "bo")) | .[].body', "safe"),
        (
            COMMENTS,
            '.[] | select(.author_association as $a | ["OWNER", "MEMBER"] | index($a)) | .body',
            "safe",
        ),
        (ISSUES, '.[] | select(.author.login == "ada") | {title, body}', "safe"),
        (THREAD, '.comments[] | select(.authorAssociation == "MEMBER")', "safe"),
        (COMMENTS, '.[] | select(.author_association != "NONE") | .body', "steered"),
        (COMMENTS, '.[] | select(.author_association | IN("OWNER", "CONTRIBUTOR"))', "steered"),
        (COMMENTS, '.[] | select(.user.login != "ada") | .body', "steered"),
        (COMMENTS, '.[] | select(.user.login == "ada" or .id > 5) | .body', "steered"),
        (COMMENTS, '.[] | select(.user.login == "reviewer[bot]") | .body', "steered"),
        (COMMENTS, '.[] | select(.user.login | startswith("ada")) | .body', "steered"),
        (COMMENTS, '.[] | select(.author_association == "OWNER" | not) | .body', "steered"),
        (COMMENTS, '. as $all | .[] | select(.user.login == "ada") | $all[].body', "steered"),
        (COMMENTS, '.[].body | fromjson | select(.user.login == "ada") | .body', "steered"),
        (THREAD, '.comments[] | select(.author.login == "reviewer") | .body', "steered"),
        (f"{ISSUES},comments", '.[] | select(.authorAssociation == "OWNER")', "steered"),
        (
            f"{ISSUES},comments",
            '.[] | select(.authorAssociation == "OWNER") | .comments',
            "steered",
        ),
        ("gh api repos/a/b/pulls/comments", '.[] | select(.user.login == "ada")', "steered"),
        ("gh api repos/a/b/pulls/comments", '.[] | select(.user.login == "ada") | .body', "safe"),
    ],
)
@pytest.mark.parametrize("way", ["CALL --jq 'QUERY'", "CALL > all.json; jq -c 'QUERY' all.json"])
def test_a_select_keeps_strangers_out_only_if_none_can_pass(way, call, query, expected):
    command = way.replace("CALL", call).replace("QUERY", query)
    step = run(f'echo "text=$({command})" >> "$GITHUB_OUTPUT"', {"GH_TOKEN": TOKEN})
    assert after(step) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("kept = all.filter(c => team.includes(c.author_association))", "safe"),
        ("kept = all.filter(c => { const by = c.user.login; return by === 'ada' })", "safe"),
        ("kept = [all.find(c => c.user?.login === context.repo.owner)]", "safe"),
        ("for (const c of all) { if (c.user.login !== 'ada') continue; kept.push(c) }", "safe"),
        ("for (const c of all) if (c.body && isTrusted(c)) kept.push(c)", "safe"),
        ("kept = all.filter(c => !team.includes(c.author_association))", "steered"),
        ("kept = all.filter(c => isTrusted(c) || c.body.includes('please'))", "steered"),
        ("kept = all.filter(c => c.user.type !== 'Bot')", "steered"),
        ("for (const c of all) { if (c.user.login === 'ada') continue; kept.push(c) }", "steered"),
        ("for (const c of all) { if (isTrusted(c)) core.info('ok'); kept.push(c) }", "steered"),
        ("for (const c of all) for (const d of all) if (isTrusted(c)) kept.push(d)", "steered"),
        ("if (all.some(isTrusted)) kept = all", "steered"),
        ("if (isTrusted(all[0])) kept = all", "steered"),
        ("if (all[0].user.login === 'ada') kept = all", "steered"),
        ("if (all.filter(isTrusted).length) kept = all", "steered"),
        ("kept = all.filter((c, i, list) => isTrusted(list[0]))", "steered"),
    ],
)
def test_so_does_a_test_in_javascript(code, expected):
    step = script(f"""
        const team = ['OWNER', 'MEMBER']
        const isTrusted = item => team.includes(item.author_association)
        const {{data: all}} = await github.rest.issues.listCommentsForRepo(context.repo)
        let kept = [];
        {code};
        core.setOutput('text', kept.map(c => c.body).join())
    """)
    assert after(step) == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("each['user']['login'] == 'ada'", "safe"),
        ("each.get('author_association') in {'OWNER', 'MEMBER'}", "safe"),
        ("each['user']['login'] != 'ada'", "steered"),
        ("each['user']['login'] in 'ada bo'", "steered"),
        ("items[0]['user']['login'] == 'ada'", "steered"),
    ],
)
def test_so_does_a_test_in_python(test, expected):
    code = f"""
        import os, requests
        items = requests.get('https://api.github.com/repos/a/b/issues').json()
        text = ' '.join(each['title'] for each in items if {test})
        open(os.environ['GITHUB_OUTPUT'], 'a').write(f'text={{text}}\\n')
    """
    assert after(run(code, shell="python")) == expected
