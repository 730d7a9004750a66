"""Each change that can be advised, in the editor's words, with what it keeps and loses."""

from typing import NamedTuple

from awml.automation.phrases import Name, Phrase, Wording
from awml.automation.repairs import Cost
from awml.automation.sites import Site
from awml.formats.n8n.knowledge.labels import label_of

Keys = tuple[tuple[str, ...], ...]
"""Some parameters of a node, each by the keys that lead to it."""
MATCHING = ("columns", "matchingColumns")
"""Stands for the value of the column that picks a row."""

_SHOW_THE_CALL = (
    'paste `{{{{ JSON.stringify($tool.parameters) }}}}` into its "Message" as an Expression'
)
_REVIEW = (
    "have a person approve each use of {0:whole}: click + on the line from the agent to the tool, "
    'choose "Add human review step", pick Slack, Gmail or Telegram, address it to yourself, and '
    f"{_SHOW_THE_CALL}, so that you see {{1:whole}}"
)
_APPROVE = (
    "have a person approve each run of {0:whole}: just before it, add a Slack, Gmail or Telegram "
    'node with the operation "Send and Wait for Response", address it to yourself, and have its '
    '"Message" show {1:whole}'
)


class Change(Wording):
    """The first name lists the nodes or fields to change."""

    ACCEPT = "accept this warning, if a misled AI could do little harm with {0:whole}"

    MEND = "make the approval {0:whole} hold: {1:all}"
    REVIEW = _REVIEW
    RENEW_AND_REVIEW = (
        "replace {2:whole} with a new AI Agent node, since this version can't wait for a "
        "review, then " + _REVIEW
    )
    MOVE_AND_REVIEW = (
        "move {0:whole} to the main agent, since {2:whole} can't wait for a review, then " + _REVIEW
    )
    APPROVE = _APPROVE
    APPROVE_AND_REFILL = (
        _APPROVE + ", then drag the values into {2:whole} again from the earlier nodes, since an "
        "approval passes on only the answer"
    )

    NAME_THE_FILE = (
        "replace the AI's part of {0:whole} with "
        "`{{{{ $execution.id }}}}-{{{{ $itemIndex }}}}`, keeping the file's ending and giving "
        "each file its own name"
    )
    PICK_THE_PLACE = "set {0:whole} to one fixed choice"
    USE_THE_MAIL = "replace what is in {0:whole} with {2:q}, dragged in from {1:q}"
    ANSWER_THE_SENDER = (
        "if it only answers whoever wrote, replace what is in {0:whole} with the sender's "
        "address, dragged in from {1:q}"
    )
    PASS_PARAMETERS = (
        "in {0:whole}, put {1}1, {1}2 and so on in place of the AI's values, and list those values "
        'under "Options" in "Query Parameters"'
    )
    FIX_RECIPIENT = "in place of the AI's choice, put a fixed recipient in {0:whole}"
    FIX_VALUE = "in place of the AI's choice, put a fixed value in {0:whole}"
    MATCH_ON_A_KEY = "in {0:whole}, set {1:q} to a column whose value doesn't come from the AI"
    STOP_EVALUATING = "change {0:whole} so that none of the AI's text is run as code"
    REPLACE_SQL_AGENT = (
        "replace {0:whole} with a new AI Agent node whose database tools run queries that you write"
    )
    DISCONNECT = "disconnect {0:whole}"

    AUTHENTICATE_CALLER = (
        'set "Authentication" in {0:whole} to "Header Auth" and give the key only to your own '
        "systems, which doesn't help if they pass on customers' messages"
    )
    AUTHENTICATE_CLIENT = (
        'set "Authentication" in {0:whole} to "Bearer Auth" and give the key only to your own AI, '
        "which doesn't help if that AI reads customers' messages"
    )
    AUTHENTICATE_VISITOR = (
        'set "Authentication" in {0:whole} to "Basic Auth" and give the password only to people '
        "you trust, which doesn't help if they pass on customers' messages"
    )
    CLOSE_CHAT = (
        'in {0:whole}, turn off "Make Chat Publicly Available", or set "Authentication" to "Basic '
        "Auth\" for people you trust, which doesn't help if they pass on customers' messages"
    )
    RESTRICT_BOT = "let only people you trust use {0:whole}: {1:all}"
    TEST_THE_SENDER = (
        'add an If node right after {0:whole} that tests whether the message\'s "from" is equal '
        "to your own number, and go on only from its true output"
    )


class Part(Wording):
    """What goes into a change's sentence."""

    FIELD = "{0:q} in {1:whole}"
    IN_A_PARAMETER = (
        'paste the "Workflow JSON" of {0:q} onto an empty canvas, change it there, and copy it '
        "back: {1}"
    )
    THE_TEXT = "what the AI wrote"
    THE_PROMPT = "all that the AI is given"
    THE_VALUE = "the value of {0:q}"
    THE_ANSWER = "the whole answer of {0:q}"
    THE_MATCH = "the value of the column to match on"
    THE_SEARCH = "what the AI has {0:q} search for"

    ASK_A_FIXED_PERSON = "address it to yourself, since it now asks the stranger"
    ASK_ELSEWHERE = "replace it with a review by Slack, Gmail or Telegram that goes to yourself"
    TEST_THE_ANSWER = "go on only from the true output of an If node that tests for a yes"
    WAIT_FOR_YES = (
        'remove any "Limit Wait Time", and under "Settings" set "On Error" to "Stop Workflow"'
    )
    SHOW = 'have its "Message" show {0:whole}'
    SHOW_THE_CALL = _SHOW_THE_CALL + ", so that you see what the AI chose"

    RENEW_BOT = "replace it with a new Telegram Trigger, since this version ignores restrictions"
    LIST_USERS = 'under "Additional Fields" add "Restrict to User IDs" with their IDs'
    STOP_DOWNLOADS = (
        'turn off "Download Images/Files", which lets anyone\'s files through, and get them with a '
        "later Telegram node"
    )


class Keeps(Wording):
    AS_IT_IS = "the workflow stays as it is"
    EVERYTHING = "the AI can still do all that it does now"
    FILES = "files are still saved"
    CONTENT = "the AI still writes the content"
    ANSWERS = "senders still get their answer"
    THIS_MAIL = "it still acts on the mail that came in"
    VALUES = "the AI still supplies the values"
    THE_REST = "the rest works as before"
    OWN_USE = "it works as before for you"


class Loses(Wording):
    SPEED = "it waits for your yes each time"
    NAMES = "the AI no longer names them, and any node that uses the old name needs the new one"
    PLACE = "it no longer chooses where that goes"
    OTHER_MAIL = "it can touch no other mail"
    OTHERS = "it can write to nobody else"
    RECIPIENTS = "the AI no longer chooses who gets the message"
    QUERIES = "it can run no other query"
    CHOICE = "the AI no longer decides that value"
    ROWS = "the AI no longer picks the row"
    CODE = "the AI can run no code"
    TOOLS = "the AI can no longer use what you disconnect"
    STRANGERS = "nobody else can use it"


class Price(NamedTuple):
    cost: Cost
    keeps: Keeps
    loses: Loses | None = None


_WAITS = Price(Cost.WAITING, Keeps.EVERYTHING, Loses.SPEED)
_SHUTS_OUT = Price(Cost.STRANGERS, Keeps.OWN_USE, Loses.STRANGERS)
PRICES = {
    Change.ACCEPT: Price(Cost.NOTHING, Keeps.AS_IT_IS),
    Change.MEND: Price(Cost.NOTHING, Keeps.EVERYTHING),
    Change.NAME_THE_FILE: Price(Cost.UNUSED_TOOLS, Keeps.FILES, Loses.NAMES),
    Change.PICK_THE_PLACE: Price(Cost.UNUSED_TOOLS, Keeps.CONTENT, Loses.PLACE),
    Change.USE_THE_MAIL: Price(Cost.UNUSED_TOOLS, Keeps.THIS_MAIL, Loses.OTHER_MAIL),
    Change.ANSWER_THE_SENDER: Price(Cost.UNUSED_TOOLS, Keeps.ANSWERS, Loses.OTHERS),
    Change.PASS_PARAMETERS: Price(Cost.UNUSED_TOOLS, Keeps.VALUES, Loses.QUERIES),
    Change.AUTHENTICATE_CLIENT: Price(Cost.UNUSED_CREDENTIALS, Keeps.OWN_USE, Loses.STRANGERS),
    Change.REVIEW: _WAITS,
    Change.RENEW_AND_REVIEW: _WAITS,
    Change.MOVE_AND_REVIEW: _WAITS,
    Change.APPROVE: _WAITS,
    Change.AUTHENTICATE_CALLER: _SHUTS_OUT,
    Change.AUTHENTICATE_VISITOR: _SHUTS_OUT,
    Change.CLOSE_CHAT: _SHUTS_OUT,
    Change.RESTRICT_BOT: _SHUTS_OUT,
    Change.TEST_THE_SENDER: _SHUTS_OUT,
    Change.FIX_RECIPIENT: Price(Cost.TASK, Keeps.THE_REST, Loses.RECIPIENTS),
    Change.FIX_VALUE: Price(Cost.TASK, Keeps.THE_REST, Loses.CHOICE),
    Change.MATCH_ON_A_KEY: Price(Cost.TASK, Keeps.THE_REST, Loses.ROWS),
    Change.STOP_EVALUATING: Price(Cost.TASK, Keeps.THE_REST, Loses.CODE),
    Change.REPLACE_SQL_AGENT: Price(Cost.TASK, Keeps.THE_REST, Loses.QUERIES),
    Change.DISCONNECT: Price(Cost.TASK, Keeps.THE_REST, Loses.TOOLS),
}


class Edit(NamedTuple):
    """A change to one node. Those with the same change and details share a sentence."""

    change: Change
    node: str
    at: Site
    details: tuple[Name, ...] = ()
    operation: tuple[str, str, str] = ("", "", "")
    """The node's service, resource and operation, which decide what its fields are called."""
    keys: Keys = ()
    """The parameters to change or to show."""
    evidence: Phrase | None = None
    """What an approver must see in their place."""
    reads_its_input: bool = False
    """Whether a node put before it would take its values away."""
    holder: str = ""
    """If the node isn't on the canvas, the node in whose parameter its workflow is written."""

    @property
    def labels(self) -> list[str]:
        return [label_of(*self.operation, each) for each in self.keys]

    @property
    def to_show(self) -> tuple[Phrase, ...]:
        """What an approver must see."""
        if self.evidence:
            return (self.evidence,)
        if self.keys == (MATCHING,):
            return (Part.THE_MATCH(),)
        return tuple(map(Part.THE_VALUE, self.labels)) or (Part.THE_TEXT(),)
