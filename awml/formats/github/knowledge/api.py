"""What a call to GitHub does, whether it is made with gh, REST, GraphQL, a library or MCP."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from awml.automation.capabilities import Control, Verb
from awml.automation.knowledge.tables import load_table
from awml.automation.knowledge.verbs import only_reads
from awml.automation.phrases import Phrase, Plain
from awml.automation.scripts.values import GAP
from awml.formats.github.knowledge.events import Fetchable

Patterns = tuple[str, ...]

UNLISTED_CALL = "GitHub's API"
"""What findings and the settings call an operation that has no row."""

_WITHOUT_TEXT = re.compile(
    r"number|ids?|sha|oid|url|state|status|conclusion|login|labels|assignees|author|user|merged"
    r"|draft|locked|type|count|length|additions|deletions|mergeable|milestone|permission|fork"
    r"|\w*(?:_at|At|_id|Id|Oid|_sha|_url|Count|_association|Association|Status|Decision)"
    r"|is[A-Z]\w*|mergeCommit|baseRefName|headRepository\w*|changedFiles|full_name|stateReason"
    r"|headSha|event|attempt"
)
_SHORT_VERBS = {"ls": "list", "new": "create", "co": "checkout"}
_GRAPHQL_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|#.*|[(){{}}]|[$\w{GAP}]+(?: *:)?')
_GRAPHQL_TEXT = re.compile(rf"\b(?:body\w*|title\w*|message\w*|headRefName|diffHunk|path)\b|{GAP}")


@dataclass(frozen=True, slots=True, eq=False)
class GithubOperation:
    """A row of `api.yaml`."""

    reads: tuple[Fetchable, ...] = ()
    verb: Verb | None = None
    """None if it changes nothing that matters."""
    control: Control = Control.FILLS
    words: str = ""
    scopes: tuple[str, ...] = ()
    name: str = ""
    example: str = ""
    gh: Patterns = ()
    rest: Patterns = ()
    octokit: Patterns = ()
    graphql: Patterns = ()
    mcp: Patterns = ()
    pygithub: Patterns = ()
    gh_aw: Patterns = ()
    """The safe outputs of GitHub's agentic workflows."""

    @property
    def does(self) -> Phrase:
        return Plain.NAME(self.words)


class ScriptPowers(NamedTuple):
    """What an agent can do by running one of the repository's scripts."""

    operations: Sequence[GithubOperation]
    runs_arguments: bool
    is_unseen: bool
    """Whether its arguments reach code that can't be read."""


@cache
def operations() -> dict[str, GithubOperation]:
    rows = load_table(Path(__file__).with_suffix(".yaml"), GithubOperation)
    return {row.name: row for row in rows}


def named(name: str) -> GithubOperation:
    return operations()[name]


def has_text(field: str) -> bool:
    """Whether a field of an issue or a pull request may hold what its author writes freely."""
    return not _WITHOUT_TEXT.fullmatch(field)


@lru_cache(maxsize=2048)
def _row(spelling: str, name: str) -> GithubOperation | None:
    for row in operations().values():
        for pattern in getattr(row, spelling):
            start, star, _ = pattern.partition("*")
            if name == pattern or (star and name.startswith(start) and fnmatchcase(name, pattern)):
                return row
    return None


def has_row(spelling: str, name: str) -> bool:
    return _row(spelling, name) is not None


def for_name(spelling: str, name: str) -> GithubOperation:
    """`spelling` is "octokit", "pygithub", "mcp" or "gh". No row for a write admits a read."""
    row = _row(spelling, name)
    if only_reads(re.split(r"[. ]", name)[-1]) and not (row and row.verb is None):
        return named("read-all")
    return row or named("unknown")


def alias_in(words: Sequence[str]) -> tuple[list[str], int] | None:
    """What one of gh's own short forms stands for, and how many words it has."""
    noun, verb, *_ = *words, "", ""
    if noun == "co":
        return ["pr", "checkout"], 1
    return ([noun, _SHORT_VERBS[verb]], 2) if verb in _SHORT_VERBS and noun != "api" else None


def for_gh(words: Sequence[str]) -> GithubOperation:
    """Any command but `gh api`. Its first two words name it, and its options may narrow it."""
    if alias := alias_in(words):
        words = [*alias[0], *words[alias[1] :]]
    noun, verb, *_ = *words, "", ""
    found = for_name("gh", f"{'help' if noun.startswith('-') else noun} {verb}")
    pairs = ((*word.partition("=")[::2], after) for word, after in pairwise([*words[2:], ""]))
    options = {name: value or after for name, value, after in pairs}
    if verb == "edit" and found.verb is Verb.CHANGE:
        given = {name for name in options if name.startswith("-")} - {"-R", "--repo"}
        return named("label") if given and given <= {"--add-label", "--remove-label"} else found
    if (noun, verb) == ("run", "view") and not {"--log", "--log-failed"} & options.keys():
        return named("read-files")
    fields = options.get("--json", "body").split(",")
    if found.reads and not any(map(has_text, fields)):
        return replace(found, reads=())
    has_thread = {"--comments", "-c", "comments", "reviews", "latestReviews"} & {*options, *fields}
    if found.reads and has_thread:
        return replace(found, reads=(*found.reads, Fetchable.THREAD))
    return found


def under_gh(prefix: Sequence[str]) -> list[GithubOperation]:
    """All that the commands can do which begin with some words, such as `issue`."""
    if len(prefix) > 1:
        return [for_gh([*prefix, "--comments", "--log"])]
    start = "".join(f"{noun} " for noun in prefix)
    rows = (row for row in operations().values() if any(p.startswith(start) for p in row.gh))
    return [
        replace(row, reads=(*row.reads, Fetchable.THREAD)) if row.reads else row for row in rows
    ] or [named("unknown")]


def _routes(path: str) -> Iterator[str]:
    """What may follow the repository's name. One unknown stretch can hold several segments."""
    segments = path.partition("?")[0].strip("/").split("/")
    if "repos" in segments[:4]:
        owner, *segments = segments[segments.index("repos") + 1 :] or [""]
        yield "/".join(segments[1:]) if segments[1:] or GAP not in owner else "/".join(segments)
        if GAP in owner or "*" in owner:
            yield "/".join(segments)
    else:
        yield "/".join(segments[1:] if GAP in segments[0] and segments[1:] else segments)


def for_rest(method: str, path: str) -> GithubOperation:
    reads = method in ("GET", "HEAD")
    rows = (_row("rest", f"{'GET' if reads else 'POST'} {route}") for route in _routes(path))
    return next(filter(None, rows), None) or named("read-all" if reads else "unknown")


def _graphql_fields(query: str) -> Iterator[tuple[int, str]]:
    """Each field with its depth, apart from aliases and arguments."""
    depth = parentheses = 0
    for token in _GRAPHQL_TOKEN.findall(query):
        parentheses += (token == "(") - (token == ")")
        if not parentheses and token != ")" and token[0] not in '"#' and token[-1] != ":":
            depth += (token == "{") - (token == "}")
            yield depth, token


def for_graphql(query: str) -> list[GithubOperation]:
    fields = [(depth, name) for depth, name in _graphql_fields(query) if name not in "{}"]
    if (0, "mutation") in fields:
        found = [_row("graphql", name) for depth, name in fields if depth == 1] or [None]
        return [row or named("unknown") for row in found]
    if not any(depth for depth, _ in fields):
        return [named("unknown"), named("read-all")]
    rows = (_row("graphql", name) for _, name in fields if _GRAPHQL_TEXT.search(query))
    return [row for row in dict.fromkeys(rows) if row and not row.verb]
