"""Runs batches of trials in child processes of their own, while the search prepares and judges others."""

import os
import queue
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from dptui.debug.runner import POLL_SECONDS, Job, Run, Runner

MAX_RUNNERS = 4


class _Closed(Exception):
    pass


class Pool:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._is_closed = runner, threading.Event()
        self.size = min(os.cpu_count() or 1, MAX_RUNNERS)
        self._runners = [runner.twin(self._check) for _ in range(self.size)]
        self._threads = ThreadPoolExecutor(self.size)
        # The latest first, so that a child process starts only when those before it are busy.
        self._idle: queue.LifoQueue[Runner] = queue.LifoQueue()
        for each in self._runners:
            self._idle.put(each)

    def __enter__(self) -> "Pool":
        self._runners[-1].start()
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed.set()
        self._threads.shutdown(cancel_futures=True)
        for each in self._runners:
            each.close()

    def submit(self, jobs: Sequence[Job]) -> Future[list[Run]]:
        return self._threads.submit(self._run_all, jobs)

    def result(self, future: Future[list[Run]]) -> list[Run]:
        self._runner.watch()
        while not wait([future], POLL_SECONDS).done:
            self._runner.watch()
        return future.result()

    def _run_all(self, jobs: Sequence[Job]) -> list[Run]:
        runner = self._idle.get()
        try:
            return runner.run_all(jobs)
        finally:
            self._idle.put(runner)

    def _check(self) -> None:
        if self._is_closed.is_set():
            raise _Closed
