"""Time whole processes, and print each as a ratio to a baseline of the same run."""

import argparse
import compileall
import os
import random
import shutil
import sys
import tempfile
from contextlib import chdir

from tests.benchmarks.measuring import Bench
from tests.benchmarks.rows import SECTIONS
from tests.support import ROOT


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    flag = parser.add_argument
    flag(
        "--only",
        action="append",
        metavar="TEXT",
        help=f"a section ({', '.join(SECTIONS)}), or text in a row's name; may be repeated",
    )
    flag("--seed", type=int, default=random.randrange(10**6))
    flag("--seconds", type=float, default=1, help="repeat each command for up to this long")
    flag("--checkouts", type=os.path.abspath, help="a folder of real repositories")
    flag("--flows", type=os.path.abspath, help="a folder of real n8n exports")
    flag("--zizmor", default=shutil.which("zizmor"), help="its executable, if not on the path")
    flag("--update-docs", action="store_true", help="put the new rows in docs/performance.md")
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "awml", quiet=1)  # As installing it does.
    os.environ["PYTHONPATH"] = str(ROOT)
    print(f"Seed {options.seed}, Python {sys.version.split()[0]}, {os.cpu_count()} cores.")
    if not options.zizmor:
        print("There is no zizmor, so its rows are against a plain load.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, section in SECTIONS.items():
            section(Bench(options, name))


main()
