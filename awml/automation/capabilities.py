"""What an agent can do and with which credentials, and when one capability includes another."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING

from awml.automation.phrases import Phrase
from awml.automation.sites import Site

if TYPE_CHECKING:
    from awml.automation.facts import Origin, Step

EVERY_SECRET = "*"
"""The name of a credential that stands for all of a repository's secrets."""


class CredentialKind(Enum):
    JOB_TOKEN = auto()
    APP_TOKEN = auto()
    PERSONAL_TOKEN = auto()
    """A secret that is used as a token for GitHub."""
    SECRET = auto()
    MODEL_KEY = auto()
    """A secret that is proved to give access to nothing but a model."""
    CLOUD = auto()
    ACCOUNT = auto()
    """An n8n node's access to its service. Its name is only the credential's type."""


_NO_REPOSITORY_WRITE = {"id-token", "copilot-requests", "models"}
_TOKENS = CredentialKind.JOB_TOKEN, CredentialKind.APP_TOKEN, CredentialKind.PERSONAL_TOKEN
"""From the narrowest holder to the widest."""
_SECRETS = CredentialKind.PERSONAL_TOKEN, CredentialKind.SECRET, CredentialKind.MODEL_KEY


@dataclass(frozen=True, slots=True)
class Credential:
    kind: CredentialKind
    name: str = ""
    """A secret's name, the action that makes a token, or the type of an account."""
    scopes: frozenset[str] | None = frozenset()
    """What a token can write on GitHub. None if a repository's setting decides."""
    account: str = ""
    """Tells two accounts of one type apart. It is compared, and never shown."""
    at: Site | None = field(default=None, compare=False)
    is_sent_anywhere: bool = field(default=False, compare=False)
    """Whether an account's credential goes with a request whose host the agent chooses."""

    @property
    def is_token(self) -> bool:
        return self.kind in _TOKENS

    @property
    def write_scopes(self) -> list[str]:
        """Those of its scopes that change something in a repository."""
        return sorted((self.scopes or set()) - _NO_REPOSITORY_WRITE)

    def covers(self, other: "Credential") -> bool:
        """Whether this credential's holder gains nothing from the other."""
        if other.kind is CredentialKind.MODEL_KEY:
            return True
        if self.kind in _SECRETS and other.kind in _SECRETS:
            return self.name in (other.name, EVERY_SECRET)
        is_same = (self.kind, self.name, self.account) == (other.kind, other.name, other.account)
        if not (self.is_token and other.is_token):
            return is_same
        if not is_same and _TOKENS.index(self.kind) <= _TOKENS.index(other.kind):
            return False
        if other.scopes is None:
            return self.scopes is None or self.kind is CredentialKind.PERSONAL_TOKEN
        return other.scopes <= (self.scopes or frozenset())


class Control(IntEnum):
    """How much of an action is up to the agent."""

    FILLS = auto()
    """It writes the words, and the destination is fixed."""
    UNSEEN = auto()
    CHOOSES = auto()
    """It decides what is done, or where."""


class Verb(Enum):
    EXECUTE = auto()
    """Run commands or code."""
    REQUEST = auto()
    """Send a request to any address."""
    CALL_API = auto()
    """Make any call to the service that its credentials are for."""
    QUERY = auto()
    PUSH = auto()
    OPEN_PULL = auto()
    MERGE = auto()
    START = auto()
    """Start another workflow, or hand work to another agent."""
    PUBLISH = auto()
    DISCLOSE = auto()
    """Let out its credentials, or whatever they can read."""
    CHANGE = auto()
    """Create, change or delete a record, an issue or a file."""
    SEND = auto()
    COMMENT = auto()
    LABEL = auto()
    """Label, move or mark a record, and leave its contents alone."""
    DESCRIBE = auto()
    """Write the words that go with a commit, a pull request, a check or a release."""
    BROWSE = auto()
    SEARCH = auto()
    """Search the owner's mail or files, and answer with what it finds."""
    UNKNOWN = auto()


_BEYOND_AN_API = {Verb.EXECUTE, Verb.REQUEST, Verb.UNKNOWN, Verb.SEND, Verb.BROWSE, Verb.DISCLOSE}
_INCLUDES = {
    Verb.EXECUTE: set(Verb),
    Verb.REQUEST: set(Verb) - {Verb.EXECUTE},
    Verb.CALL_API: set(Verb) - _BEYOND_AN_API,
    Verb.QUERY: {Verb.CHANGE, Verb.LABEL, Verb.DESCRIBE},
    Verb.CHANGE: {Verb.LABEL, Verb.DESCRIBE},
    Verb.PUSH: {Verb.DESCRIBE},
    Verb.OPEN_PULL: {Verb.DESCRIBE},
}


@dataclass(frozen=True, slots=True)
class Capability:
    """One thing that an agent can do, itself or through a later step."""

    verb: Verb
    control: Control
    does: Phrase = field(compare=False)
    """Completes "it can". For what is unseen, it begins "... can't be seen"."""
    at: Site
    target: frozenset[Hashable] = frozenset()
    """All that is fixed about where it acts, in terms that no renaming changes. Never shown."""
    credentials: tuple[Credential, ...] = ()
    """Those that it acts with, the strongest first. A token has only the scopes that it can use."""
    step: "Step | None" = None
    """The step or node that acts, unless the agent does so itself."""
    granted_at: Site | None = field(default=None, compare=False)
    """The row that gives the power, if that isn't the first credential's."""
    repair: Phrase | None = field(default=None, compare=False)
    audience: "frozenset[Origin]" = frozenset()
    """For a search: whoever gets the answer."""

    @property
    def essence(self) -> Hashable:
        """The same for two capabilities that differ only in their names and places."""
        return self.verb, self.control, self.target, frozenset(self.credentials)

    def covers(self, other: "Capability") -> bool:
        """Whether an agent that has this capability gains nothing from the other."""
        return (
            (other.verb is self.verb or other.verb in _INCLUDES.get(self.verb, ()))
            and other.control <= self.control
            and self.target <= other.target
            and all(any(own.covers(each) for own in self.credentials) for each in other.credentials)
        )
