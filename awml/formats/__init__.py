"""The formats that awml reads. Above this package, only AWML itself is known by name."""

from awml.formats.awml import AwmlFormat
from awml.formats.base import Format
from awml.formats.github import GithubFormat
from awml.formats.n8n import N8nFormat
from awml.formats.ww import WwFormat
from awml.source import FileSystem

AWML = AwmlFormat()
"""Our own format: the one that is written, and that a named file of no format is held to."""

FORMATS: tuple[Format, ...] = (
    AWML,
    WwFormat(),
    GithubFormat(),
    N8nFormat(),
)
"""In report order. A file belongs to the first that claims it."""

SUFFIXES = tuple({suffix: None for each in FORMATS for suffix in each.suffixes})


def format_of(path: str, files: FileSystem) -> Format | None:
    name = path.lower()
    for each in FORMATS:
        if name.endswith(each.suffixes) and each.claims(path, files):
            return each
    return None


def format_if_named(path: str, files: FileSystem) -> Format | None:
    """For a file that no format claims, and that the user gave by its own name."""
    return next((each for each in FORMATS if each.claims_if_named(path, files)), None)
