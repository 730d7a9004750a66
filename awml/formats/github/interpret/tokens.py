"""Tokens and secrets, and what each can write."""

from collections.abc import Iterable
from dataclasses import replace

from awml.automation.capabilities import Capability, Credential, CredentialKind
from awml.automation.knowledge.models import is_only_for_a_model
from awml.automation.phrases import Phrase
from awml.automation.scripts.values import Owner, Value
from awml.automation.sites import Site
from awml.formats.github.knowledge.api import GithubOperation
from awml.formats.github.syntax.workflow import MappingNode, mapping_of, text_of

APP_SCOPES = frozenset(("contents", "issues", "pull-requests"))
EVERY_SCOPE = APP_SCOPES | {"actions", "checks", "discussions", "packages", "statuses"}
_ONLY_COMMENTING = {"issues", "pull-requests", "discussions"}


def _may_write(level: object) -> bool:
    """Whether a word under `permissions` may grant writing, as any unknown word may."""
    return text_of(level).lower() not in ("", "none", "read", "read-all")


def declared_token(holder: MappingNode, otherwise: Credential) -> Credential:
    """The job's token under a workflow's or a job's `permissions`, if it has any."""
    permissions = holder.fields.get("permissions")
    if permissions is None:
        return otherwise
    levels = mapping_of(permissions)
    scopes = frozenset(text_of(scope) for scope, level in levels.items() if _may_write(level))
    if _may_write(permissions):
        scopes = EVERY_SCOPE | {"id-token"}
    at = holder.site.at("permissions", key=True)
    return Credential(CredentialKind.JOB_TOKEN, scopes=scopes, at=at)


def default_token(setting: str) -> Credential:
    scopes = {"read": frozenset[str](), "write": EVERY_SCOPE}.get(setting)
    return Credential(CredentialKind.JOB_TOKEN, scopes=scopes)


def app_token(maker: str, at: Site | None, scopes: frozenset[str] = EVERY_SCOPE) -> Credential:
    """`maker` is the action that makes the token, if that is known."""
    return Credential(CredentialKind.APP_TOKEN, maker, scopes, at=at)


def capped(token: Credential, callers: Credential | None) -> Credential:
    """A called workflow can only lower its caller's permissions."""
    if callers is None or callers.scopes is None or token.scopes is None:
        return token
    return replace(token, scopes=token.scopes & callers.scopes)


def secret(name: str) -> Value:
    credential = Credential(CredentialKind.SECRET, name.upper())
    return Value(taints={credential: None}, owner=Owner.MAINTAINER)


def as_token(credential: Credential) -> Credential:
    """A secret that is used on GitHub is a personal token, which `permissions` doesn't limit."""
    if credential.is_token:
        return credential
    return replace(credential, kind=CredentialKind.PERSONAL_TOKEN, scopes=EVERY_SCOPE)


def held_as(name: str, value: Value) -> list[Credential]:
    """The credentials in a variable or an input, apart from those for a model."""
    plain = name.lower().replace("-", "_")
    is_token = plain.startswith(("gh_", "github_", "repo_token", "token")) and "token" in plain
    found = []
    for credential in value.carried(Credential):
        if credential.is_token:
            found.append(credential)
        elif not is_only_for_a_model(name) and not is_only_for_a_model(credential.name):
            found.append(as_token(credential) if is_token else credential)
    return found


def is_worth_stealing(credential: Credential) -> bool | None:
    if credential.scopes is None:
        return None
    return not credential.is_token or bool(credential.write_scopes)


def does_more_than_comment(credential: Credential) -> bool:
    """Whether it is a secret, or a token that can do more than comment and label."""
    return not credential.is_token or not _ONLY_COMMENTING.issuperset(credential.write_scopes)


def permits(credential: Credential, operation: GithubOperation) -> bool | None:
    if credential.scopes is None:
        return None
    return not credential.scopes.isdisjoint(operation.scopes)


def strongest(credentials: Iterable[Credential]) -> list[Credential]:
    return sorted(dict.fromkeys(credentials), key=lambda each: -len(each.write_scopes))


def usable(credentials: Iterable[Credential]) -> tuple[Credential, ...]:
    """Those that may give their holder some power, the strongest first."""
    return tuple(each for each in strongest(credentials) if is_worth_stealing(each) is not False)


def narrowed(token: Credential, operation: GithubOperation) -> Credential:
    """The token with only the scopes that the operation can use."""
    if token.scopes is None:
        return token
    return replace(token, scopes=token.scopes.intersection(operation.scopes))


def capability_of(
    operation: GithubOperation, site: Site, token: Credential | None, repair: Phrase | None = None
) -> Capability:
    """Of an operation that has a verb."""
    assert operation.verb
    credentials = (narrowed(token, operation),) if token and operation.scopes else ()
    return Capability(
        operation.verb,
        operation.control,
        operation.does,
        site,
        credentials=credentials,
        repair=repair,
    )
