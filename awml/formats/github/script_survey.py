"""What a script could do with GitHub, going by its words and those of all that it may run."""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from awml.formats.github.script_files import ScriptFiles

_REACHES_GITHUB = re.compile(
    r"gh(?<!\wgh)(?![\w-])|\bglab|jira|octokit|@actions/|(?:from|import) github|api\.github|/repos/"
    r"|pull/|github_(?:api|graphql|event|head_ref)|go-github"
)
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
    names_a_list = _LISTS.search(_WEB_PAGE.sub("", lower))
    return Survey(len(code), bool(_REACHES_GITHUB.search(lower)), bool(names_a_list))
