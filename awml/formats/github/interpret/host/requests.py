"""Requests over HTTP: to GitHub, to models and to any other host."""

import re
from dataclasses import replace

from awml.automation.capabilities import Credential
from awml.automation.knowledge.hosts import Address, address_of
from awml.automation.knowledge.models import provider_at
from awml.automation.scripts.host import Request
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import GAP, UNKNOWN, Value, derived
from awml.formats.github.interpret import agents
from awml.formats.github.interpret.host.github import call_rest
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.unseen import perhaps_listed
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.settings import Behaviour

_APIS = "api.github.com", "uploads.github.com"
_PAGE_OF_ITEMS = re.compile(r"/(?:issues|pulls?|discussions)\b")
_TRACKER = re.compile(r"[/_=](?:issues?|merge_requests|tickets|bugs?)(?![\w-])")


def make_request(process: Process, request: Request) -> Value | None:
    context, url = process.context, request.url
    address, signed = address_of(url.text), derived(url, request.headers)
    if address.host.rstrip(GAP) in _APIS and address.path and not url.carries_answer:
        # A base address ends in a gap once it has been reworded, as to drop its last slash.
        address = address._replace(host=address.host.rstrip(GAP))
    reads = request.method in ("GET", "HEAD")
    has_prompt = url.is_tainted and bool(provider_at(url.text))
    if address.host not in _APIS and (has_prompt or not reads):
        hosted = None if reads else agents.run_hosted(context, url.text, request.body, process.at)
        answer = hosted or agents.run_request(
            context, url, request.body, request.headers, process.at
        )
        if answer:
            return answer
    if _is_githubs(address, request):
        tokens = context.tokens_in(signed)
        query = "".join(url.text.partition("?")[1:])
        route = replace(url, options=None, text=address.path + query)
        token = context.best_token(tokens) if tokens else None
        return call_rest(process, request.method, route, request.body, token)
    given = derived(signed, request.body).without(Credential)
    context.send(given, url.text)
    is_worth_sending = not reads or request.headers.carried(Credential)
    if GAP in address.host and is_worth_sending:
        process.perform(api.named("send-anywhere"), url)
    process.perform(api.named("browse" if reads else "message"), given)
    return derived(given, _fetched(process, address, url) if reads else UNKNOWN)


def _fetched(process: Process, address: Address, url: Value) -> Value:
    """The strangers' text on a page. Only the settings can say who writes in another tracker."""
    context, name = process.context, address.host.replace(GAP, "") or "the tracker"
    if Pointer.ITEM in url.taints or Pointer.HEAD in url.taints:
        return context.fetch((Fetchable.PULL, Fetchable.THREAD), process.at, asking=url)
    is_githubs = name == "github.com" and _PAGE_OF_ITEMS.search(address.path)
    if is_githubs or context.behaviour(name) is Behaviour.FETCHES:
        return context.fetch((Fetchable.LISTS,), process.at, name)
    is_a_tracker = _TRACKER.search(url.text) and not context.behaviour(name)
    return perhaps_listed(process, name) if is_a_tracker else UNKNOWN


def _is_githubs(address: Address, request: Request) -> bool:
    """A host that isn't written out is taken for GitHub's if the route is one of its own."""
    if address.host != GAP:
        return address.host in _APIS
    is_signed = any(each.is_token for each in request.headers.carried(Credential))
    return "/repos/" in address.path or (is_signed and not request.url.carries_answer)
