"""What a caller asks of a workspace."""

from collections.abc import Sequence
from dataclasses import dataclass

Config = bool | str
"""Whether each file takes its nearest settings, or the one settings file for them all."""


@dataclass(frozen=True)
class Request:
    paths: Sequence[str] = ()
    """With none, the project of the working folder."""
    strict: bool = False
    pedantic: bool = False
    recursive: bool = True
    follow_refs: bool = False
    config: Config = True
    base: str | None = None
    """A revision whose red lines and warnings don't count."""
    alongside: Sequence[str] = ()
    """Other repositories, or folders of them, which are read and not reported on."""
    whole: bool = False
    """Whether every workflow is wanted, as for a picture, or only those that can have findings."""
    modernise: bool = False
    """Whether to read old files as they would be once converted."""
    is_past: bool = False
    """Whether the files are an earlier revision's, which may lack a folder that is named now."""
    alone: bool = False
    """Whether to read only the files given, as outside any project."""
    leaving_out: Sequence[str] = ()
    """Other versions of these files, which mustn't be joined to them."""
    may_be_empty: bool = False
    """Whether a folder with no workflow is no mistake, as in an editor."""
    names_silences: bool = False
    """Whether to find out which settings silence a finding, which takes more checks."""
