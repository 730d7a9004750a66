"""What an HTTP request does, judged from its method and its host.

The words of its URL may show that it does more, and never that it does less.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from awml.automation.knowledge.hosts import Address, Purpose, address_of, purpose_of
from awml.automation.knowledge.models import (
    Offer,
    gives_text,
    provider_at,
    provider_of_key,
    suggests_model,
)
from awml.automation.knowledge.verbs import Sense, has_word, only_reads, says_it_writes, words_of
from awml.formats.n8n.behaviour.roles import MAIL, WEB, Behaviour, NodeRole
from awml.formats.n8n.syntax.export import Node, mapping, mappings, strings, text_of
from awml.formats.n8n.syntax.expressions import (
    expression_reads,
    is_computed,
    literal,
    pieces,
    spelled_out,
)
from awml.source import Path

_SECRET = re.compile(r"auth|token|key|secret|appid|signature|password", re.IGNORECASE)
_API_KEY = re.compile(r"api_?key", re.IGNORECASE)
_KEY_BEFORE = re.compile(r"""([\w-]+)["']?\s*[:=][^:=,&]*$""")
_PLACEHOLDER = re.compile(r"(?<!\{)\{([\w -]+)\}")
_JSON_PAIR = re.compile(r'"(\w++)"\s*+:\s*+("[^"]*+"|-?\d++)')
_OBJECT_KEY = re.compile(r"""[{,]\s*+["']?(\w++)["']?\s*+:""")
_URL_VARIABLE = re.compile(r"^=\s*\{\{\s*\$(?:env|vars)\.(\w+)")
_VARIABLE = re.compile(r"\$(?:env|vars)\.(\w+)")
_WEB_TOOL = re.compile(
    r"(?:google|web|x)_?search|url_?context|web_fetch|search-preview|:online\b", re.IGNORECASE
)
"""How a request to a model turns on its vendor's search."""
_LEFT_FOR_THE_OWNER = "<__PLACEHOLDER_VALUE__"
"""n8n's own builder of workflows writes this. Until it is filled in, the request goes nowhere."""
_BY_MODEL = "{{ $fromAI('') }}"
_BODY_KEYS = ("jsonBody", "bodyParametersJson", "body")
_PARTS = ("specifyBody", "specifyQuery", "specifyHeaders")
_MEDIA = frozenset(("images", "speech", "videos"))
_CHANGING = ("DELETE", "PATCH", "PUT")
_BY_ANY_METHOD = {
    Purpose.READS_WEB: Behaviour(NodeRole.READ, WEB),
    Purpose.RELAYS_PAGES: Behaviour(NodeRole.READ, WEB),
    Purpose.LOOKS_UP: Behaviour(NodeRole.READ),
    Purpose.CONVERTS: Behaviour(NodeRole.CONVERT),
}
_TEXT_READ_AT = {Purpose.MAIL: MAIL, Purpose.PUBLIC_POSTS: WEB}


class Argument(NamedTuple):
    """A computed part of a request's query, body or headers."""

    key: str
    text: str
    path: Path


def url_key(node: Node) -> str:
    return "endpoint" if node.kind == "graphql" else "url"


def url_of(node: Node) -> str:
    return spelled_out(_with_placeholders(node, node.text(url_key(node))))


def _with_placeholders(node: Node, text: str) -> str:
    """The old HTTP tool's `{name}` is written out as the expression that it amounts to."""
    if node.kind != "toolHttpRequest" or not _PLACEHOLDER.search(text):
        return text
    return "=" + _PLACEHOLDER.sub(_BY_MODEL, text.removeprefix("="))


def split_url(url: str) -> tuple[str, str, str]:
    """Its host, path and query, each with its own expressions."""
    if not is_computed(url):
        return "", "", ""
    parts, at = ["=", "=", "="], 0
    for before, code in pieces(url[1:]):
        at = max(at, 2 if "?" in before else 1 if "/" in before.replace("://", "") else 0)
        parts[at] += f"{before}{{{{ {code} }}}}"
    return parts[0], parts[1], parts[2]


def arguments_of(node: Node) -> list[Argument]:
    found = _named(split_url(url_of(node))[2], (url_key(node),))
    for key, value in node.parameters.items():
        if key in ("url", "endpoint", "toolDescription", "placeholderDefinitions", "options"):
            continue
        if isinstance(value, str):
            found += _named(_with_placeholders(node, value), (key,))
        for rows in mapping(value).values():
            for row in mappings(rows):
                text = _with_placeholders(node, text_of(row.get("value")))
                if node.kind == "toolHttpRequest" and row.get("valueProvider") != "fieldValue":
                    text = f"={_BY_MODEL}"
                if is_computed(text):
                    found.append(Argument(text_of(row.get("name")), text, (key,)))
                found += _named(text_of(row.get("name")), (key,))
    for part in _PARTS:
        if node.text(part) == "model":
            found.append(Argument("", f"={_BY_MODEL}", (part,)))
    return found


def fixed_arguments(node: Node) -> Iterator[tuple[str, str]]:
    """The name and value of each part of its query or body that is written out."""
    found = parse_qsl(literal(url_of(node)).partition("?")[2])
    found += _JSON_PAIR.findall(literal(json_body_of(node)[1]))
    for value in node.parameters.values():
        for rows in mapping(value).values():
            found += [
                (text_of(row.get("name")), literal(text_of(row.get("value"))))
                for row in mappings(rows)
            ]
    return ((name, text) for name, text in found if text and "{}" not in text)


def json_body_of(node: Node) -> tuple[str, str]:
    """The key of the parameter that holds its body as JSON, and that JSON."""
    key = next((key for key in _BODY_KEYS if node.text(key)), "")
    return key, _with_placeholders(node, node.text(key))


def json_parts_of(node: Node) -> Iterator[tuple[str, str]]:
    """The same for its body and its query, if an expression or the model writes any of them."""
    is_json = node.text("contentType") != "raw" or "json" in node.text("rawContentType")
    parts = [json_body_of(node)] if is_json else []
    parts.append(("jsonQuery", _with_placeholders(node, node.text("jsonQuery"))))
    parts += [(key, f"={_BY_MODEL}") for key in _PARTS[:2] if node.text(key) == "model"]
    return (part for part in parts if is_computed(part[1]))


def changes_a_record(node: Node) -> bool:
    """Whether it alters something that is there already, which an id among its arguments names."""
    return has_a_changing_method(node) or has_word(address(node).path, Sense.ALTERS, Sense.DESTROYS)


def has_a_changing_method(node: Node) -> bool:
    return method_of(node) in _CHANGING


def _named(text: str, path: Path) -> list[Argument]:
    """Each expression in JSON or in a query, under the key that stands before it."""
    if not is_computed(text):
        return []
    found = []
    for before, code in pieces(text[1:]):
        key = _KEY_BEFORE.search(before[-60:])
        found.append(Argument(key[1] if key else "", f"={{{{ {code} }}}}", path))
    return found


def fixed_url(node: Node) -> str:
    return with_constants(node, url_of(node))


def with_constants(node: Node, text: str) -> str:
    """With a mark for each expression, but for a first one whose value is kept in a Set node."""
    fixed = literal(text).strip()
    if fixed.startswith("{}"):
        _, code = next(pieces(text), ("", ""))
        read = expression_reads(code, (), False)
        if len(read) == 1:
            return node.workflow.constants.get("".join(read[0].field[-1:]), "{}") + fixed[2:]
    return fixed


def address(node: Node) -> Address:
    return address_of(fixed_url(node))


def is_wholly_computed(node: Node) -> bool:
    """Whether nothing in the export says which host it goes to."""
    return address(node).host == "{}"


def is_to_a_chat(node: Node) -> bool:
    return purpose_of(address(node)) is Purpose.CHATS


def method_of(node: Node) -> str:
    named = node.text("method") or node.text("requestMethod")
    return named.removeprefix("=").strip().upper() or "GET"


def request_behaviour(node: Node) -> Behaviour:
    url, method = fixed_url(node), method_of(node)
    place = address_of(url)
    purpose = Purpose.WORKSPACE if url.startswith(_LEFT_FOR_THE_OWNER) else purpose_of(place)
    is_known = purpose not in (None, Purpose.RESELLS)
    if method in _CHANGING and (method == "DELETE" or purpose is not Purpose.CONVERTS):
        return Behaviour(NodeRole.WRITE, is_sure=is_known)
    if provider := provider_at(url):
        generates = not only_gets(node) and (gives_text(url) or asks_for_media(node))
        if provider.offers is Offer.MODEL and not generates:
            return Behaviour(NodeRole.CONVERT)
        searches = provider.searches_web or _WEB_TOOL.search(json_body_of(node)[1])
        return Behaviour(NodeRole.AI, WEB if searches else "", provider.offers is Offer.MODEL)
    is_public = purpose is Purpose.RESELLS or has_word(place.path, Sense.NAMES_PUBLIC_TEXT)
    if not is_known and method == "POST" and _seems_to_ask_a_model(node):
        return Behaviour(NodeRole.AI, is_sure=False)
    if purpose is None or not is_known:
        return _to_an_unknown_service(node, place, is_public)
    if purpose in _BY_ANY_METHOD:
        return _BY_ANY_METHOD[purpose]
    if not only_gets(node) or (purpose is Purpose.CHATS and _ends_in_a_writing_verb(place)):
        return Behaviour(NodeRole.WRITE)
    return Behaviour(NodeRole.READ, _TEXT_READ_AT.get(purpose, WEB if is_public else ""))


def asks_for_media(node: Node) -> bool:
    """For a request to a model's provider: whether it has a picture, speech or a video made."""
    url = fixed_url(node)
    return not gives_text(url) and not _MEDIA.isdisjoint(address_of(url).path.split("/"))


def _seems_to_ask_a_model(node: Node) -> bool:
    """By its credential's type, by the variable that holds its URL, or by what it sends."""
    credential = node.text("nodeCredentialType").removesuffix("Api")
    names = credential, *words_of(credential), *_URL_VARIABLE.findall(node.text("url"))
    if any(map(suggests_model, names)):
        return gives_text(fixed_url(node))
    rows = mappings(node.option("bodyParameters", "parameters"))
    keys = {*object_keys(json_body_of(node)[1]), *(text_of(row.get("name")) for row in rows)}
    if {"model", "messages"} <= keys:
        return True
    # A service that is handed a model's key asks that model.
    variables = (name for _, text in strings(node.parameters) for name in _VARIABLE.findall(text))
    chosen = (text for name, text in fixed_arguments(node) if "model" in name.lower())
    return any(map(provider_of_key, variables)) or (
        any(map(_API_KEY.search, keys)) and any(map(suggests_model, chosen))
    )


def object_keys(text: str) -> list[str]:
    """Those of the JSON, or of the objects in the expressions, of a parameter."""
    return _OBJECT_KEY.findall(text)


def is_graphql(node: Node) -> bool:
    return "graphql" in node.text("url").lower() or address(node).host == "api.monday.com"


def _to_an_unknown_service(node: Node, place: Address, is_public: bool) -> Behaviour:
    if only_gets(node):
        writes = _ends_in_a_writing_verb(place)
        is_public = is_public or is_anonymous(node)
    else:
        asks = "{}" not in place.path and only_reads(place.path.rpartition("/")[2])
        writes = method_of(node) != "POST" or not asks
        is_public = is_public and not writes
    return Behaviour(NodeRole.WRITE if writes else NodeRole.READ, WEB if is_public else "", False)


def _ends_in_a_writing_verb(place: Address) -> bool:
    return says_it_writes("".join(words_of(place.path.rpartition("/")[2])[:1]))


def only_gets(node: Node) -> bool:
    """Whether its method, or the GraphQL that it sends, says that it changes nothing."""
    if node.kind == "graphql":
        query = literal(node.text("query"), "").strip()
        return bool(query) and "mutation" not in query
    if method_of(node) == "POST" and is_graphql(node):
        body = " ".join(literal(text) for _, text in strings(node.parameters))
        return bool(re.search(r"query\W+(?:query\b|\{(?!\}))", body)) and "mutation" not in body
    return method_of(node) in ("GET", "HEAD", "OPTIONS")


def is_anonymous(node: Node) -> bool:
    """Whether anyone could make the same request."""
    place = address(node)
    has_a_public_host = not place.is_local and ("." in place.host or "{}" in place.host)
    return has_a_public_host and not _has_a_key(node)


def is_authenticated(node: Node) -> bool:
    """Whether n8n adds a stored credential to the request."""
    return node.text("authentication") not in ("", "none")


def carries_a_credential(node: Node) -> bool:
    """Whether a key goes with it whatever its URL is."""
    rows = [
        *mappings(node.option("headerParameters", "parameters")),
        *mappings(node.option("parametersHeaders", "values")),
    ]
    names = [text_of(row.get("name")) for row in rows] + object_keys(node.text("jsonHeaders"))
    return is_authenticated(node) or any(map(_SECRET.search, names))


def chosen_host(node: Node) -> str:
    """The expression with which its URL's host begins, if there is one."""
    url = url_of(node)
    before, code = next(pieces(url[1:]), ("", "")) if is_computed(url) else ("", "")
    return f"={{{{ {code} }}}}" if code and before.strip() in ("", "http://", "https://") else ""


def _has_a_key(node: Node) -> bool:
    if is_authenticated(node):
        return True
    names = re.findall(r"[?&]([\w-]+)=", node.text(url_key(node)))
    for path, text in strings(node.parameters):
        if path[-1] == "name" or path[0] in ("jsonHeaders", "headerParametersJson", "jsonQuery"):
            names.append(literal(text))
    return any(_SECRET.search(name.replace("keyword", "")) for name in names)
