"""The credentials that a known agent holds, and those of them that it can let out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from awml.automation.agents.configuration import Configuration, Given, RuleMatch
from awml.automation.agents.tools import Family, Tool
from awml.automation.capabilities import Capability, Control, Credential, CredentialKind, Verb
from awml.automation.knowledge.models import is_only_for_a_model
from awml.automation.scripts.values import Value, derived
from awml.formats.github.interpret.agents.abilities import Ability, Access
from awml.formats.github.interpret.agents.capabilities import reaches_further
from awml.formats.github.interpret.agents.wording import AgentDoes, AgentRepair, AgentUnseen
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.runner import is_in_workspace
from awml.formats.github.interpret.runs import Leaks
from awml.formats.github.interpret.tokens import (
    APP_SCOPES,
    app_token,
    as_token,
    does_more_than_comment,
    held_as,
    strongest,
)

_USING_A_TOKEN = Family.SHELL, Family.GITHUB, Family.PUSH, Family.WEB
_FROM_NARROWEST = "project-files", "workspace", "workspace-by-default"


def _outlives_the_job(credential: Credential) -> bool:
    """A token that can only comment and label isn't worth counting."""
    return credential.kind is not CredentialKind.JOB_TOKEN and does_more_than_comment(credential)


def _login(given: Given) -> Credential:
    """If only a variable of the repository asks for it, that setting decides whether it exists."""
    is_sure = given.value.truth or given.value.carried(Credential)
    return Credential(CredentialKind.CLOUD, scopes=frozenset() if is_sure else None, at=given.site)


@dataclass
class Holdings:
    configuration: Configuration
    matches: list[RuleMatch]
    tools: Sequence[Tool]
    able: Sequence[tuple[Ability, Tool]]
    context: StepContext

    def held(self) -> tuple[Credential, ...]:
        """Those that its tools can act with."""
        entry = self.configuration.entry
        if entry.hosted:
            return (app_token(entry.name, self.configuration.site, APP_SCOPES),)
        is_general = self._is_general()
        # The token that its action takes replaces the one that git has.
        uses_gits = not (self._given_tokens() or self._has_app()) and any(
            tool.family in _USING_A_TOKEN for _, tool in self.able
        )
        on_disk = self._on_disk() if is_general or uses_gits else []
        found = [*self._tokens(), *self._logins(), *self._in_environment(), *on_disk]
        return self._without_keys(found + (self._beside() if is_general else []))

    def _is_general(self) -> bool:
        return any(each in (Access.SHELL, Access.NETWORK, Access.HOOKS) for each, _ in self.able)

    def _given_tokens(self) -> list[Value]:
        given = self.configuration.given(self.configuration.entry.tokens)
        return [each.value for each in given if each.value.truth is not False]

    def _has_app(self) -> bool:
        is_turned_off = any(each.rule.without_app_token for each in self.matches)
        return self.configuration.entry.app_token and not is_turned_off

    def _tokens(self) -> list[Credential]:
        """Those that its action takes."""
        job = self.context.runner.token
        if given := self._given_tokens():
            return list(map(as_token, given[0].carried(Credential)))
        if self._has_app() and "id-token" in (job.scopes or ()):
            at = job.at and job.at.quoting("id-token: write")
            return [app_token(self.context.step.action, at, APP_SCOPES)]
        return [job] if self.configuration.entry.job_token else []

    def _beside(self) -> list[Credential]:
        """Those of the processes around it, which a sandbox hides."""
        entry = self.configuration.entry
        is_confined = entry.sandboxed_shell and not self._is_general()
        found = [] if is_confined else self.context.credentials_in_reach()
        return [*found, self.context.runner.token] if entry.exposes_job_token else found

    def _logins(self, *, surely: bool = False) -> list[Credential]:
        can_sign_in = "id-token" in (self.context.runner.token.scopes or ())
        asked = (match.given for match in self.matches if match.rule.signs_in and can_sign_in)
        logins = map(_login, filter(None, asked))
        return [each for each in logins if not surely or each.scopes is not None]

    def _in_settings(self) -> list[Credential]:
        entry = self.configuration.entry
        givens = self.configuration.given((*entry.config, *entry.arguments, *entry.variables))
        values = (each.value for each in givens)
        return [c for v in values for c in held_as("token" if "GITHUB_" in v.text else "", v)]

    def _in_environment(self) -> list[Credential]:
        return [*self.context.credentials(), *self._in_settings()]

    def _on_disk(self) -> list[Credential]:
        return held_as("", Value(taints=self.context.runner.disk_taint))

    def _model_keys(self) -> list[Credential]:
        """The secrets that are given as its model's key."""
        listed = self.configuration.entry.model_keys
        named = [(name, each[-1].value) for name, each in self.configuration.by_name.items()]
        return [
            credential
            for name, value in (*named, *self.context.tainted_variables().items())
            for credential in value.carried(Credential)
            if name in listed or is_only_for_a_model(name) or is_only_for_a_model(credential.name)
            if not credential.is_token
        ]

    def _without_keys(self, found: list[Credential]) -> tuple[Credential, ...]:
        """What the agent takes as its model's key is no more than that under another name."""
        keys = self._model_keys()
        if any(match.rule.asks_a_cloud and match.is_sure for match in self.matches):
            keys += (each for each in found if each.kind is CredentialKind.CLOUD)
        return tuple(dict.fromkeys(each for each in found if each not in keys))

    def _readers(self) -> Iterator[tuple[Tool, str]]:
        """Each tool that can show a credential, and what it is kept to. Nothing, if empty."""
        limits = {match.rule.reads_within for match in self.matches if match.is_proved}
        limit = next((each for each in _FROM_NARROWEST if each in limits), "")
        for tool in self.tools:
            is_listed = tool.holder in self.configuration.entry.allow and not tool.detail
            if tool.family is Family.SHELL:
                yield tool, ""
            elif tool.shows_contents:
                yield tool, "" if is_listed and limit == "workspace-by-default" else limit

    def _within(self, limit: str) -> list[Credential]:
        runner, logins = self.context.runner, self._logins(surely=True)
        if not limit:
            near = [*self._tokens(), *self._in_environment(), *self._beside()]
            return [*near, *logins, *self._on_disk()]
        files = (value for path, value in runner.files.items() if is_in_workspace(path))
        found = held_as("", derived(*files))
        if limit != "workspace-by-default":
            found += self._in_settings()  # Its action writes them to a file.
        if limit != "project-files":
            # Git keeps its token in the workspace, and some logins are kept there too.
            in_files = derived(*runner.files.values()).carried(Credential)
            found += (each for each in (*self._on_disk(), *logins) if each not in in_files)
            found += self._tokens() if runner.checkout and self._has_app() else ()
        return found

    def _lookups(self) -> Iterator[tuple[Tool, Credential]]:
        """The tools that read whatever a token can, outside this repository too."""
        tokens = [*self._tokens(), *self._in_environment()]
        for ability, tool in self.able:
            reads = tool.family is Family.GITHUB and not getattr(ability, "verb", True)
            for token in filter(reaches_further, tokens):
                is_personal = token.kind is CredentialKind.PERSONAL_TOKEN
                if tool.family is Family.LOOKUP or (reads and is_personal):
                    yield tool, token

    def leaks(self) -> Leaks:
        """What it can let out, once its free text is published."""
        entry, site = self.configuration.entry, self.configuration.site
        readers = [] if entry.hosted else list(self._readers())
        limits = dict.fromkeys(limit for _, limit in readers)
        found = strongest(self._without_keys([c for each in limits for c in self._within(each)]))
        leak = Capability(
            Verb.DISCLOSE,
            Control.CHOOSES,
            AgentDoes.LET_OUT(),
            site,
            repair=AgentRepair.KEEP_AWAY(),
        )
        lasting = tuple(filter(_outlives_the_job, found))
        leaks = Leaks(lasting=replace(leak, credentials=lasting) if lasting else None)
        if not lasting and (lookup := next(self._lookups(), None)):
            does, repair = AgentDoes.DISCLOSE(), lookup[0].repair or leak.repair
            leaks.lasting = replace(leak, does=does, credentials=lookup[1:], repair=repair)
        job = next((each for each in found if each.kind is CredentialKind.JOB_TOKEN), None)
        if job and job.scopes is None:
            does, repair = AgentUnseen.PERMISSIONS(), AgentRepair.DECLARE_PERMISSIONS()
            leak = replace(leak, control=Control.UNSEEN, does=does, repair=repair)
        if job and (job.scopes is None or "contents" in job.scopes):
            leaks.expiring = replace(leak, credentials=(job,))
        if "" in limits and self._model_keys() and not entry.hides_model_key:
            leaks.key = Capability(Verb.DISCLOSE, Control.FILLS, AgentDoes.LET_OUT_KEY(), site)
        return leaks
