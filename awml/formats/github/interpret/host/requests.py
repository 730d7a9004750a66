"""Requests over HTTP: to GitHub, to models and to any other host."""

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
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable

_APIS = "api.github.com", "uploads.github.com"


def make_request(process: Process, request: Request) -> Value | None:
    context, url = process.context, request.url
    address, signed = address_of(url.text), derived(url, request.headers)
    if address.host.rstrip(GAP) in _APIS and address.path and not url.carries_answer:
        # A base address ends in a gap once it has been reworded, as to drop its last slash.
        address = address._replace(host=address.host.rstrip(GAP))
    reads = request.method in ("GET", "HEAD")
    has_prompt = url.is_tainted and bool(provider_at(url.text))
    may_ask = address.host not in _APIS and (has_prompt or not reads)
    if may_ask and (
        answer := agents.run_hosted(context, url.text, request.body, process.at)
        or agents.run_request(context, url, request.body, request.headers, process.at)
    ):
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
    leads_to_text = reads and (Pointer.ITEM in url.taints or Pointer.HEAD in url.taints)
    fetched = (
        context.fetch((Fetchable.PULL, Fetchable.THREAD), process.at, asking=url)
        if leads_to_text
        else None
    )
    return derived(given, fetched or UNKNOWN)


def _is_githubs(address: Address, request: Request) -> bool:
    """A host that isn't written out is taken for GitHub's if the route is one of its own."""
    if address.host != GAP:
        return address.host in _APIS
    is_signed = any(each.is_token for each in request.headers.carried(Credential))
    return "/repos/" in address.path or (is_signed and not request.url.carries_answer)
