"""A row of a workflow, made fit to stand in a picture that will be passed around."""

import re

_WEBHOOK = r"/(?:webhook|form|mcp)(?:-test|-waiting)?(?=/)"
_SECRET_NAME = r"(?:token|secret|passw(?:or)?d|[_-]key|apikey|authorization)[\w-]{0,40}[\"']?"
_NO_LITERAL = r"\$|(?:read|write|none|inherit|true|false|bearer|basic|token)\b"
_BEFORE_A_SECRET = rf"(?:{_SECRET_NAME} ?[:=]|bearer |basic |: token ) ?[\"']?"
_OF_A_VENDOR = r"\b(sk-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}"
_REQUEST = re.compile(r"(?i)curl|wget|fetch|http|ur[il]|request|axios|rest-?method|endpoint")
_AFTER_A_VARIABLE = re.compile(r"(\$\w+|\})/[^\s\"'`]+")
_PRIVATE = (
    (_OF_A_VENDOR, r"\1…"),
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
    return _AFTER_A_VARIABLE.sub(r"\1/…", row) if _REQUEST.search(row) else row
