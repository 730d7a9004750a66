"""What findings say of agents."""

from awml.automation.phrases import Wording


class AgentHow(Wording):
    PROMPT_FILE = "the file is its prompt"
    IN_PROMPT = "it goes into the prompt"
    ON_DISK = "the agent can read the file"
    LOADS = "{0} loads {1}"
    LOADS_COMMENT = "{0} loads the comment"
    LOADS_HOOKS = "the agent starts what these files say, before any rule on its tools"
    LOOKS_UP = "the agent looks up {0}"
    MAY_LOOK_UP = "the agent has a prompt that can't be seen, and may look up {0}"
    READS_EVENT = "{0} can't be read, and may read the event"
    EDITS = "the agent can change the workspace's files"
    TAMPERS = "its shell can change what later steps run"
    REDIRECTS = "it can print into any file, and so change what later steps run"
    EXPORTS = "the agent can write to $GITHUB_ENV"
    SAVED = "its answer is saved here"
    ADMITS_ANYONE = "this lets anyone past the action's own check"
    ADMITS_PUSHER = "anyone can have a listed bot push to their fork, and so pass this check"
    ADMITS_APPS = "this lets anybody's GitHub App past the action's own check"


class AgentDoes(Wording):
    RUN = "run any command"
    REACH = "reach any address"
    DISCLOSE = "repeat in public whatever it can read on GitHub with"
    LET_OUT = "read and publish"
    LET_OUT_KEY = "read and publish the model's key"
    RUN_HOOKS = "be made to run the pull request's own code"
    SAFE_OUTPUT = "{0} through its safe outputs"
    ASSUMED = "{0}, which can't be read, is an agent that can use all that it is given"


class AgentUnseen(Wording):
    ADMITTED = "whom {0} admits"
    VERSION = "whether this version checks who started the run"
    PERMISSIONS = "what the job's token may write"
    LOGIN = "whether a variable has it sign in to a cloud as well as use its key"
    TOOL = "what its tool {0} does"
    TOOLS = "which tools {0} gives it"
    OWN_TOOLS = "which tools it has by itself"
    HOOKS = "whether it runs the hooks, plugins or servers of the pull request"
    PROMPT = "what its prompt has it read"
    NOUN = 'whose text its prompt means by "{0}"'
    READING = "what {0} reads"
    POWERS = "what {0} lets it do"


class AgentRepair(Wording):
    WRITE_OUT = "write the value of {0} out in the workflow"
    NOTE_VERSION = "put the pinned commit's version in a comment after it, as in # v1.2.3"
    DECLARE_PERMISSIONS = (
        "give the job a permissions block, or say in .awml.yaml what it gets without one:"
        " github: {{default_permissions: read}}"
    )
    SIGN_IN_ONCE = "keep only the inputs of the way in which it signs in: the key, or the cloud"
    DISARM = "take the write permissions and the secrets away from its job"
    LIST_TOOLS = "list its tools in the workflow itself, in place of {0}"
    USE_SUBFOLDER = "check the pull request out into a subfolder, where its hooks aren't loaded"
    TRUSTED_PATH = "point {0} at a file outside the pull request's checkout"
    KEEP_AWAY = (
        "leave the agent only a token that comments and labels, with no other credential in its"
        " variables or on disk"
    )
    MOVE_TO_PROMPT = "move the text out of {0}, into the prompt"
    LEAD_PROMPT = "begin its message with words of your own, since a first ! or / makes a command"
    COMPILE_AGAIN = "compile it again with gh-aw 0.68.4 or later"
    SHOW_PROMPT = "put the prompt in the workflow or in a file of the repository"
    TRUST_EVENT = "if it reads no issues or pull requests, add {0} to github.trusted_events"
    NARROW_KEY = "give the model's key only to the steps that use it"
    REMOVE_SAFE_OUTPUT = "remove {0} from safe-outputs, and compile it again"
