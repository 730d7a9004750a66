"""A module per output format. Each has `render(run) -> str` and is imported only when asked for."""

FORMATS = ("text", "concise", "json")
