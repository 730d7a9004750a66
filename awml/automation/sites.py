"""Places in a file, down to a few words inside a long prompt or script."""

from collections.abc import Hashable
from typing import NamedTuple

from awml.source import JsonSource, Path, Source, Span
from awml.source.text import ROW_END


class Site(NamedTuple):
    source: Source
    path: Path = ()
    words: str = ""
    """What to point at within the value, if that can be found as written."""
    key: bool = False

    def at(self, *steps: Hashable, key: bool = False) -> "Site":
        return Site(self.source, self.path + steps, key=key)

    def quoting(self, words: str) -> "Site":
        return Site(self.source, self.path, words or self.words)

    def span(self) -> Span:
        return _SiteSpan(self)


class _SiteSpan(Span):
    """The site's words, or else its first row. It is looked for only if it is shown."""

    __slots__ = ("_found", "_site")

    def __init__(self, site: Site) -> None:
        super().__init__(site.source, site.path, key=site.key)
        self._site = site
        self._found: range | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """JSON has no outline to make again, so its places can wait until they are shown."""
        is_json = isinstance(self.source, JsonSource)
        return (_SiteSpan, (self._site,)) if is_json else super().__reduce__()

    @property
    def offsets(self) -> range:
        if self._found is None:
            source = self.source
            whole = super().offsets if self.path else range(len(source.text))
            words = self._site.words.strip().partition("\n")[0].strip()
            start = source.text.find(words, whole.start, whole.stop) if words else -1
            row_end = ROW_END.search(source.text, whole.start, whole.stop)
            first_row = range(
                whole.start, row_end.start() if row_end else max(whole.start, whole.stop)
            )
            self._found = range(start, start + len(words)) if start >= 0 else first_row
        return self._found
