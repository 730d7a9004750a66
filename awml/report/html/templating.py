"""Fill a template in, with the style and the scripts inside the page."""

import base64
import hashlib
import re

import jinja2
from markupsafe import Markup, escape

from awml import __version__
from awml.drawing.notation import mark_words
from awml.drawing.quoting import rows_below
from awml.drawing.steps import own_label
from awml.finding import Level
from awml.model.lowered import LoweredPart
from awml.report import agents, audit, common
from awml.report.excerpt import excerpt
from awml.wording import count, printable

_STYLES = "page.css", "diagrams.css", "print.css"
_SCRIPTS = "viewer.js", "findings.js", "print.js"


def _with_code(text: str) -> Markup:
    """Our own prose, in which backticks stand around code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


_LOADER = jinja2.PackageLoader("awml.report")
_TEMPLATES = jinja2.Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals |= {
    "agent_words": agents,
    "levels": list(Level),
    "audit_words": audit,
    "common": common,
    "count": count,
    "version": __version__,
}
_TEMPLATES.filters |= {
    "at": audit.at,
    "excerpt": excerpt,
    "mark_words": mark_words,
    "own_label": own_label,
    "place": common.place,
    "rows_below": rows_below,
    "printable": printable,
    "with_code": _with_code,
}


_TEMPLATES.tests["lowered"] = lambda part: isinstance(part, LoweredPart)


def _joined(names: tuple[str, ...]) -> Markup:
    return Markup("\n".join(_LOADER.get_source(_TEMPLATES, name)[0] for name in names))


def page(template: str, **values: object) -> str:
    script = _joined(_SCRIPTS)
    return _TEMPLATES.get_template(template).render(
        style=_joined(_STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
