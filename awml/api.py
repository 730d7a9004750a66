"""The functions that `awml` exports. Each has a workspace of its own, so threads share nothing."""

import errno
import os
from collections.abc import Iterable
from datetime import date
from types import UnionType
from typing import TYPE_CHECKING

from awml.errors import UsageError
from awml.finding import Acceptance, Level, Report
from awml.formats import AWML, format_if_named, format_of
from awml.model import Platform, Workflow
from awml.source import Reader
from awml.workspace.request import Config, Request
from awml.workspace.workspace import Workspace

if TYPE_CHECKING:
    from awml.report.agents import Inventory
    from awml.workspace.conversion import Conversion
    from awml.workspace.repairing import Repairs

FilePath = str | os.PathLike[str]
Paths = FilePath | Iterable[FilePath]


def check(
    paths: Paths | None = None,
    *,
    strict: bool = False,
    pedantic: bool = False,
    recursive: bool = True,
    follow_refs: bool = False,
    config: bool | FilePath = True,
    base: str | None = None,
    alongside: Paths = (),
    read: Reader | None = None,
) -> Report:
    """Check files and folders, as `awml check` does; with no paths, the whole project.

    A bad file gives findings. A bad request, such as an empty folder, raises UsageError.
    """
    _require(str | None, base=base)
    _require(bool, strict=strict, pedantic=pedantic, recursive=recursive, follow_refs=follow_refs)
    given = [] if paths is None else _given(paths)
    request = Request(
        given,
        strict,
        pedantic,
        recursive,
        follow_refs,
        _config(config),
        base,
        _folders(alongside),
        names_silences=True,
    )
    return _workspace(read, given).check(request).report


def agents(
    paths: Paths | None = None,
    *,
    recursive: bool = True,
    config: bool | FilePath = True,
    alongside: Paths = (),
    read: Reader | None = None,
) -> "Inventory":
    """Every AI agent, as `awml agents` lists them: the worst first. A bad file hides no other."""
    from awml.report.agents import Inventory, entry_of
    from awml.review.inventory import agent_rows

    _require(bool, recursive=recursive)
    given = [] if paths is None else _given(paths)
    request = Request(
        given,
        recursive=recursive,
        config=_config(config),
        alongside=_folders(alongside),
        whole=True,
    )
    run = _workspace(read, given).check(request)
    return Inventory(tuple(map(entry_of, agent_rows(run))), run.report.malformed)


def accept(
    paths: Paths | None = None,
    *,
    reason: str,
    by: str | None = None,
    until: date | None = None,
    checks: Iterable[str] = (),
    levels: Iterable[str] = (),
    pedantic: bool = False,
    config: FilePath | None = None,
    base: str | None = None,
    alongside: Paths = (),
) -> Report:
    """Write entries for findings, as `awml accept` does. Gives the report as it then is."""
    from awml.workspace.accepting import Choice, amendments, require_sound

    _require(str, reason=reason)
    _require(str | None, by=by, base=base)
    _require(date | None, until=until)
    _require(bool, pedantic=pedantic)
    acceptance = Acceptance(reason, by, until and date.fromordinal(until.toordinal()))
    choice = Choice(_words(checks), list(map(Level, _words(levels))))
    require_sound(acceptance, choice)
    given, settings = [] if paths is None else _given(paths), config is None or _path(config)
    request = Request(
        given,
        pedantic=pedantic,
        config=settings,
        base=base,
        alongside=_folders(alongside),
        names_silences=True,
    )
    workspace = Workspace()
    for amendment in amendments(workspace.check(request), acceptance, choice):
        amendment.write()
    workspace.changed()
    return workspace.check(request).report


def repair(
    paths: Paths | None = None,
    *,
    write: bool = False,
    config: bool | FilePath = True,
    alongside: Paths = (),
    read: Reader | None = None,
) -> "Repairs":
    """Repair steerable agents, as `--unsafe-fixes` does. Only with `write` are files changed.

    Raises OSError if a file can't be written.
    """
    from awml.workspace.repairing import repaired
    from awml.writing import rewrite_file

    _require(bool, write=write)
    given = [] if paths is None else _given(paths)
    request = Request(given, config=_config(config), alongside=_folders(alongside))
    repairs = repaired(_workspace(read, given).check(request))
    for old, text, _ in repairs.files if write else ():
        rewrite_file(old.file, None if read else old.as_written.encode(), text.encode())
    return repairs


def draw(
    paths: Paths,
    *,
    format: str = "mermaid",
    implementation: str | None = None,
    workflow: str | None = None,
    focus: str | None = None,
    depth: int | None = None,
    detail: bool = False,
    key: bool = True,
    finding: int | None = None,
    direction: str | None = None,
    title: str | None = None,
    pedantic: bool = False,
    config: bool | FilePath = True,
    alongside: Paths = (),
    read: Reader | None = None,
) -> str | bytes:
    """A diagram, as `awml draw` makes it: text, or bytes for PNG and PDF. `json` is `awml graph`'s.

    Raises InvalidFile on any failure that isn't a red line, and TooLarge for too large a picture.
    """
    from awml.drawing.graph import as_data
    from awml.drawing.selection import Wanted, drawing_for, rendered
    from awml.report.json import dumps

    _require(str, format=format)
    _require(str | None, implementation=implementation, workflow=workflow, focus=focus)
    _require(str | None, direction=direction, title=title)
    _require(int | None, depth=depth, finding=finding)
    _require(bool, detail=detail, key=key, pedantic=pedantic)
    given, others = _given(paths), _folders(alongside)
    request = Request(
        given, pedantic=pedantic, config=_config(config), alongside=others, whole=True
    )
    run = _workspace(read, given).check(request).with_workflows()
    wanted = Wanted(implementation, workflow, focus, depth, detail, finding, direction, title)
    drawing = drawing_for(run, wanted, as_data=format == "json")
    return dumps(as_data(drawing)) if format == "json" else rendered(drawing, format, key=key)


def convert(
    path: FilePath,
    platform_view: FilePath | None = None,
    *,
    to: str = "0.8",
    implementation: str = "default",
    write: bool = False,
    read: Reader | None = None,
) -> "Conversion":
    """Upgrade a file, or join an old pair of views. With `write`, the result replaces the file.

    Raises InvalidFile, and changes nothing, if the file can't be read or safely edited.
    """
    from awml.workspace.conversion import reviewed, target, upgrade_one, write_in_place
    from awml.writing import rewrite_file

    _require(str, to=to, implementation=implementation)
    _require(bool, write=write)
    paths = [_path(path)] + ([] if platform_view is None else [_path(platform_view)])
    workspace = _workspace(read, paths)
    upgrade = upgrade_one(paths, target(to, implementation), implementation, workspace.files)
    (conversion,) = reviewed([upgrade], workspace, Request(leaving_out=paths))
    if write and read and upgrade.changed:  # The caller's text stands for whatever is on disk.
        rewrite_file(conversion.file, None, conversion.text.encode())
    elif write:
        write_in_place(upgrade)
    return conversion


def load(path: FilePath, *, read: Reader | None = None) -> Workflow | Platform:
    """The model of one AWML file. Raises InvalidFile on any failure that isn't a red line."""
    file = _path(path)
    workspace = _workspace(read, [file])
    if workspace.files.is_folder(file):
        raise UsageError(f"{file} is a folder: load each file by itself")
    other = format_of(file, workspace.files) or format_if_named(file, workspace.files)
    if other not in (AWML, None):
        raise UsageError(
            f"{file} isn't AWML but {other and other.name}: convert it, and load the result"
        )
    run = workspace.check(Request([file], config=False, alone=True)).well_formed()
    unit = run.examination.units[0]
    return unit.workflows[0] if unit.workflows else unit.platforms[0]


def _require(wanted: type | UnionType, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, wanted):
            words = getattr(wanted, "__name__", wanted)
            raise TypeError(f"{name} must be {words}, not {type(value).__name__}")


def _path(path: object) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str):
        raise TypeError(f"a path must be str or os.PathLike, not {type(text).__name__}")
    return text


def _words(words: Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def _folders(paths: Paths) -> list[str]:
    return [] if paths in ((), []) else _given(paths)


def _config(config: object) -> Config:
    return config if isinstance(config, bool) else _path(config)


def _given(paths: Paths) -> list[str]:
    is_one = isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable)
    given = [_path(paths)] if is_one else list(map(_path, paths))  # type: ignore[arg-type]
    if not given:
        raise UsageError("no file was given")
    return given


def _workspace(read: Reader | None, given: list[str]) -> Workspace:
    if read is None:
        return Workspace()
    if not callable(read):
        raise TypeError(f"read must be a function, not {type(read).__name__}")

    def checked(path: str) -> bytes:
        try:
            data = read(path)
        except KeyError as error:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory") from error
        if not isinstance(data, bytes):
            raise TypeError(f"read must give bytes, not {type(data).__name__}")
        return data

    try:
        buffer = checked("")
    except OSError:
        return Workspace(checked)
    # It ignores its argument, so it is one buffer, and no stand-in for the settings or the rest.
    workspace = Workspace()
    for path in given:
        workspace.files.put(path, buffer)
    return workspace
