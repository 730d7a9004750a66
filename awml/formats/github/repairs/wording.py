"""The words of the changes that findings advise."""

import json
from collections.abc import Collection

from awml.automation.phrases import Phrase, Plain, Wording


class Change(Wording):
    """Those that are worked out from the workflow, and may have edits."""

    THROUGH_ENV = "pass {0} to the script through env"
    REPLACE = "replace {0} with {1}"
    REPLACE_IN = "replace {0} in {1} with {2}"
    ADD = "add {0} to {1}"
    REMOVE_FROM = "remove {0} from {1}"
    LIST_CORE = "list only {0} under tools.core in its {1}"
    SET_VARIABLE = "set {0} to {1} in its env"
    JOB_TOKEN = "give it ${{{{ github.token }}}} as {0}"
    PERMISSIONS = "set {0} in permissions"
    FORGET_CHECKOUT = "give the checkout persist-credentials: false"
    DROP_SECRETS = "remove {0} from its env"
    NAME_BOTS = 'name the apps in allowed_bots, as in "{0}"'
    LABEL = (
        "add labeled to the types of {1}, and run the job {2:q} only for a trusted author or on the"
        " label {0}"
    )
    GATE = "require this in the if: of the job {0:q}: {1}"
    SANDBOX = "run it in the {0} sandbox"
    DROP_SUDO = "set safety-strategy: drop-sudo"
    LIST_LABELS = "have it answer with labels, and let a step apply only those in a fixed list"


class Keeps(Wording):
    ALL = "it does all that it did"
    STRANGERS = "it still serves outsiders"
    ITEMS = "outsiders' {0} are still {1}"
    PEOPLE = "people start it as before"
    ON_LABEL = "it serves an outsider once a maintainer adds that label, which you must create"
    BY_MAINTAINERS = "a maintainer can still start it on anyone's item"
    MEMBERS = "it still serves members"
    OWN_BRANCHES = "it still follows the repository's own runs"
    BY_PEOPLE = "a maintainer can still start it"
    OTHER_TRIGGERS = "it still runs on {0}"


class Loses(Wording):
    OTHER_TOOLS = "it loses the tools that its prompt doesn't call for"
    CALLED_FOR = "it loses {0}, which its prompt calls for"
    WIDER_TOKEN = "it acts as github-actions, in this repository alone, and starts no workflow"
    CALLERS = "its callers must grant those permissions"
    PROJECT = "it no longer loads the project's settings and CLAUDE.md"
    APPS = "no other app can"
    OUTSIDERS = "outsiders and bots no longer start it"
    REPLIES = "outsiders' comments no longer start it"
    FORKS = "it no longer follows runs that outsiders start"
    RELAYS = "no bot or other workflow starts it by {0:or} any more"
    TRIGGERS = "it no longer runs on {0:or}"
    PUSHING = "it can only report, and no longer push or open pull requests"
    NETWORK = "its commands lose the network"
    WRITING = "its commands lose the network, and can't write files"


class Advice(Wording):
    """Those that a fact states."""

    REQUIRE_ASSOCIATION = "require this in {0}'s if: {1}"
    REQUIRE_OWN_BRANCH = (
        "require this in the job's if:"
        " github.event.workflow_run.head_repository.full_name == github.repository"
    )
    REQUIRE_OTHER_EVENT = "require this in the job's if: github.event.workflow_run.event != '{0}'"
    REMOVE_TRIGGER = "remove the trigger"
    REMOVE_ROLES = "remove roles from its .md file, and compile it again"
    REMOVE_TEMPLATE_LABEL = "take the label {0} out of the issue template"
    REMOVE_TEMPLATE_KEY = "take {0} out of the issue template"
    TEST_AUTHOR = "test who opened the pull request, or its head repository, and not the actor"
    COMPARE_WHOLE = """compare whole logins, as in contains(fromJSON('["NAME"]'), github.actor)"""
    UNSCHEDULE = (
        "start it by workflow_dispatch on an item that a maintainer has read, not on a schedule"
    )
    GIVE_ONE_ITEM = "have it read only the item that a maintainer names, and list no others"
    READ_THE_ITEM = "read the whole item, hidden text included, before you start the agent on it"
    USE_OWN_TOKEN = "give the step that fires this event the job's own token, which starts nothing"
    NAME_UPSTREAM = "name a workflow of this repository under workflows"
    NAME_STARTED = "write the name of the started workflow out"
    TRUST_CALLERS = "if no caller lets strangers in, add workflow_call to github.trusted_events"
    UNWRAP_CONDITION = "write that if: without ${{{{ }}}}, so that it is a test and not text"
    CORRECT_EXPRESSION = "correct the expression"
    TEST_PERMISSION = "test the permission in the job's if:, or make the step fail without it"
    HOLD_FOR_REVIEW = (
        "move the step that acts into a later job, whose environment has required reviewers and is"
        " listed under github.reviewed_environments in .awml.yaml"
    )
    CLOSE_THE_SET = "check its answer against a fixed list before the step uses it"
    NEVER_RUN = "use its answer only as data, and never run it"
    PASS_THROUGH_ENV = "pass {0} to the script through env"
    MOVE_CREDENTIALS = "move the steps that hold tokens or secrets into another job"
    CLONE = "clone {0} and add --with its folder, so that the workflow is read"
    SAY_WHAT = (
        "say what it does in .awml.yaml, as in github: {{steps: [{{name: {0}, does: {1}}}]}},"
        " or with {2} in place of {1}"
    )


# A comment's payload also has the issue, whose author mustn't be the one that is tested.
_INNERMOST_FIRST = "comment", "review", "pull_request", "issue", "discussion"


def require_trusted(authored: Collection[str], job: str = "the job") -> Phrase:
    """One test that keeps out the strangers who write any of these objects of a payload."""
    if not any(authored):
        return Advice.REMOVE_TRIGGER()
    return Advice.REQUIRE_ASSOCIATION(job, trusted_author(authored))


def trusted_author(authored: Collection[str]) -> str:
    tested = [f"github.event.{o}.author_association" for o in _INNERMOST_FIRST if o in authored]
    return f"""contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), {" || ".join(tested)})"""


def say_what(name: str, does: str = "chooses", others: str = "writes or nothing") -> Phrase:
    stating = Advice.SAY_WHAT(json.dumps(name, ensure_ascii=False), does, others)
    repository = name.rpartition("/.github/workflows/")[0]
    is_shared = "/" in repository
    return Plain.ANY((Advice.CLONE(repository), stating)) if is_shared else stating
