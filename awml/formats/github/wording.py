"""What findings and diagrams say of workflows."""

from awml.automation.phrases import Wording


class Who(Wording):
    """Whose text it is."""

    ANYONE_WHO = "anyone who {0}"
    FIRES = "anyone who can fire {0}"
    WRITES_AN_ITEM = "anyone who writes an issue or a pull request"
    RELAYED = "whoever writes what another automation sends here"
    PICKED = "strangers, on an item that a maintainer picks"


class How(Wording):
    """One row of the way that some text takes."""

    UNATTENDED = "this starts it with nobody looking"
    PICKS_NOTHING = "a maintainer starts it, and nobody picks the items"
    TEMPLATE_LABEL = "this template puts the label {0} on anyone's issue"
    TEMPLATE_SETS = "this template sets the {0} of anyone's issue"
    LABELS = "this sets a label with a token that starts workflows"
    ASSIGNS = "this assigns it with a token that starts workflows"
    OPENS_ISSUE = "this opens an issue with a token that starts workflows"
    COMMENTS = "this comments with a token that starts workflows"
    DISPATCHES = "this starts the workflow"
    DISPATCHED = "it is sent to the workflow that this starts"
    FETCHES = "{0} fetches {1}"
    MAY_FETCH = "{0} can't be read, and may fetch the item's text"
    CHECKS_OUT = "this checks out the pull request"
    INPUT = "it is passed as {0}"
    DEFAULT = "it is the default of {0}"
    VARIABLE = "it goes into ${0}"
    MATRIX = "it goes into the matrix"
    OUTPUT = "it becomes the output {0}"
    JOB_OUTPUT = "it leaves the job as {0}"
    PASTED = "it is pasted into a script"
    UPLOADED = "it is uploaded in an artifact"
    DOWNLOADED = "the artifact is downloaded here"
    RESTORED = "it is restored from a cache"
    PASSED_ON = "{0} passes it on"


class Does(Wording):
    """Completes "it can"."""

    DECIDE_MERGE = "decide that a pull request is merged"
    RUN_ANSWER = "have its answer run as code"
    TAKE_OVER = "take over a later step"
    FILL_IN = "fill in what {0} writes"
    CHOOSE = "choose what {0} does"


class Unseen(Wording):
    """Begins "... can't be seen"."""

    CALLER = "who calls this workflow"
    UPSTREAM = "what starts the workflow that it follows"
    STARTED = "which workflow this starts"
    CONDITION = "what this if: means"
    CHECK = "whether this check of access stops them"
    ADMITTED = "whom {0} lets through"
    FETCHED = "what {0} fetches"
    USE = "what {0} does with its answer"


class Flaw(Wording):
    ALWAYS_TRUE = "this is always true, since text or a line end stands outside the ${{{{ }}}}"
    PART_OF_A_LOGIN = "this compares only part of a name, and anyone can choose a login that passes"
    BOT_PUSHES = (
        "a fork's owner can have that bot push to the pull request, which makes it the actor"
    )
    LABELLED_ITEM = "once a maintainer has labelled it, its author can edit it"
    LABELLED_THREAD = "once a maintainer has labelled it, anyone can comment on it"
    LABEL_OF_A_TEMPLATE = "an issue template puts this label on anyone's issue"


class Title(Wording):
    STEP = "the step {0:q}"
    JOB = "the job {0:q}"
    AGENT = "{0} in {1}"
    CALLERS_EVENT = "{0} in {1}"
