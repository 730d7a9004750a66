"""The programs that print, pass on or cut down text. One with no rule here passes on all of it."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from awml.automation.knowledge.programs import Program
from awml.automation.scripts.argv import parse
from awml.automation.scripts.host import Command, Result, ScriptHost
from awml.automation.scripts.inert import as_quoted, is_a_word
from awml.automation.scripts.shell.calls import Call
from awml.automation.scripts.shell.grep import GREPS, grep
from awml.automation.scripts.shell.jq import run_jq
from awml.automation.scripts.shell.text import (
    ENDS_IN_STATUS,
    NUMBERED,
    changed,
    environment,
    path_in,
    read_file,
    unescaped,
    variable,
    without_rows,
    write_file,
)
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    TRUE,
    Value,
    concatenated,
    derived,
    join,
    known,
    transformed,
)

_CONVERSION = re.compile(r"(%[-+ #\d.*]*[a-zA-Z%])")
_DIGITS = re.compile(r"(?:0-9|\[:digit:\]|\\n|[,. \n\[\]])+")
_CASES = {"A-Z": str.upper, "a-z": str.lower, "[:upper:]": str.upper, "[:lower:]": str.lower}
_AWK_WRITES = re.compile(r'\bprintf?\b(?:"[^"\n]*"|[^;}">\n])*+>>? *(?:"([^"]+)"(?= *[;}\n]))?')
"""It captures the file's name, if that is written out."""
_AWK_RUNS = re.compile(r'\bsystem\s*\(|\|\s*getline|\bprintf?\b[^;{}|"]*\|\s*"')
_LOADS = re.compile(
    r'(?:\bload(?:_?[a-z\d]+)? *\(|\bgetline[ \w]*<) *(?:"([^"]+)"(?= *[);}>\n]))?'
    r"|(?:^|[/;{\d$]) ?[rR] +([^\s;}]+)",
    re.MULTILINE,
)
"""It captures the file's name, if that is written out."""
_MAKES_ONE_ROW = re.compile(
    r"(?:head|tail) -(?:n ?)?1(?: [^-\s]\S*)?|tr -d .*(?:\\n|\[:space:\]).*|tr \\n [ ,]"
    r"|tr -(?:cd|dc) (?:[\w,.-]|\[:al(?:num|pha):\])+|sed -n 1p|xargs"
)
_KEEPS_ONE_ROW = re.compile(r"tr -d .*|tr \S+ (?:[\w-]+|\[:(?:low|upp)er:\])|cut -[^\n]*")
_JOINS_LINES = re.compile(
    r"tr (?:-s )?[^-\s]*(?:\\n|\n|\[:(?:space|cntrl):\])\S* [ ,;|_-]+|base64 (?:-w ?0|--wrap=0)"
    r"|paste -s(?: ?-?d ?[ ,;|])?(?: -)?|sed (?::a;N;\$!ba;|-z )s/\\n/(?:[ ,]*|%0A|\\\\n)/g"
    r"|(?:md5|sha\d+)sum"
)
_KEEPS_ONE_LINE = re.compile(
    r"tr -c?dc? .*|(?:head|tail) -[cn]? ?\d+|(?:sed|tr|cut|e?grep -v)(?: (?:(?!\\[n0x]).)*)?"
)
_SED_PRINTS_DIGITS = re.compile(
    r"(?:-[Er] )?-[Er]?n[Er]? (?:-[Er] )?s/(?:\^|\^?\.\*)[\w :#=\"*]*"
    r"(?:\[\[:space:\]\]\*)?\\?\((?:\[0-9\.?\](?:\*|\\?\+)?)+\\?\)(?:\$|\.\*\$?)/\\1/p"
)
"""As `sed -n 's/.*Score: \\([0-9]*\\).*/\\1/p'` does."""
_PARTS = {
    NUMBERED: (
        r"cut -d ?: -f ?1|cut -f ?1 -d ?:|awk -F ?: \{ ?print \$1 ?\}",
        r"(?:head|tail) -(?:n ?)?\d+",
    ),
    ENDS_IN_STATUS: (r"tail -(?:n ?)?1|sed -n \$p", r"head -n ?-1|sed (?:-e )?\$ ?d"),
}
"""The filters that leave only the number, and those that leave each row or the reply whole."""


def _echo(call: Call) -> Result:
    words, options = list(call.command.words[1:]), ""
    while words and re.fullmatch(r"-[neE]+", words[0].text):
        options += words.pop(0).text
    text = words[0] if len(words) == 1 else concatenated(words, " ")
    if "e" in options:
        text = without_rows(transformed(text, unescaped))
        text = replace(text, is_one_line=False, is_inert=is_a_word(text))
    return Result(transformed(text, lambda each: each + ("" if "n" in options else "\n")), TRUE)


def formatted(words: Sequence[Value]) -> Value:
    """What printf prints."""
    pattern, *given = (words[1:] if words and words[0].text == "--" else words) or [EMPTY]
    if pattern.options is None or len(pattern.options) > 1 or "*" in pattern.text:
        return changed(pattern, *given)
    parts = _CONVERSION.split(unescaped(pattern.text))
    if len(given) == 1 and parts[:2] == ["", "%s"] and len(parts) == 3:
        return transformed(given[0], lambda text: text + parts[2])
    # Where the number of words isn't known, any of them may meet any conversion.
    is_aligned = all(type(each) is Value for each in given) or len(parts) == 3
    pieces: list[Value] = []
    while not pieces or (given and set(parts[1::2]) - {"%%"}):
        for index, part in enumerate(parts):
            if index % 2 == 0 or part == "%%":
                pieces.append(known(part.replace("%%", "%")))
                continue
            value = given.pop(0) if given else EMPTY
            pieces.append(_converted(value, part, is_aligned))
    return concatenated(pieces)


def _converted(value: Value, conversion: str, is_aligned: bool) -> Value:
    if is_aligned and conversion[-1] in "dif":
        return value.choice()
    if conversion == "%q" and type(value) is Value and is_aligned and value.is_tainted:
        return as_quoted(value)
    return value if conversion == "%s" else changed(value)


def _loaded_by(script: Value) -> list[Value]:
    """The files that a script of yq, awk or sed reads by itself."""
    names = ("".join(groups).strip() for groups in _LOADS.findall(script.text))
    return [known(name) if name and GAP not in name else Value() for name in names]


def _part_of(command: Command) -> Value | None:
    """What a filter leaves of an input whose rows have a known form."""
    stdin, line = command.stdin, " ".join(word.text for word in command.words)
    takes_number, keeps = _PARTS[stdin.name]
    if re.fullmatch(takes_number, line):
        return stdin.choice()
    if not re.fullmatch(keeps, line):
        return None
    return stdin if stdin.name == NUMBERED else without_rows(stdin)


def _filter(call: Call) -> Result:
    """Any program that prints some form of its files, its input and its arguments."""
    arguments, program = call.arguments, call.program
    if call.command.stdin.name in _PARTS and (part := _part_of(call.command)):
        return Result(part)
    operands = arguments.operands
    skips = program.has_operand and not arguments.has("-e", "-f", "--expression")
    files = [] if program.takes_text else operands[skips:]
    scripts = arguments.values("-f") if program.has_operand else []
    inline = [*operands[:skips], *arguments.values("-e", "--expression")]
    loaded = [path for each in inline for path in _loaded_by(each)]
    whole = concatenated([call.read(files), *(call.read([each]) for each in (*scripts, *loaded))])
    words = [word for word in call.command.words[1:] if word not in files]
    if program.counts:
        return Result(derived(whole.choice(), *call.command.words))
    uses_variables = any("ENVIRON" in each.text or "env(" in each.text for each in words)
    extra = [environment(call.command, call.host)] if uses_variables else []
    told = [word for word in words if word.taints or program.has_operand]
    result = changed(whole, *told, *extra)
    if whole.options == ("",):
        result.owner = None
    if arguments.has("-i", "--in-place", "--inplace") and program.has_operand:
        for path in files:
            call.write(path, result)
        return Result(EMPTY)
    for path in arguments.values("-o", "--output") if "-o" in program.with_value else ():
        call.write(path, result)
    return Result(result)


def _awk(call: Call) -> Result:
    result, script = _filter(call), derived(*call.arguments.operands[:1])
    starts_commands = any(_AWK_RUNS.search(each.text) for each in call.arguments.operands[:1])
    call.host.execute(result.output if starts_commands else script, call.command)
    for target in (
        found for each in call.arguments.operands[:1] for found in _AWK_WRITES.findall(each.text)
    ):
        if not target.startswith("/dev/"):
            path = known(target) if target else Value()
            write_file(path, result.output, call.command, call.host, append=True)
    return result


def _sed(call: Call) -> Result:
    """GNU's `e` starts a command. A plain word can reach it only by a slash."""
    arguments = call.arguments
    scripts = arguments.values("-e", "--expression")
    scripts += [call.read([each]) for each in arguments.values("-f", "--file")]
    for script in [] if arguments.has("--sandbox") else scripts or arguments.operands[:1]:
        if not (is_a_word(script) and re.fullmatch(r"s([|#]).*\1g?", script.text)):
            call.host.execute(script, call.command)
    result = _filter(call)
    words = [word.text for word in call.command.words[1:] if word not in arguments.operands[1:]]
    is_number = _SED_PRINTS_DIGITS.fullmatch(" ".join(words))
    return Result(result.output.choice()) if is_number else result


def _cat(call: Call) -> Result:
    return _filter(call) if call.arguments.options else Result(call.read(call.arguments.operands))


def _tr(call: Call) -> Result:
    sets, stdin = [each.text for each in call.arguments.operands], call.command.stdin
    options = {name for name, _ in call.arguments.options}
    if options == {"-c", "-d"} and len(sets) == 1 and _DIGITS.fullmatch(sets[0]):
        return Result(stdin.choice(), TRUE)
    if not options and len(sets) == 2 and set(sets) <= _CASES.keys() and sets[0] != sets[1]:
        return Result(transformed(stdin, _CASES[sets[1]]), TRUE)
    return Result(changed(stdin, *(each for each in call.arguments.operands if each.taints)), TRUE)


def _comm(call: Call) -> Result:
    files = [call.read([each]) for each in call.arguments.operands]
    is_common = {name for name, _ in call.arguments.options} == {"-1", "-2"}
    if is_common and not all(each.is_tainted for each in files):
        return Result(derived(*files).choice())
    return _filter(call)


def prints_one_row(command: Command, is_one_row: Callable[[Value], bool]) -> bool:
    name, *rest = (word.text for word in command.words)
    line = " ".join([name, *rest])
    if _MAKES_ONE_ROW.fullmatch(line):
        return True
    if name == "echo" and not line.startswith("echo -"):
        return all(map(is_one_row, command.words[1:]))
    return is_one_row(command.stdin) and bool(_KEEPS_ONE_ROW.fullmatch(line))


def prints_one_line(command: Command) -> bool:
    """Whether a filter's output is `Value.is_one_line`."""
    line = " ".join(word.text for word in command.words)
    if any(word.is_tainted for word in command.words):
        return False
    if _MAKES_ONE_ROW.fullmatch(line) or _JOINS_LINES.fullmatch(line):
        return True
    return command.stdin.is_one_line and bool(_KEEPS_ONE_LINE.fullmatch(line))


def _tee(call: Call) -> Result:
    for path in call.arguments.operands:
        call.write(path, call.command.stdin, append=call.arguments.has("-a", "--append"))
    return Result(call.command.stdin, TRUE)


def _copy(call: Call) -> Result:
    *sources, target = [*call.arguments.operands, *call.arguments.values("-t")] or [EMPTY]
    is_link = call.command.words[0].text == "ln" and call.arguments.has("-s")
    for written in sources:
        # A link's path starts from the link's own folder.
        start = posixpath.dirname(target.text) if is_link and GAP not in target.text else ""
        source = transformed(written, partial(path_in, start)) if start else written
        value = read_file(source, call.command, call.host)
        name = posixpath.basename(source.text.rstrip("/"))
        whole, place = (path_in(call.command.folder, each.text) for each in (source, target))
        call.host.copy(whole, path_in(place, name))
        if len(sources) == 1 and (
            source.text.endswith("/") or not target.text.endswith(("/", "."))
        ):
            call.host.copy(whole, place)
        # The target may be a folder, and so may the source.
        call.write(concatenated([target, known(f"/{name}")]), value)
        if len(sources) == 1 and not target.text.endswith(("/", ".")):
            is_kept = call.arguments.has("-n", "-u")
            call.write(target, join(value, call.read([target])) if is_kept else value)
        if call.arguments.has("-r", "-R", "-a") or call.command.words[0].text == "mv":
            inside = call.read([transformed(source, lambda text: f"{text}/*")])
            if inside.taints.keys() - call.read([target]).taints.keys():
                call.write(Value(None, f"{target.text}/{GAP}"), inside)
    return Result(EMPTY)


def installed(names: Sequence[Value]) -> Value:
    """What `which` prints."""
    if len(names) != 1 or not re.fullmatch(r"[\w-]+", names[0].text):
        return derived(*names)
    return Value(text=f"{GAP}/bin/{names[0].text}\n")


def _printenv(call: Call) -> Result:
    values = [variable(each.text, call.command, call.host) for each in call.arguments.operands]
    return Result(changed(*values or [environment(call.command, call.host)]))


def _envsubst(call: Call) -> Result:
    template = call.command.stdin
    names = dict.fromkeys(re.findall(r"\$\{?(\w+)", template.text))
    values = [variable(name, call.command, call.host) for name in names]
    unknown = [environment(call.command, call.host)] if GAP in template.text else []
    return Result(changed(template, *values, *unknown))


def _dirname(call: Call) -> Result:
    change = getattr(posixpath, posixpath.basename(call.command.words[0].text))
    paths = call.arguments.operands
    if len(paths) != 1 or paths[0].options is None:
        return Result(changed(*paths))
    return Result(
        transformed(paths[0], lambda text: (change(text.rstrip("/")) or ".") + "\n"), TRUE
    )


_TOOLS: dict[str, Callable[[Call], Result]] = {
    **dict.fromkeys(GREPS, grep),
    **dict.fromkeys(("cp", "mv", "ln", "rsync", "install"), _copy),
    **dict.fromkeys(("dirname", "basename"), _dirname),
    **dict.fromkeys(("mkdir", "chmod", "chown", "touch", "sleep", "wait"), lambda _: Result(EMPTY)),
    **dict.fromkeys(("awk", "gawk", "mawk"), _awk),
    **dict.fromkeys(
        ("realpath", "readlink"), lambda call: Result(concatenated(call.arguments.operands, "\n"))
    ),
    "sed": _sed,
    "which": lambda call: Result(installed(call.arguments.operands)),
    "true": lambda _: Result(EMPTY, TRUE),
    "false": lambda _: Result(EMPTY, FALSE),
    "echo": _echo,
    "printf": lambda call: Result(formatted(call.command.words[1:]), TRUE),
    "cat": _cat,
    "tr": _tr,
    "comm": _comm,
    "jq": lambda call: run_jq(call.command, call.host),
    "tee": _tee,
    "printenv": _printenv,
    "envsubst": _envsubst,
}


def run_tool(name: str, command: Command, program: Program, host: ScriptHost) -> Result | None:
    """None for a program that does more than read and print."""
    tool = _TOOLS.get(name) or (_filter if program.only_reads else None)
    if tool is None:
        return None
    return tool(Call(command, parse(command.words[1:], program.valued), program, host))
