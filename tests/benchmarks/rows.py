"""The benchmark's rows, by section."""

import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

from awml.report import FORMATS
from tests.benchmarks import automations, server, shapes
from tests.benchmarks.measuring import IMPORT, Cost, Program, api, awml
from tests.support import EXAMPLES, commit

_LOAD_YAML = """import glob, sys, yaml
for file in glob.glob(sys.argv[1] + "/**/*.y*ml", recursive=True, include_hidden=True):
    yaml.load(open(file, "rb"), yaml.CBaseLoader if "/.github/" in file else yaml.CSafeLoader)
"""
_LOAD_JSON = """import glob, json, sys
for file in glob.glob(sys.argv[1] + "/**/*.json", recursive=True):
    json.loads(open(file, "rb").read())
"""
_API_CHECK = partial(api, "awml.check(path)")


def _plain_load(folder):
    return "plain load", ("-c", _LOAD_YAML, folder)


def _copy(folder, name="copy"):
    shutil.rmtree(name, ignore_errors=True)
    return shutil.copytree(os.fspath(folder), name)


def _zizmor_on(bench, *checkouts):
    return Program((bench.options.zizmor, "--offline", "--quiet", "--no-exit-codes", *checkouts))


def _against_zizmor(bench, folder, checkouts):
    """`checkouts` are those in the folder."""
    if not bench.options.zizmor:
        return _plain_load(folder)
    return "zizmor", _zizmor_on(bench, *checkouts)


def _real_checkouts(bench):
    """zizmor stops at some, which both programs then go without."""
    found = [each.parent for each in sorted(Path(bench.options.checkouts).glob("*/.github"))]
    if bench.options.zizmor:
        run = partial(subprocess.run, capture_output=True, check=False)
        found = [each for each in found if not run(_zizmor_on(bench, each)).returncode]
    print(f"\n{len(found)} real checkouts are timed.")
    return found


def actions(bench):
    many, one = (bench.make(automations.repositories, count) for count in (40, 1))
    generated = [many / f"repository{number}" for number in range(many.size)]
    inputs = {"40 generated repositories": (many, generated)}
    if bench.options.checkouts:
        inputs["real checkouts"] = bench.options.checkouts, _real_checkouts(bench)
    for name, (folder, checkouts) in inputs.items():
        check, goal = awml("check", *checkouts), bench.options.zizmor and 0.5
        bench.row(f"check {name}", check, *_against_zizmor(bench, folder, checkouts), goal)
        bench.row(f"check --pedantic, {name}", (*check, "--pedantic"), "check", check, 1.5)
    zizmor = _against_zizmor(bench, many, generated)
    bench.row("API check, 40 generated repositories", _API_CHECK(many), *zizmor)
    zizmor = _against_zizmor(bench, one, [one / "repository0"])
    bench.row("check one repository", awml("check", one), *zizmor)
    large, alone = (bench.make(automations.one_repository, size) for size in (100, 0))
    named, by_itself = (awml("check", each / automations.PLAIN) for each in (large, alone))
    bench.row("check a workflow with no AI, among 800", named, "it alone", by_itself, 1.3)
    joins, tenth = (awml("check", bench.make(automations.joins, size)) for size in (300, 30))
    bench.row("check 300 jobs that join outputs", joins, "a tenth", tenth, most_megabytes=120)


def n8n(bench):
    inputs = {"2,000 generated flows": bench.make(automations.flows, 2000)}
    if bench.options.flows:
        inputs["real flows"] = bench.options.flows
    for name, folder in inputs.items():
        loads = "json.loads", ("-c", _LOAD_JSON, folder)
        bench.row(f"check {name}", awml("check", folder), *loads, 6)
        bench.row(f"API check, {name}", _API_CHECK(folder), *loads)
    bench.row("check one flow", awml("check", bench.make(automations.flows, 1)), "import", IMPORT)


_FEATURES = {
    "agents": partial(awml, "agents"),
    "API agents": partial(api, "awml.agents(path)"),
    "accept": partial(awml, "accept", "--reason", "It is known."),
    "API accept": partial(api, "awml.accept(path, reason='It is known.')"),
    "--fix --unsafe-fixes": partial(awml, "check", "--fix", "--unsafe-fixes"),
    "API repair": partial(api, "awml.repair(path, write=True)"),
    "draw --finding": partial(awml, "draw", "--format", "svg", "--finding", "1"),
    "API draw of a finding": partial(api, "awml.draw(path, format='svg', finding=1)"),
}


def features(bench):
    """Each on a small repository, on a large one, and on one ten times as large."""

    def on_a_copy(feature, folder):
        _copy(folder)
        return feature("copy")

    for name, feature in _FEATURES.items():
        for size in (1, 3, 30):
            folder = bench.make(automations.one_repository, size)
            command, title = partial(on_a_copy, feature, folder), f"{name}, {8 * size} workflows"
            bench.row(title, command, "check", awml("check", folder))
    for size in (2, 20, 200):
        folder = bench.make(automations.callers, size)
        alone, shared = awml("check", folder / "caller"), folder / "shared"
        bench.row(f"--with, {size} calls", (*alone, "--with", shared), "without", alone)
        call = api("awml.check(path, alongside=sys.argv[2])", folder / "caller", shared)
        bench.row(f"API alongside, {size} calls", call, "without", alone)


def editor(bench):
    many = bench.make(shapes.files, 1000)
    for name, wait, folder, goal in (
        ("its own file's findings, 1,000 AWML files", server.own_findings, many, 0.05),
        ("another file's findings, 1,000 AWML files", server.other_files, many, 0.33),
        ("a workflow among 24", server.workflow, bench.make(automations.one_repository, 3), None),
        ("a flow among 200", server.flow, bench.make(automations.flows, 200), None),
    ):
        if bench.wants(title := f"keystroke, {name}"):
            check = bench.baseline(awml("check", folder))
            bench.show(title, Cost(*wait(folder)), "check", check, goal)


def awml_files(bench):
    for style in ("flow", "block"):
        many = bench.make(shapes.files, 1000, style)
        bench.row(f"check 1,000 files, {style}", awml("check", many), *_plain_load(many), 0.5)
    many, large = bench.make(shapes.files, 1000), bench.make(shapes.parts, 50_000)
    bench.row("API check, 1,000 files", _API_CHECK(many), *_plain_load(many), 1.0)
    bench.row("check 50,000 parts", awml("check", large), *_plain_load(large), 0.2)
    some = bench.make(shapes.files, 200)
    lint = "-m", "yamllint", "-d", "relaxed", some
    bench.row("check 200 files", awml("check", some), "yamllint", lint, 0.05)
    one = bench.make(shapes.files, 1) / "w0.yaml"
    for name, command, goal in (
        ("check one file", awml("check", one), 1.3),
        ("API check, one file", _API_CHECK(one), 1.4),
        ("draw one file as SVG", awml("draw", one, "--format", "svg"), 1.9),
        ("API draw, one SVG", api("awml.draw(path, format='svg')", one), 1.9),
        ("draw one file as PNG", awml("draw", one, "--format", "png"), None),
        ("page of one file", awml("page", one), None),
        ("explain", awml("explain", "tiers.shape"), None),
        ("--help", awml("--help"), 0.5),
    ):
        bench.row(name, command, "import", IMPORT, goal)


def commands(bench):
    many, found = bench.make(shapes.files, 1000), bench.make(shapes.findings, 1000)
    concise = awml("check", found, "--format", "concise")
    for format_ in (each for each in FORMATS if each != "concise"):
        command, goal = awml("check", found, "--format", format_), format_ != "html" and 1.5
        bench.row(f"--format {format_}, 1,000 findings", command, "concise", concise, goal)

    def since_a_commit(*words):
        commit(_copy(many))
        shutil.copytree(os.fspath(found), "copy", dirs_exist_ok=True)
        return awml(*words, "--base", "HEAD", "copy")

    def convert():
        return awml("convert", "--write", _copy(bench.make(shapes.files, 1000, version="0.6")))

    for name, command, goal in (
        ("summary", awml("summary", many), 1.5),
        ("fit", awml("fit", many, EXAMPLES / "office-server.yaml"), 1.5),
        ("audit", awml("audit", many), None),
        ("draw the map", awml("draw", many), None),
        ("convert --write", convert, 2.0),
    ):
        bench.row(f"{name}, 1,000 files", command, "check", awml("check", many), goal)
    for name, command, goal in (
        ("diff", awml("diff", many, found), 2.5),
        ("check --base", partial(since_a_commit, "check"), None),
    ):
        bench.row(f"{name}, 1,000 files all edited", command, "check", awml("check", found), goal)


def ww(bench):
    """Set WW to ww's own executable to have it as a baseline too."""
    os.environ |= {"WW_USER_CONFIG_DIR": os.path.abspath("no-user"), "WW_UPDATE_CHECK": "0"}
    small, large = (bench.make(shapes.ww_file, count) for count in (200, 2000))
    check = awml("check", small)
    bench.row("check ww.yaml, 2,000 workflows", awml("check", large), "a tenth", check, 12)
    bench.row("plan, ww.yaml of 200 workflows", awml("plan", small, "-w", "flow0"), "check", check)
    if "WW" in os.environ:
        lint = Program(("env", "-C", small, os.environ["WW"], "lint"))
        bench.row("check ww.yaml, 200 workflows", check, "ww lint", lint, 0.25)


_GROWING = (
    (shapes.files, 3000, ["check", "audit"]),
    (shapes.parts, 30_000, ["draw", "summary"]),
    (shapes.chain, 20_000, ["check", "audit"]),
    (shapes.dense, 50_000, ["check", "draw"]),
    (shapes.nested, 10_000, ["check", "draw"]),
    (shapes.sources, 5000, ["check"]),
    (shapes.leak, 1000, ["audit"]),
    (shapes.mistakes, 10_000, ["check"]),
    (shapes.forks, 10_000, ["convert"]),
    (shapes.one_store, 1000, ["check"]),
    (shapes.disclosures, 2000, ["check"]),
    (shapes.typos, 3000, ["check --diff"]),
    (automations.jobs, 300, ["check", "graph"]),
    (automations.steps, 3000, ["check"]),
    (automations.flows, 500, ["audit"]),
    (automations.nodes, 3000, ["check", "graph"]),
)


def growth(bench):
    for number, (shape, size, names) in enumerate(_GROWING):
        folders = [bench.make(shape, n, ["flow", "block"][number % 2]) for n in (size, size // 10)]
        for name in names:
            paths = (each / "w0.yaml" if name == "convert" else each for each in folders)
            large, small = (awml(*name.split(), path) for path in paths)
            bench.row(f"{name}, {shape.__name__} {size:,}", large, "a tenth", small, 12)


SECTIONS = {
    "actions": actions,
    "n8n": n8n,
    "features": features,
    "editor": editor,
    "awml": awml_files,
    "commands": commands,
    "ww": ww,
    "growth": growth,
}
