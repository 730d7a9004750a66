"""Inputs that are written when a row first needs them, and the timing of whole processes."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import shapes
from tests.support import ROOT, commit

IMPORT = "-c", "import networkx, yaml"
_MOST_REPEATS = 7
_PAGE = ROOT / "docs/performance.md"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float = 0


class Program(tuple):
    """A command that isn't Python's."""


class Folder(NamedTuple):
    """What a shape gives. It is a path, and is written when that is first asked for."""

    shape: object
    size: int
    seed: int
    style: str = "flow"
    version: str = "0.8"
    inner: str = ""

    def __truediv__(self, name):
        return self._replace(inner=name)

    def __fspath__(self):
        folder = Path(f"{self.shape.__name__}-{self.size}-{self.style}-{self.version}")
        # A child starts with its parent's memory counted, so the parent stays small.
        if not folder.exists():
            if not (child := os.fork()):
                self._write(folder)
                os._exit(0)
            if os.waitpid(child, 0)[1]:
                sys.exit(f"{folder} couldn't be written")
        return str(folder / self.inner)

    def _write(self, folder):
        for number, made in enumerate(self.shape(random.Random(self.seed), self.size)):
            if isinstance(made, shapes.Flow):
                made = f"w{number}.yaml", made.text(self.style, self.version)
            (path := folder / made[0]).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(made[1])
        for marker in list(folder.glob("**/.gitignore")):
            commit(marker.parent)


def awml(*arguments):
    return "-m", "awml", *arguments


def api(call, *arguments):
    """In the call, `path` is the first argument."""
    return "-c", f"import awml, glob, sys; path = sys.argv[1]; {call}", *arguments


def once(command):
    command = command() if callable(command) else command
    words = list(map(os.fspath, command))
    began = time.perf_counter()
    process = subprocess.Popen(
        words if isinstance(command, Program) else [sys.executable, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    expected = (0,) if isinstance(command, Program) else (0, 1)
    if os.waitstatus_to_exitcode(status) not in expected or b"Traceback" in said:
        sys.exit(f"{words} went wrong: {said.decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


class Bench:
    def __init__(self, options, section):
        self.options, self._section = options, section
        self._has_heading = False
        self._baselines = {}

    def make(self, shape, size, style="flow", version="0.8"):
        return Folder(shape, size, self.options.seed, style, version)

    def wants(self, name):
        only = self.options.only
        return not only or self._section in only or any(text in name for text in only)

    def fastest(self, command):
        """A command may be a function that prepares its input, and gives the command."""
        costs = [once(command)]
        while len(costs) < _MOST_REPEATS and self._has_time_after(costs):
            costs.append(once(command))
        return Cost(*map(min, zip(*costs, strict=True)))

    def _has_time_after(self, costs):
        return sum(each.seconds for each in costs) + costs[-1].seconds < self.options.seconds

    def baseline(self, command):
        key = type(command), command
        if key not in self._baselines:
            self._baselines[key] = self.fastest(command)
        return self._baselines[key]

    def row(self, name, command, against, baseline, goal=None, *, most_megabytes=None):
        if self.wants(name):
            ours = self._baselines[type(command), command] = self.fastest(command)
            self.show(name, ours, against, self.baseline(baseline), goal, most_megabytes)

    def show(self, name, ours, against, theirs, goal, most_megabytes=None):
        if not self._has_heading:
            self._has_heading = True
            print(f"\n## {self._section}\n")
            print("| Work | Seconds | Peak MB | Against | Ratio | In CPU time | Goal |")
            print("|---|---|---|---|---|---|---|")
        ratio = ours.seconds / theirs.seconds
        verdict = f"{goal}{'' if ratio <= goal else ', missed'}" if goal else ""
        if most_megabytes:
            verdict = f"{most_megabytes} MB{'' if ours.megabytes < most_megabytes else ', missed'}"
        cells = (
            name,
            f"{ours.seconds:.{2 if ours.seconds >= 0.1 else 3}f}",
            f"{ours.megabytes:.0f}",
            against,
            f"{ratio:.2f}",
            f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}" if ours.cpu_seconds else "",
            verdict,
        )
        print(row := f"| {' | '.join(cells)} |", flush=True)
        if self.options.update_docs:
            rows = _PAGE.read_text().splitlines()
            _PAGE.write_text(
                "".join(f"{row if r.startswith(f'| {name} |') else r}\n" for r in rows)
            )
