"""What a script could do with GitHub, going by its words and those of all that it may run."""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from awml.formats.github.script_files import ScriptFiles

# A pattern that starts with a literal is many times quicker, so each is searched for alone.
_REACHES_GITHUB = (
    *(r"gh(?<!\wgh)(?![\w-])", r"glab(?<!\wglab)", "jira", "octokit", "@actions/", "go-github"),
    *("from github", "import github", r"api\.github", "/repos/", "pull/"),
    "github_(?:api|graphql|event|head_ref)",
)
_IN_A_LIST = "issue", "pull", "discussion", "search", "item", r"pr\W", r"gh\W", "glab", "jira"
"""Each match of `_LISTS` has one of these among its first words."""
_LEAD, _LONGEST_CALL = 10, 60
_ITEMS = "(?:issues|pulls|pull_?requests|discussions)"
_LISTS = re.compile(
    "|".join(
        (
            r"""(?:gh"? |["'`])(?:issue|pr|discussion|search)["', ]+(?:list|status|issues|prs)\b""",
            r"\bgh[\"', ]+status|item-list|\b(?:glab|jira)\b",
            rf"""/{_ITEMS}(?![\w/\\.-])|["'`]{_ITEMS}\?""",  # A route
            rf"\b(?:{_ITEMS}\.list|(?:list|get|search)[._]{_ITEMS})",  # A library's method
            rf"\b(?:{_ITEMS}|items|search) ?\(\s*(?:first|last|query|states|orderby|after|labels):",
        )
    )
)
_WEB_PAGE = re.compile(r"//github\.com/\S*")


class Survey(NamedTuple):
    length: int = 0
    reaches_github: bool = False
    """If not, it fetches no text and starts no workflow."""
    names_a_list: bool = False

    @property
    def may_list_items(self) -> bool:
        return self.reaches_github and self.names_a_list


class Surveyor:
    def __init__(self, files: ScriptFiles) -> None:
        self._files = files
        self._of_text = cache(_of_text)
        self.survey = cache(self._survey)

    def _survey(self, code: str, path: str) -> Survey:
        folder = posixpath.dirname(path)
        texts = self._files.code_run_by(code, [folder, posixpath.dirname(folder)])
        lengths, reaches, lists = zip(*map(self._of_text, texts), strict=True)
        return Survey(sum(lengths), any(reaches), any(lists))


def _of_text(code: str) -> Survey:
    lower = code.lower()
    reaches_github = any(re.search(pattern, lower) for pattern in _REACHES_GITHUB)
    text = _WEB_PAGE.sub("", lower)
    starts = (found.start() for pattern in _IN_A_LIST for found in re.finditer(pattern, text))
    names_a_list = any(_LISTS.search(text, max(0, at - _LEAD), at + _LONGEST_CALL) for at in starts)
    return Survey(len(code), reaches_github, names_a_list)
