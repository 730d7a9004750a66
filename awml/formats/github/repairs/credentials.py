"""Take from an agent the credentials, and the rights of its token, that no step needs."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from awml.automation.agents.tools import Family, Tool
from awml.automation.capabilities import Credential, CredentialKind
from awml.automation.phrases import Phrase, Plain
from awml.automation.sites import Site
from awml.fix import Fix
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.actions import ActionRole, actions
from awml.formats.github.repairs.subject import Setup, Subject, command_of, fix_in, key_before
from awml.formats.github.repairs.wording import Change, Loses
from awml.formats.github.syntax.workflow import JobStep, MappingNode, mapping_of
from awml.source.editing.path_edits import Code, PathEdit, RemoveValue, SetValue

_JOB_TOKEN = "${{ github.token }}"
_TOKEN_VARIABLES = "GH_TOKEN", "GITHUB_TOKEN"
_IS_JOB_TOKEN = r"(?i)\s*(?:\$\{\{\s*(?:github\.token|secrets\.github_token)\s*\}\})?\s*"
_MAY_PUSH = (
    r"(?i)(?<!\.)push|\bgit commit|\.(?:sh|py|[mc]?[jt]s|rb)\b|\b(?:npm|pnpm|yarn|bun) run|\bmake\b"
)
_MAY_CHANGE_CONTENTS = (
    r"(?i)\bpr (?:merge|create)|pulls\.(?:merge|create\b)|release|dispatch|\bgh repo|graphql"
    r"|rest\.(?:git|repos)\.(?!get|list|compare)|/(?:contents|git|merges?)\b"
)
_OF_A_VENDOR = (
    r"(?i)anthropic|claude|openai|codex|gemini|google|gcp|vertex|aws|azure|copilot|qwen|otel|proxy"
    r"|^gh_token|^github_token"
)
"""Variables that an agent may read by itself."""
_CHANGING_NOTHING = (
    ActionRole.PREPARES,
    ActionRole.CHECKS_OUT,
    ActionRole.UPLOADS,
    ActionRole.DOWNLOADS,
    ActionRole.MAKES_TOKEN,
    ActionRole.SIGNS_IN,
    ActionRole.FETCHES,
)
_SCOPES = {"issue": "issues", "label": "issues", "pr": "pull-requests"}


class Lessening:
    """All that can go, for an agent that isn't meant to push and that has some tools."""

    def __init__(self, subject: Subject, setup: Setup, tools: Sequence[Tool]) -> None:
        self.held = list(setup.credentials)
        """What the agent is left with."""
        self.changes: list[Phrase] = []
        self.loses: Phrase | None = None
        self.at: Site | None = None
        self._subject, self._setup, self._step, self._tools = subject, setup, setup.step, tools
        self._edits: list[PathEdit] = []
        self._entries: dict[tuple[JobStep, str], dict[str, object]] = {}
        """New values under a step's `with` or `env`. None removes one."""
        self._others = [each for each in subject.job.steps if each is not subject.step]
        self._inherited = subject.workflow.env | subject.job.env
        if setup.step is subject.step:
            self._set_permissions(takes_over=self._use_job_token())
            self._forget_checkouts()
            self._drop_secrets()

    def fixes(self) -> list[Fix]:
        edits = list(self._edits)
        for (step, key), entries in self._entries.items():
            path, old = step.site.at(key).path, mapping_of(step.fields.get(key))
            if not old:
                edits.append(
                    SetValue(path, entries, "uses" if step.uses else key_before(step, "run"))
                )
            elif old.keys() == entries.keys() and all(each is None for each in entries.values()):
                edits.append(RemoveValue(path))
            else:
                edits += (
                    RemoveValue((*path, name)) if value is None else SetValue((*path, name), value)
                    for name, value in entries.items()
                )
        return fix_in(self._subject.step.site.source, edits)

    def set_variable(self, name: str, value: str) -> None:
        """In the agent's step, whose `env` must be edited all at once."""
        self._set(self._step, "env", name, Code(value))

    def set_input(self, name: str, value: str) -> None:
        if self._step.child("with").text(name) != value:
            self._set(self._step, "with", name, Code(value))

    def _set(self, step: JobStep, key: str, name: str, value: object) -> None:
        self._entries.setdefault((step, key), {})[name] = value
        self.at = self.at or step.site.at(key, name)

    def _given(self) -> str:
        """All that the agent's step is then given, in lower case."""
        variables = {name: each.text for name, each in (self._inherited | self._step.env).items()}
        inputs = {name: each.text for name, each in self._step.inputs.items()}
        changed = (
            self._entries.get((self._step, "env"), {}),
            self._entries.get((self._step, "with"), {}),
        )
        texts = (
            *(variables | changed[0]).values(),
            *(inputs | changed[1]).values(),
            self._step.text("run"),
        )
        return " ".join(map(str, texts)).lower()

    def _is_given(self, credential: Credential) -> bool:
        given = self._given()
        if credential.kind is CredentialKind.JOB_TOKEN:
            is_named = "github.token" in given or "secrets.github_token" in given
            return is_named or self._setup.entry.job_token or self._setup.entry.exposes_job_token
        if credential.kind is CredentialKind.APP_TOKEN:
            is_its_own = credential.name == self._step.action and "github.token" not in given
            return is_its_own or bool(re.search(r"outputs\.[\w-]*token", given))
        return bool(re.search(rf"secrets\.{re.escape(credential.name.lower())}\b", given))

    def _is_on_disk(self, credential: Credential) -> bool:
        for step in self._checkouts():
            token = step.child("with").text("token").lower()
            if (step, "with") not in self._entries and (
                credential.kind is CredentialKind.JOB_TOKEN
                if re.fullmatch(_IS_JOB_TOKEN, token)
                else credential.name.lower() in token or credential.kind is CredentialKind.APP_TOKEN
            ):
                return True
        return False

    def _let_go(self, kinds: Sequence[CredentialKind]) -> None:
        """Of those that are no longer anywhere within its reach."""
        self.held = [
            each
            for each in self.held
            if each.kind not in kinds or self._is_given(each) or self._is_on_disk(each)
        ]

    def _checkouts(self) -> list[JobStep]:
        """Those before the agent that leave their token on disk."""
        return [
            step
            for step in self._subject.job.steps[: self._step.index]
            if (row := actions().get(step.action)) and row.role is ActionRole.CHECKS_OUT
            if step.child("with").text("persist-credentials") != "false"
        ]

    def _use_job_token(self) -> bool:
        """Whether it takes the place of a personal or app token."""
        entry, step = self._setup.entry, self._step
        wider = CredentialKind.PERSONAL_TOKEN, CredentialKind.APP_TOKEN
        # Copilot signs in to its model with the same variables.
        if not any(each.kind in wider for each in self.held) or "Copilot" in entry.name:
            return False
        if self._subject.workflow in self._subject.repository.callees and self._lacks_scopes():
            return False  # It couldn't start with more permissions than its callers give it.
        given = {("env", name): (self._inherited | step.env).get(name) for name in _TOKEN_VARIABLES}
        if "github_token" in entry.tokens:
            given["with", "github_token"] = step.inputs.get("github_token")
        places = [
            at for at, each in given.items() if each and not re.fullmatch(_IS_JOB_TOKEN, each.text)
        ]
        if entry.app_token and "github_token" in entry.tokens and "github_token" not in step.inputs:
            if "allowed_non_write_users" in step.inputs:
                return False  # With a token of its own, that input would start to admit strangers.
            places.append(("with", "github_token"))
        for key, name in places:
            self._set(step, key, name, Code(_JOB_TOKEN))
        if places:
            self.changes.append(Change.JOB_TOKEN(tuple(name for _, name in places)))
            self.loses = Loses.WIDER_TOKEN()
            self._let_go(wider)
        return bool(places)

    def _lacks_scopes(self) -> bool:
        levels = _holder_of(self._subject).child("permissions")
        needed = _scopes_used(self._tools).items()
        return any(levels.text(scope) not in (level, "write") for scope, level in needed)

    def _set_permissions(self, *, takes_over: bool) -> None:
        job, workflow = self._subject.job, self._subject.workflow
        holder = _holder_of(self._subject)
        old = mapping_of(holder.fields.get("permissions"))
        token = next((c for c in self.held if c.kind is CredentialKind.JOB_TOKEN), None)
        is_needed = any(_may_write_contents(each, self._subject) for each in self._others)
        new = dict(old)
        if not old and not is_needed and (takes_over or (token and token.scopes)):
            new = {"contents": "read", "issues": "write", "pull-requests": "write"}
        if old.get("contents") == "write" and not is_needed and (token or takes_over):
            new["contents"] = "read"
        if new and takes_over:
            new |= {
                s: level for s, level in _scopes_used(self._tools).items() if new.get(s) != "write"
            }
        if new and (token or takes_over):
            writes = frozenset(str(scope) for scope, level in new.items() if level == "write")
            kept = replace(token or Credential(CredentialKind.JOB_TOKEN), scopes=writes)
            self.held = [*(each for each in self.held if each is not token), kept]
        if not (
            changed := {scope: level for scope, level in new.items() if old.get(scope) != level}
        ):
            return
        if "workflow_call" in workflow.subscriptions and set(changed) != {"contents"}:
            self.loses = Plain.ALL(tuple(filter(None, (self.loses, Loses.CALLERS()))))
        self.changes.append(Change.PERMISSIONS(tuple(f"{s}: {v}" for s, v in changed.items())))
        self.at = self.at or holder.site.at("permissions", key=True)
        if old and (holder is job or len(workflow.jobs) == 1):
            self._edits += (
                SetValue(holder.site.at("permissions", s).path, changed[s]) for s in changed
            )
        else:
            self._edits.append(
                SetValue(job.site.at("permissions").path, new, key_before(job, "steps"))
            )

    def _forget_checkouts(self) -> None:
        if any(_may_push(each, self._subject) for each in self._others):
            return
        can_push = any(
            "contents" in (c.scopes or ()) for c in self.held if c.kind is CredentialKind.JOB_TOKEN
        )
        for step in self._checkouts():
            if can_push or not re.fullmatch(_IS_JOB_TOKEN, step.child("with").text("token")):
                self._set(step, "with", "persist-credentials", False)
                self.changes.append(Change.FORGET_CHECKOUT())
                self._let_go([*{each.kind for each in self.held} - {CredentialKind.CLOUD}])

    def _drop_secrets(self) -> None:
        """Only if no tool could have a use for one. A job's own stay for its other steps."""
        step = self._step
        if not all(map(_needs_no_secret, self._tools)):
            return
        elsewhere = self._setup.prompt() + repr(
            {k: v for k, v in step.fields.items() if k != "env"}
        )
        secrets = [each.name.lower() for each in self.held if each.kind is CredentialKind.SECRET]
        unused = [
            name
            for name, value in (self._inherited | step.env).items()
            if name not in elsewhere and not re.search(_OF_A_VENDOR, name)
            if any(f"secrets.{each}" in value.text.lower() for each in secrets)
        ]
        for name in unused:
            self._set(step, "env", name, "" if name in self._inherited else None)
        if unused:
            self.changes.append(Change.DROP_SECRETS(tuple(unused)))
            self._let_go([CredentialKind.SECRET])


def has_token_for_gh(subject: Subject, setup: Setup) -> bool:
    variables = subject.workflow.env | subject.job.env | subject.step.env | setup.step.env
    is_set = any(variables[name].text for name in _TOKEN_VARIABLES if name in variables)
    logs_in = re.search(r"auth login|G\w+_TOKEN=", subject.job.written)
    return bool(is_set or logs_in or setup.entry.tokens or setup.entry.job_token)


def is_withheld(command: str, subject: Subject) -> bool:
    """Whether a command writes to a sort of item that `permissions` has chosen to leave out."""
    levels = _holder_of(subject).child("permissions")
    writable = {scope for scope in _SCOPES.values() if levels.text(scope) == "write"}
    words = command.split()
    writes = words[0] == "gh" and words[1] in _SCOPES and api.for_gh(words[1:]).verb
    return bool(writable and writes) and _SCOPES[words[1]] not in writable


def _holder_of(subject: Subject) -> MappingNode:
    """Where the job's permissions are written, if anywhere."""
    return subject.job if "permissions" in subject.job.fields else subject.workflow


def _code_of(step: JobStep, subject: Subject) -> str:
    """With the text of each shell script that it runs in place of that script's name."""
    used = (source for source, users in subject.repository.users.items() if step in users)
    scripts = [each for each in used if each.file.endswith(".sh")]  # Others import by any name.
    written = step.text("run") + step.child("with").text("script")
    code = "\n".join([written, *(each.text for each in scripts)])
    for each in scripts:
        code = re.sub(rf"(?<![\w.-]){re.escape(os.path.basename(each.file))}\b", "", code)
    return code


def _ships(step: JobStep) -> bool:
    """Whether it is an action that may change the repository's contents."""
    if not step.action or step.action == "actions/github-script":
        return False
    row = actions().get(step.action)
    if row and row.role is ActionRole.WRITES and row.operation:
        return api.named(row.operation).scopes[:1] == ("contents",)
    return not (row and row.role in _CHANGING_NOTHING)


def _may_push(step: JobStep, subject: Subject) -> bool:
    return _ships(step) or bool(re.search(_MAY_PUSH, _code_of(step, subject)))


def _may_write_contents(step: JobStep, subject: Subject) -> bool:
    return _may_push(step, subject) or bool(
        re.search(_MAY_CHANGE_CONTENTS, _code_of(step, subject))
    )


def _needs_no_secret(tool: Tool) -> bool:
    if tool.family is Family.SHELL:
        return bool(re.fullmatch(r"(?:gh|git) .*|\w+", command_of(tool)))
    return tool.family not in (Family.SERVERS, Family.UNSEEN, Family.WEB)


def _scopes_used(tools: Sequence[Tool]) -> dict[str, str]:
    """The permissions with which the job's token does what a wider one did."""
    levels: dict[str, str] = {}
    for tool in tools:
        program, noun, verb, *_ = *command_of(tool).split(), "", "", ""
        if tool.family is Family.SHELL and program == "gh":
            scope = "actions" if noun == "run" else _SCOPES.get(noun, "issues")
            writes = noun in _SCOPES and (not verb or api.for_gh([noun, verb]).verb)
            levels[scope] = "write" if writes else levels.get(scope, "read")
        elif tool.family in (Family.GITHUB, Family.COMMENT, Family.LABEL):
            levels |= dict.fromkeys(_SCOPES.values(), "write")
    return levels
