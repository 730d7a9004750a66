"""Which addresses, keys and libraries lead to a model or to a hosted agent."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from awml.automation.knowledge.tables import load_table

_LONGEST_URL = 2000
_MODEL_OPTION = re.compile(r"""(?:-m|--model)[ =]+["']?((?=[\w/]*?[a-z])[\w/]++[-:][\w.-]*\d)""")
_WORD = re.compile(r"[a-z]+")
_ON_GITHUB = "copilot", "models", "ai", "llm"
"""The words for the models that a token of GitHub's opens."""
_KEY_WORDS = frozenset(
    ("key", "keys", "apikey", "token", "secret", "pat", "auth", "credentials", "webhook", "routine")
)
_NOT_TEXT = frozenset(
    (
        *("batches", "embed", "embeddings", "embedcontent", "files", "images", "moderations"),
        *("ocr", "speech", "upload", "uploads", "vector_stores", "videos", "predict", "models"),
    )
)
"""The parts of providers' APIs in which no model writes text."""


class Offer(Enum):
    MODEL = auto()
    """It only answers."""
    LOCAL_AGENT = auto()
    """It has tools, and uses them where its caller runs."""
    HOSTED_AGENT = auto()
    """It runs elsewhere, with rights of its own."""


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    example: str
    """An address, a library's call or a key that leads to it."""
    offers: Offer = Offer.MODEL
    hosts: tuple[str, ...] = ()
    """Each stands for its subdomains too."""
    ports: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """The ends of paths that show a model on any host."""
    usual_paths: tuple[str, ...] = ()
    """Those that other services use too, which count only if the host isn't written out."""
    path_parts: tuple[str, ...] = ()
    """Stretches that show a model anywhere in a path."""
    keys: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    """Variables that only say which model to ask, or where."""
    words: tuple[str, ...] = ()
    """Words that hint at it in a name, and prove nothing."""
    python: tuple[str, ...] = ()
    javascript: tuple[str, ...] = ()
    distributions: tuple[str, ...] = ()
    """The names by which its packages are installed, where those differ."""
    calls: tuple[str, ...] = ()
    """The ends of the calls that ask it. In a row with no package, they count in any."""
    toolkits: tuple[str, ...] = ()
    """The modules with ready-made tools. Without one, its agents have only the script's own."""
    hosted_with: str = ""
    """The option with which its library hands the work to the hosted agent at `hosted_at`."""
    hosted_at: str = ""
    searches_web: bool = False

    @property
    def packages(self) -> tuple[str, ...]:
        return *self.python, *self.javascript


@cache
def providers() -> tuple[Provider, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), Provider)


def _split(url: str) -> tuple[str, str, str]:
    """The host, port and path of an address, which may lack its scheme or have unknown parts."""
    url = url.strip()[:_LONGEST_URL]
    try:
        parts = urlsplit(url if "://" in url else "//" + url)
    except ValueError:
        return "", "", ""
    port = parts.netloc.rpartition("@")[2].partition(":")[2]
    return (parts.hostname or "").rstrip("."), port, parts.path.rstrip("/")


def _is_within(host: str, listed: str) -> bool:
    if "*" in listed:
        return fnmatchcase(host, listed)
    return host == listed or host.endswith("." + listed)


@lru_cache(maxsize=1024)
def _provider_on(host: str, port: str) -> Provider | None:
    for provider in providers():
        if port in provider.ports or any(_is_within(host, each) for each in provider.hosts):
            return provider
    return None


@lru_cache(maxsize=1024)
def provider_at(url: str) -> Provider | None:
    """Whom a request to an address asks. Any character may stand for a part that isn't known."""
    host, port, path = _split(url)
    if provider := _provider_on(host, port):
        return provider
    is_written_out = "." in host and host.replace(".", "").replace("-", "").isalnum()
    for provider in providers():
        ends = provider.paths if is_written_out else provider.paths + provider.usual_paths
        if path.endswith(ends) or any(map(path.__contains__, provider.path_parts)):
            return provider
    return None


@lru_cache(maxsize=1024)
def gives_text(url: str) -> bool:
    """Whether a provider's address is one at which a model writes, and doesn't embed or draw."""
    path = _split(url)[2]
    if any(path.endswith(provider.paths) for provider in providers()):
        return True
    *earlier, last = re.split(r"[/:]", path.lower())
    return last not in _NOT_TEXT and _NOT_TEXT.isdisjoint(set(earlier) - {"models"})


def _variable_name(name: str) -> str:
    return name.upper().replace("-", "_").replace(".", "_")


@cache
def _by_key() -> dict[str, Provider]:
    return {key: provider for provider in providers() for key in provider.keys}


@cache
def _settings() -> frozenset[str]:
    return frozenset(name for provider in providers() for name in provider.settings)


@cache
def _words() -> frozenset[str]:
    return frozenset(word for provider in providers() for word in provider.words)


def provider_of_key(name: str) -> Provider | None:
    """By the whole name of a secret, a variable or an input. Spare keys are numbered."""
    return _by_key().get(_variable_name(name).rstrip("0123456789").rstrip("_"))


def is_only_for_a_model(name: str) -> bool:
    """Whether a whole name proves that its secret gives access to nothing but a model."""
    provider = provider_of_key(name)
    return provider.offers is Offer.MODEL if provider else _variable_name(name) in _settings()


def suggests_model(name: str) -> bool:
    """Whether a name has a word for AI. This may raise suspicion, and must never lower it."""
    return not _words().isdisjoint(_WORD.findall(name.lower()))


def chooses_model(command: str) -> bool:
    """Whether a command line has an option such as `-m gpt-5`, which suggests an AI's program."""
    return any(map(suggests_model, _MODEL_OPTION.findall(command)))


@lru_cache(maxsize=4096)
def suggests_model_key(name: str) -> bool:
    """Whether a name may be that of a model's key. This too must never lower suspicion."""
    words = _WORD.findall(name.lower())
    # A secret is often called by no more than its provider's name.
    is_key = not _KEY_WORDS.isdisjoint(words) or (name.isupper() and len(words) == 1)
    padded = f"_{_variable_name(name)}_"
    if "_GITHUB_PAT_" in padded or "_GH_PAT_" in padded:
        # It says what it opens, and another vendor's name only says whose bot it serves.
        name = "_".join(word for word in words if word in _ON_GITHUB)
    return (is_key and suggests_model(name)) or any(f"_{key}_" in padded for key in _by_key())


@lru_cache(maxsize=4096)
def provider_of_package(name: str) -> Provider | None:
    """By a module's name, or by any dotted name that starts with one."""
    for provider in providers():
        for package in provider.packages:
            if name.startswith(package) and name[len(package) :][:1] in ("", ".", "/", "("):
                return provider
    return None


@lru_cache(maxsize=4096)
def is_toolkit(name: str) -> bool:
    """Whether a library's call, by its dotted name, makes a tool for an agent."""
    kits = (kit for provider in providers() for kit in provider.toolkits)
    return any(name.startswith(kit) and name[len(kit) :][:1] in ("", ".", "/", "(") for kit in kits)


def provider_installed_by(requirement: str) -> Provider | None:
    """By an argument of pip or npm, such as `anthropic>=1` or `@google/genai@2`."""
    found = re.match(r"@?[\w./-]+", requirement.lower())
    name = found[0] if found else ""
    listed = (provider for provider in providers() if name in provider.distributions)
    by_module = provider_of_package(name) or provider_of_package(name.replace("-", "_"))
    return next(listed, by_module)


@lru_cache(maxsize=4096)
def provider_called(name: str) -> Provider | None:
    """Whom a library's call asks, by a name such as `openai.OpenAI().responses.create`."""
    own = provider_of_package(name)
    for provider in providers():
        is_candidate = provider is own or not provider.packages
        if is_candidate and any(name.endswith("." + call) for call in provider.calls):
            return own or provider
    return None
