"""When to check. Checks run in a thread of their own, so that keystrokes never wait for one."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from awml.errors import UsageError
from awml.server.checker import Checked, Checker
from awml.server.diagnostics import Publisher
from awml.server.editor import Buffer, Editor
from awml.server.provisional import Provisional
from awml.workspace.projects import SETTINGS_NAMES

T = TypeVar("T")

_PAUSE = 0.015
"""Seconds after a keystroke before it is checked."""
_PAUSE_IN_A_BURST = 0.08
_FILES_CHECKED_AT_ONCE = 40
"""A project of up to this many is checked so quickly that nothing provisional is shown."""
_CHARACTERS_CHECKED_AT_ONCE = 300_000
_BETWEEN_LOOKS = 1.0, 10.0
"""The least and the most seconds between two looks at the disk."""
_REST_FOR_EACH_SECOND_OF_LOOKING = 30

_log = logging.getLogger(__name__)


class Session:
    def __init__(self, publisher: Publisher, announce: Callable[[Checked], None]) -> None:
        """`announce` is given each outcome, once its findings have been published."""
        self._announce = announce
        self.editor = Editor()
        self._publisher = publisher
        self._checker = Checker()
        self._thread = ThreadPoolExecutor(1)
        self._outcome: Checked | None = None
        self._provisional: Provisional | None = None
        """Only for a large project."""
        self._pause: asyncio.TimerHandle | None = None
        self._wanted, self._settled = asyncio.Event(), asyncio.Event()
        self._next_look = 0.0
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = self._task or asyncio.create_task(self._keep_checking())

    def stop(self) -> None:
        for pending in (self._task, self._pause):
            if pending:
                pending.cancel()

    def typed(self, editor: Editor) -> None:
        self.editor = editor
        self._settled.clear()
        seconds = _PAUSE_IN_A_BURST if self._pause else _PAUSE
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(seconds, self._check_now)

    def changed(self, editor: Editor) -> None:
        """A buffer or a folder was opened or closed."""
        self.editor = editor
        self.disk_changed()

    def disk_changed(self) -> None:
        self._next_look = 0.0
        self._settled.clear()
        self._check_now()

    async def catch_up(self) -> None:
        """Look at the disk now. Only a change leads to a check."""
        if await self._look_at_disk():
            self.disk_changed()

    def is_settings(self, buffer: Buffer) -> bool:
        """By its name, or because the last check read it as settings."""
        was_read = bool(self._outcome and buffer.real in self._outcome.settings_files)
        return was_read or os.path.basename(buffer.uri) in SETTINGS_NAMES

    async def ask(self, buffer: Buffer | None, question: Callable[[Checked], T]) -> T | None:
        """Answer from a check of the texts as they are. None if the buffer has since changed."""
        if self._pause:
            self._check_now()
        await self._settled.wait()
        outcome = self._outcome
        if not outcome or (buffer and outcome.editor.buffers.get(buffer.uri) is not buffer):
            return None
        return await self._in_thread(lambda: question(outcome))

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(work))

    def _check_now(self) -> None:
        self._wanted.set()
        if self._pause:
            self._pause.cancel()
            self._pause = None
            self._show_provisional()

    def _show_provisional(self) -> None:
        if not (self._provisional and self.editor.buffers):
            return
        *_, buffer = self.editor.buffers.values()  # The last that was typed in.
        if buffer.format and len(buffer.text) <= _CHARACTERS_CHECKED_AT_ONCE:
            with suppress(UsageError):  # The whole check will say what is wrong.
                shown = self._provisional.findings(buffer), self._provisional.notices(buffer)
                self._publisher.publish(buffer.uri, *shown, self.editor)

    async def _keep_checking(self) -> None:
        await self._wanted.wait()  # Nothing may be sent until the client is ready.
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), self._next_look - time.monotonic())
            try:
                await self._round()
            except Exception:
                _log.exception("a check went wrong")
                self._outcome = None
                self._next_look = time.monotonic() + _BETWEEN_LOOKS[0]
                self._settled.set()

    async def _round(self) -> None:
        is_wanted = self._wanted.is_set()
        self._wanted.clear()
        if not self._provisional or time.monotonic() >= self._next_look:
            is_wanted |= await self._look_at_disk()
        if not is_wanted:
            return
        editor = self.editor
        outcome = await self._in_thread(lambda: self._checker.check(editor))
        files = sum(len(run.examination.results) for run in outcome.runs)
        self._provisional = Provisional(outcome) if files > _FILES_CHECKED_AT_ONCE else None
        if editor is self.editor:
            self._outcome = outcome
            self._publisher.publish_all(outcome)
            self._announce(outcome)
            if not self._wanted.is_set():
                self._settled.set()

    async def _look_at_disk(self) -> bool:
        began, (least, most) = time.monotonic(), _BETWEEN_LOOKS
        self._next_look = began + least

        def look() -> tuple[bool, float]:
            before = time.thread_time()
            return self._checker.look_at_disk(), time.thread_time() - before

        has_changed, cost = await self._in_thread(look)
        rest = cost * _REST_FOR_EACH_SECOND_OF_LOOKING
        if self._next_look:  # Or else another look has been asked for meanwhile.
            self._next_look = began + min(max(least, rest), most)
        return has_changed
