"""A row of a workflow, made fit to stand in a picture that will be passed around."""

import re

_WEBHOOK = r"/(?:webhook|form|mcp)(?:-test|-waiting)?(?=/)"
_SECRET_NAME = r"(?:token|secret|passw(?:or)?d|[_-]key|apikey|authorization)[\w-]{0,40}[\"']?"
_NO_LITERAL = r"\$|(?:read|write|none|inherit|true|false|bearer|basic|token)\b"
_BEFORE_A_SECRET = rf"(?:{_SECRET_NAME} ?[:=]|bearer |basic |: token ) ?[\"']?"
_PRIVATE = (
    (r"(?i)(://)[^\s/@]{1,200}@", r"\1…@"),
    (rf"(?i)(://[^\s/\"']{{1,200}}(?=/)|{_WEBHOOK})/[^\s\"']+", r"\1/…"),
    (
        rf"(?i)({_BEFORE_A_SECRET})(?!{_NO_LITERAL})\w[^\s\"']*",
        r"\1…",
    ),
)


def redacted(row: str) -> str:
    """Without a URL's path, which may be a webhook's key, or any secret that is written out."""
    for pattern, replacement in _PRIVATE:
        row = re.sub(pattern, replacement, row)
    return row
