"""The expansion of a shell script's words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from awml.automation.scripts.comparisons import is_only_a_strangers_login, short_circuit
from awml.automation.scripts.inert import as_a_word, as_quoted, expands_inert, is_a_word
from awml.automation.scripts.parsing import literal, parts_of, text_at
from awml.automation.scripts.shell.syntax import parsed
from awml.automation.scripts.shell.text import (
    ENDS_IN_STATUS,
    changed,
    stretch,
    unescaped,
    without_rows,
)
from awml.automation.scripts.shell.variables import (
    ARGUMENTS,
    Spread,
    Variables,
    WordList,
    copied,
    merged,
    spread,
    word_at,
    word_list,
    words_from,
    words_in,
)
from awml.automation.scripts.state import ControlFlow, TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Owner,
    Value,
    concatenated,
    derived,
    interpolated,
    is_set_by_maintainers,
    join,
    known,
    transformed,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_SUBSTITUTIONS = "command_substitution", "process_substitution"
_EXPANSIONS = "simple_expansion", "expansion", "arithmetic_expansion", *_SUBSTITUTIONS
_MISSED = (
    r"\\.|\$[\w@*]\w*|`[^`]*`|\$\{(?:[^{}]|\{[^{}]*\})*+\}"
    r"|\$\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)|\$[({]"
)
"""The escapes and expansions that the grammar leaves in patterns and here-documents."""
_MISSED_IN_QUOTES = re.compile(f"({_MISSED})", re.DOTALL)
_MISSED_OUTSIDE = re.compile(f"""({_MISSED}|"[^"]*"|'[^']*')""", re.DOTALL)
_PARAMETER = re.compile(r"([!#](?=[\w@*]))?(\w+|[-@*#?$!])")
_MAKES_WORDS = re.compile(r"[*?]|\{.*(?:,|\.\.).*\}")
_PRINT_ONE_WORD = ["echo"], ["echo", "-n"], ["printf", "%s"], ["printf", r"%s\n"]
_FIRST_LINE = r"%%$'\n'*"
_LINE_ENDS = r"$'\n'", r"[$'\r\n']", r"[$'\n\r']", r"[$'\t\r\n']", "[[:space:]]", "[[:cntrl:]]"
_CUTS: dict[str, Callable[[str], str]] = {
    "%/*": lambda text: text.rsplit("/", 1)[0],
    "##*/": lambda text: text.rpartition("/")[2],
}
_CUTS_OF_A_BOTS_MARK = r"%\[bot\]", '%"[bot]"', "%'[bot]'"
_TAKE_THE_STATUS = ": -3", ":(-3)", r"##*$'\n'"
_OPERAND = re.compile(
    r"\$\{#[^}]*\}|\$\{\w+//\[[!^]0-9\]/?\}|\w+ *=(?!=)|(\$\{?\w+|(?<!\w)[A-Za-z_]\w*)"
)
"""It captures the variables that arithmetic evaluates: not a length, digits, or one that is set."""
_ASSIGNS = re.compile(r"\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=")


class Piece(NamedTuple):
    """A stretch of a word."""

    value: Value
    is_quoted: bool
    is_expansion: bool = False


def joined(pieces: Sequence[Piece]) -> Value:
    values = [_as_one_word(value) for value, _, _ in pieces]
    return values[0] if len(values) == 1 else interpolated(values)


def _as_one_word(value: Value, separator: str = " ") -> Value:
    if not isinstance(value, WordList):
        return value
    words = words_in(value)
    whole = copied(concatenated(words, separator))
    if whole.options is not None and any(isinstance(word, Spread) for word in words):
        return changed(whole)
    return whole


class Expander:
    def __init__(
        self,
        variables: Variables,
        flow: ControlFlow,
        substitute: Callable[["Node"], Value],
        execute: Callable[[Value], None],
    ) -> None:
        self._execute = execute
        self._variables, self._flow, self._substitute = variables, flow, substitute
        self.pasted: Sequence[Value] = ()

    def word(self, nodes: Sequence["Node"]) -> Value:
        """A word where the shell doesn't split it, as in an assignment."""
        return joined(self.pieces(nodes))

    def pieces(self, nodes: Sequence["Node"], is_quoted: bool = False) -> list[Piece]:
        return [piece for node in nodes for piece in self._pieces(node, is_quoted)]

    def _pieces(self, node: "Node", is_quoted: bool) -> Iterator[Piece]:
        self._flow.spend()
        sort, text = node.type, text_at(node)
        if sort in ("raw_string", "ansi_c_string"):
            yield Piece(self.literal(text[1:-1] if text[0] == "'" else unescaped(text[2:-1])), True)
        elif sort == "string":
            yield from self.quoted(node, margin=1)
        elif sort in _EXPANSIONS:
            yield Piece(self._expanded(node), is_quoted, is_expansion=True)
        elif sort == "brace_expression":
            yield Piece(UNKNOWN, False, is_expansion=True)
        elif node.child_count:
            yield from self.pieces(node.children, is_quoted)
        else:
            yield from self._plain(text, is_quoted, keeps_escapes=sort == "regex")

    def literal(self, text: str) -> Value:
        value = literal(text, self.pasted)
        return value if value.options is not None else copied(value)

    def as_row(self, value: Value) -> Value:
        row = transformed(value, lambda text: text + "\n")
        self._variables.same_as[row] = value
        return row

    def note_printed(self, words: Sequence[Value], output: Value) -> None:
        """A test of what `echo "$x"` prints is a test of `$x`."""
        *start, last = words
        if [each.text for each in start] in _PRINT_ONE_WORD:
            self._variables.same_as[output] = last

    def quoted(self, node: "Node", margin: int = 0) -> Iterator[Piece]:
        """A string or a here-document. `margin` is the width of its quotes."""
        raw, done = node.text or b"", margin
        for child in (each for each in node.named_children if each.type in _EXPANSIONS):
            # The grammar counts the spaces before an expansion as part of it.
            start = child.end_byte - node.start_byte - len((child.text or b"").lstrip())
            yield from self._plain(raw[done:start].decode(errors="replace"), True)
            yield Piece(self._expanded(child), True, is_expansion=True)
            done = child.end_byte - node.start_byte
        rest = raw[done : len(raw) - margin].decode(errors="replace")
        yield from self._plain(rest, True) if rest or done > margin else [Piece(known(""), True)]

    def _plain(self, text: str, is_quoted: bool, keeps_escapes: bool = False) -> Iterator[Piece]:
        for at, part in enumerate(
            (_MISSED_IN_QUOTES if is_quoted else _MISSED_OUTSIDE).split(text)
        ):
            if at % 2 == 0 and part:
                yield Piece(self.literal(part), is_quoted, "__pasted_" in part)
            elif part.startswith("\\") and part != "\\\n":
                is_kept = keeps_escapes or (is_quoted and part[1] not in '$`"\\')
                yield Piece(known(part if is_kept else part[1]), not keeps_escapes)
            elif part and part != "\\\n":
                yield from self.reparsed(part, is_quoted)

    def reparsed(self, word: str, is_quoted: bool = False) -> list[Piece]:
        tree = parsed(f"word={word}")
        node = parts_of(tree)[0].child_by_field_name("value")
        if tree.has_error or node is None or (node.type == "word" and text_at(node) == word):
            raise TooComplex
        return self.pieces([node], is_quoted)

    def words(self, nodes: Sequence["Node"]) -> Sequence[Value]:
        """The arguments that one word of a command becomes."""
        return self.fields(self.pieces(nodes))

    def fields(self, pieces: Sequence[Piece]) -> Sequence[Value]:
        fields: list[list[Value]] = [[]]
        for value, is_quoted, is_expansion in pieces:
            for at, word in enumerate(words_in(value) if isinstance(value, WordList) else [value]):
                parts = [word] if is_quoted or not is_expansion else self._split(word)
                for position, part in enumerate(parts):
                    if at or position:
                        fields.append([])
                    if part is not None:
                        fields[-1].append(part)
        self._flow.spend(len(fields) // 4 + sum(len(each.value.text) for each in pieces) // 500)
        bare = "".join(each.value.text for each in pieces if not each.is_quoted)
        is_pattern = len(bare) < 200 and bool(_MAKES_WORDS.search(bare))
        return [_field(parts, is_pattern) for parts in fields if parts]

    def _split(self, value: Value) -> Sequence[Value | None]:
        """The fields of an unquoted expansion. None stands beside a separator at either end."""
        separator = re.compile(f"[{re.escape(self._separators())}]+")
        if value.options is None:
            texts, whole = separator.split(value.text), without_rows(value)
            parts = [stretch(text, value) if text else None for text in texts]
            words = [each and copied(each, Spread) for each in (parts if texts[1:] else [whole])]
            if "\n" in self._separators():
                self._variables.one_row.update(filter(None, words))
            return words
        if all(text and not separator.search(text) for text in value.texts):
            return [value]
        lists = [
            [stretch(text, value) if text else None for text in separator.split(option)]
            for option in value.texts
        ]
        if len(lists) == 1:
            return lists[0]
        return reduce(merged, (list[Value](filter(None, each)) for each in lists))

    def _expanded(self, node: "Node") -> Value:
        if _is_arithmetic(node):
            return self.arithmetic(node)
        if node.type in _SUBSTITUTIONS:
            return self._substitute(node)
        written = text_at(node).strip()
        found = _PARAMETER.match(written, 2 if node.type == "expansion" else 1)
        if written == "${!#}":
            return copied(join(*self._variables.words(ARGUMENTS), UNKNOWN))
        if not found or found[2] == "_":
            return derived(self._variables.everything(), *self.pasted)
        parts = parts_of(node)
        subscript = parts[0] if parts and parts[0].type == "subscript" else None
        value = self._parameter(found[1] or "", found[2], subscript)
        if node.type == "expansion":
            end = found.start(2) + len(text_at(subscript)) if subscript else found.end()
            value = self._operated(found[2], value, written[end:-1], parts[1:])
        if found[2] == "*" or text_at(subscript).endswith("[*]"):
            return _as_one_word(value, self._separators()[0])
        return value

    def _separators(self) -> str:
        value = self._variables.cell("IFS")
        return value.text if value.options and value.text else " \t\n"

    def _parameter(self, prefix: str, name: str, subscript: "Node | None") -> Value:
        variables = self._variables
        index = subscript.children_by_field_name("index") if subscript else []
        is_whole = name in "@*" or (len(index) == 1 and text_at(index[0]) in ("@", "*"))
        name = ARGUMENTS if name == "*" else name
        if prefix == "#" or name in "#$!-":
            return variables.get(ARGUMENTS if name == "#" else name).choice()
        if prefix and is_whole:
            keys = variables.words(f"-keys {name}")
            return word_list(keys or [spread(UNKNOWN)])
        if is_whole:
            return word_list(variables.words(name))
        value = self.entry(name, self.word(index)) if index else variables.scalar(name)
        if not prefix:
            return value
        if value.options is None or not all(re.fullmatch(r"\w+", each) for each in value.texts):
            return variables.everything()
        return join(*map(variables.scalar, value.texts))

    def entry(self, name: str, key: Value) -> Value:
        words, keys = self._variables.words(name), self._variables.words(f"-keys {name}")
        if not keys and key.options and key.text.isdecimal() and len(key.text) < 9:
            return word_at(words, int(key.text))
        if keys and key.owner is Owner.STRANGER and all(map(is_set_by_maintainers, keys)):
            return EMPTY
        found = copied(join(*words, EMPTY).tainted(key.choice().taints))
        if keys and not derived(*keys).is_tainted:
            self._variables.found_by[found] = key
        return found

    def _operated(self, name: str, value: Value, operator: str, operands: "list[Node]") -> Value:
        sign = operator.removeprefix(":")[:1]
        if not operator or sign == "?":
            return value
        if sign in ("-", "=", "+"):
            return self._defaulted(name, value, operator, operands)
        if isinstance(value, WordList):
            start = operator[1:].strip()
            if operator[0] == ":" and start.isdecimal() and 0 < int(start[:9]) < 100:
                return word_list(words_from(words_in(value), int(start) - (name in "@*")))
            given = self.word(operands)
            return word_list([spread(changed(each, given)) for each in words_in(value) or [EMPTY]])
        if operator in (",,", "^^"):
            result = transformed(value, str.lower if operator == ",," else str.upper)
            self._variables.same_as[result] = value
            return result
        if operator.removesuffix("/") in ("//[^0-9]", "//[!0-9]"):
            return value.choice()
        if value.name == ENDS_IN_STATUS and operator in _TAKE_THE_STATUS:
            return value.choice()
        if value.is_tainted and expands_inert(operator):
            return as_a_word(value)
        if operator == "@Q" and value.is_tainted:
            return as_quoted(value)
        if operator == "%/" and "://" in value.text:
            return transformed(value, lambda rows: re.sub(r"(?m)/$", "", rows))
        if operator in _CUTS_OF_A_BOTS_MARK and is_only_a_strangers_login(value):
            return value
        given = self.word(operands)
        if operator in _CUTS and value.options is not None:
            return transformed(value, _CUTS[operator])
        if operator[0] != "/":
            return changed(value).on_one_line(value.is_one_line or operator == _FIRST_LINE)
        pattern, _, replacement = operator.lstrip("/").partition("/")
        joins_lines = operator.startswith("//") and pattern in _LINE_ENDS
        is_one_line = (value.is_one_line or joins_lines) and not {"$", "`", "\n"} & set(replacement)
        return changed(value, given).on_one_line(is_one_line)

    def _defaulted(self, name: str, value: Value, operator: str, operands: "list[Node]") -> Value:
        pieces = self.pieces(operands)
        other = pieces[0].value if len(pieces) == 1 else joined(pieces)
        is_alternate = operator.removeprefix(":")[0] == "+"
        if isinstance(value, WordList) or isinstance(other, WordList):
            kept = [] if is_alternate else words_in(value)
            return word_list(merged(kept, words_in(other)) if kept or is_alternate else [other])
        result = short_circuit(value, not is_alternate, lambda: other)
        if operator[0] != ":" and not value.truth and other.options != ("",):
            # Without the colon it matters whether it is empty or unset, which isn't known.
            result = join(result, other, EMPTY)
        if not is_alternate and result not in (value, other):
            result = replace(result, members=value.members)
            self._variables.same_as[result] = value
        if value in self._variables.found_by and (is_alternate or other.options == ("",)):
            result = copied(result)
            self._variables.found_by[result] = self._variables.found_by[value]
        elif value in self._variables.found_by:
            self._variables.defaulted[result] = self._variables.found_by[value], other
        if operator.removeprefix(":")[0] == "=":
            self._variables.assign(name, result)
        return result

    def arithmetic(self, node: "Node") -> Value:
        """A number. Any variable that it may assign becomes one too."""
        inner = [self._substitute(each) for each in _substitutions(node)]
        self.calculate(*inner)
        number = self.counted(text_at(node), _own_text(node))
        return number.tainted(derived(*inner).choice().taints)

    def calculate(self, *operands: Value) -> None:
        """Bash takes an operand's text for an expression, and runs the `$(...)` in `a[$(...)]`."""
        for operand in operands:
            if operand.carries_answer and not is_a_word(operand):
                self._execute(operand)

    def counted(self, expression: str, own_text: str = "") -> Value:
        """`own_text` is the expression without its commands, if it has any."""
        evaluated = _OPERAND.findall(own_text or expression)
        self.calculate(*(self._operand(name) for name in evaluated if name))
        names = re.findall(r"(?<![\w${])[A-Za-z_]\w*", expression)
        used = re.findall(r"\w+", expression)
        result = copied(derived(*map(self._variables.cell, used)).choice())
        for name in names if _ASSIGNS.search(expression) else ():
            self._variables.put(name, join(self._variables.scalar(name), result))
        return result

    def _operand(self, written: str) -> Value:
        if "__pasted_" in written:
            return self.literal(written)
        return self._variables.scalar(written.lstrip("${"))


def _own_text(node: "Node") -> str:
    text = text_at(node)
    for each in _substitutions(node):
        text = text.replace(text_at(each), "0")
    return text


def _is_arithmetic(node: "Node") -> bool:
    """Within `${a:-...}`, the grammar takes `$((...))` for the output of a subshell."""
    if node.type == "command_substitution" and [c.type for c in node.named_children] == [
        "subshell"
    ]:
        written = text_at(node).strip()
        return written.startswith("$((") and written.endswith("))")
    return node.type == "arithmetic_expansion"


def _substitutions(node: "Node") -> Iterator["Node"]:
    for child in node.named_children:
        yield from [child] if child.type in _SUBSTITUTIONS else _substitutions(child)


def _field(parts: list[Value], is_pattern: bool) -> Value:
    value = parts[0] if len(parts) == 1 else interpolated(parts)
    if is_pattern and GAP not in value.text:
        return Spread(None, value.text, value.taints)
    return spread(value) if any(isinstance(part, Spread) for part in parts) else value
