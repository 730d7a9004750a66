"""Do the same work on many texts with several cores, for the same results as with one."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeVar

from awml.errors import AwmlError

if TYPE_CHECKING:
    from concurrent.futures import Executor

J = TypeVar("J")
T = TypeVar("T")

_CHARACTERS_WORTH_A_PROCESS = 500_000
_MOST_PROCESSES = 4
"""With more, this process couldn't keep up with their results."""
_CHARACTERS_IN_A_BATCH = 150_000
_MOST_BATCHES = 40
"""For each process. A batch's pickle names each class and constant once, so few are cheaper."""


def usable_cores() -> int:
    """Only Linux can fork cheaply and safely; elsewhere a new process costs more than it saves."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


_assigned: list[tuple[Callable[[Any], Any], Sequence[Any]]] = []
"""In a worker: the work and its jobs, which it has from the fork and needn't be sent."""


def _attempt(index: int) -> tuple[object] | None:
    work, jobs = _assigned[0]
    try:
        return (work(jobs[index]),)
    except AwmlError:
        return None


def ahead(
    work: Callable[[J], T],
    jobs: Sequence[J],
    size: int,
    cores: int,
    to_send: Callable[[J, T], T] = lambda _, result: result,
) -> Generator[Callable[[], T], None, None]:
    """For each job, a function that gives `work(job)` or raises what that would.

    `size` is how many characters the jobs hold in all. `to_send` makes a worker's result fit to
    pickle.
    """
    processes = min(cores, _MOST_PROCESSES, len(jobs), size // _CHARACTERS_WORTH_A_PROCESS)
    with ExitStack() as stack:
        results: Iterable[tuple[Any] | None] = repeat(None)
        if processes > 1:
            with suppress(OSError, NotImplementedError):  # Some sandboxes allow no processes.
                pool = _pool(processes, lambda job: to_send(job, work(job)), jobs)
                stack.callback(pool.shutdown, cancel_futures=True)
                batch = max(
                    1,
                    _CHARACTERS_IN_A_BATCH * len(jobs) // size,
                    len(jobs) // (processes * _MOST_BATCHES),
                )
                results = pool.map(_attempt, range(len(jobs)), chunksize=batch)
        for job, result in zip(jobs, results, strict=False):
            # What failed is done again here, so that its error points into our own source.
            yield partial(result.__getitem__, 0) if result else partial(work, job)


def _pool(processes: int, work: Callable[[J], T], jobs: Sequence[J]) -> "Executor":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    def start() -> None:
        _assigned.append((work, jobs))
        _follow_the_parent()

    return ProcessPoolExecutor(processes, get_context("fork"), start)


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    from multiprocessing import parent_process
    from threading import Thread

    def wait() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
