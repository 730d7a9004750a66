"""The words by which a script is known to list no items."""

import pytest

from awml.formats.github.knowledge import api
from awml.formats.github.script_files import ScriptFiles
from awml.formats.github.script_survey import Surveyor

ROW = api.named("list-items")
CALLS = [
    *(f"gh {words.removesuffix(' *')} --json title" for words in ROW.gh),
    *(f"run(['gh', {', '.join(map(repr, words.split()))}])" for words in ROW.gh),
    *(f'get(f"https://api.github.com/repos/{{name}}/{route.split()[1]}")' for route in ROW.rest),
    *(f"octokit.rest.{name.replace('*', 'Repo')}(options)" for name in ROW.octokit),
    *(f"gh api graphql -f query='{{ {field}(first: 9) {{ title }} }}'" for field in ROW.graphql),
    *(f"import github\nrepository.{name}()" for name in ROW.pygithub),
    "curl api.github.com/repos/$NAME/issues?state=open",
    "Octokit::Client.new.list_issues",
    'import "github.com/google/go-github"\nclient.Issues.ListByRepo(context)',
]


def survey(code):
    return Surveyor(ScriptFiles(lambda _: None, lambda _: [])).survey(code, "script")


@pytest.mark.parametrize("code", CALLS)
def test_each_way_to_list_items_is_seen(code):
    assert survey(code).may_list_items


@pytest.mark.parametrize(
    "code",
    [
        "gh release list # Faults go to https://github.com/example/tool/issues",
        "gh api repos/$NAME/issues/$NUMBER/labels",
        "def f(issues: list[Issue]): return result.issues  # gh",
        "print('/issues?page=2')",
    ],
)
def test_other_uses_of_the_same_words_list_nothing(code):
    assert not survey(code).may_list_items
