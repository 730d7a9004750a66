"""What to begin an empty file with."""

import re
from fnmatch import fnmatchcase
from importlib.resources import files

from awml.model import VERSIONS
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.editor import Buffer, spelt
from awml.source import Span

_FOREIGN_NAMES = (
    "action", "ansible*", "appveyor", "azure-pipelines*", "bitbucket-pipelines", "buildspec",
    "chart", "cloudbuild", "codecov", "compose", "compose.*", "dependabot", "docker-compose*",
    "environment", "kustomization", "mkdocs", "openapi*", "playbook*", "pnpm-*", "pubspec",
    "serverless", "skaffold", "swagger*", "taskfile", "values", "values.*", "_config",
)  # fmt: skip
"""Those that other tools give their YAML files, less the suffix."""
_FOREIGN_COMMENT = re.compile(r"\$schema=(?!.*awml)|^#cloud-config", re.MULTILINE)
_LONGEST_HEADING = 10_000


def first_word(buffer: Buffer, offset: int) -> Span | None:
    """Where the first row would go, in a YAML file that says nothing yet and may become ours."""
    source = buffer.source
    if buffer.format or len(source.text) > _LONGEST_HEADING or _is_foreign(buffer):
        return None
    row = source.row_range(source.position(offset)[0])
    others = (source.text[: row.start] + source.text[row.stop :]).splitlines()
    is_empty = all(each.strip() in ("", "---") or each.lstrip().startswith("#") for each in others)
    word = source.at(row.start, row.stop)
    return word if is_empty and "awml".startswith(source.text[row.start : row.stop]) else None


def _is_foreign(buffer: Buffer) -> bool:
    *folders, name = re.split(r"[/\\]", spelt(buffer.real).lower())
    stem, _, suffix = name.rpartition(".")
    is_in_the_folder = folders[:1] != [""]
    return (
        suffix not in ("yaml", "yml")
        or any(each.startswith(".") for each in (name, *(folders if is_in_the_folder else ())))
        or any(fnmatchcase(stem, each) for each in _FOREIGN_NAMES)
        or bool(_FOREIGN_COMMENT.search(buffer.text))
    )


def beginnings(word: Span) -> list[Suggestion]:
    newest, *older = (
        f'awml: "{name}"' for name in sorted(VERSIONS, key=VERSIONS.__getitem__)[::-1]
    )
    starter = files("awml").joinpath("cli/starter.yaml").read_text("utf-8")
    about = "A whole workflow to edit, as `awml init` writes it."
    return [
        Suggestion(newest, Icon.Keyword, "The first row of an AWML file.", edit=(word, newest)),
        Suggestion("awml starter workflow", Icon.Snippet, about, edit=(word, starter)),
        *(Suggestion(row, Icon.Keyword, "An older version.", edit=(word, row)) for row in older),
    ]
