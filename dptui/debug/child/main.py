"""The child process. It imports the program's libraries once, then forks a worker to run jobs.

A worker takes any number of quick trials, but a run that will be judged gets a worker to itself. Where there
is no fork, this process is the one worker, and dptui starts another when it ends.
"""

from __future__ import annotations

import _thread
import contextlib
import faulthandler
import gc
import importlib
import importlib.util
import os
import queue
import shutil
import signal
import sys
import threading
import time
import warnings
from typing import IO, Any, NoReturn

from . import execute, stubs
from .guards import Guards, confine_native_writes
from .messages import READY, receive, send
from .overlay import Overlay

POLL_SECONDS = 0.01
MAX_OBJECTS = 30_000_000  # about 2 GB, for systems that cannot limit a process's memory
_DPTUI_HAS_GONE = 3
_TOOLS = {
    "record": ("recorder", "Recorder"),
    "probe": ("probe", "Probe"),
    "sweeps": ("sweep_probe", "SweepProbe"),
    "survey": ("survey", "Survey"),
}

_sleep, _exit = time.sleep, os._exit


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    setup = receive(requests)
    temporary = os.getcwd()
    overlay = Overlay(temporary, setup["folder"])
    guards = Guards(overlay)
    guards.install()
    _prepare(setup)
    guards.divert_native_writers()
    while setup["forks"]:
        guards.may_fork = True
        worker = os.fork()
        guards.may_fork = False
        if worker == 0:
            break
        status = os.waitpid(worker, 0)[1]
        if os.WIFEXITED(status) and os.WEXITSTATUS(status) == _DPTUI_HAS_GONE:
            shutil.rmtree(temporary, ignore_errors=True)
            _exit(0)
    confine_native_writes(temporary)  # only in a worker, since it would forbid removing that folder
    _Worker(setup, overlay, requests, replies).serve()


def _prepare(setup: dict[str, Any]) -> None:
    time.sleep = lambda seconds: None
    os._exit = sys.exit  # type: ignore[assignment]
    sys.breakpointhook = lambda *args, **options: None
    sys.meta_path.insert(0, stubs.StubFinder(stubs.WINDOWS + (stubs.PLOTTING if setup["stub_plots"] else ())))
    warnings.simplefilter("ignore")
    for name in setup["imports"]:
        with contextlib.suppress(Exception):  # the program will meet the same error, at its own line
            spec = importlib.util.find_spec(name.partition(".")[0])
            if spec and spec.has_location and execute.is_library(spec.origin or ""):
                importlib.import_module(name)
    stubs.close_gym_windows()
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")  # so that every run seeds it in the same way
    for module, _ in _TOOLS.values():
        with contextlib.suppress(ImportError):
            importlib.import_module(f".{module}", __package__)
    gc.freeze()  # or each worker's first collection would copy every page


class _Worker:
    def __init__(
        self, setup: dict[str, Any], overlay: Overlay, requests: IO[bytes], replies: IO[bytes]
    ) -> None:
        self._setup, self._overlay, self._requests, self._replies = setup, overlay, requests, replies
        self._batches: queue.SimpleQueue[list[dict[str, Any]]] = queue.SimpleQueue()
        self._started = self._deadline = 0.0  # in CPU time, so that a busy machine changes no verdict
        self._limit_reached = ""
        self._count = 0

    def serve(self) -> NoReturn:
        try:
            for work in (self._listen, self._watch_limits):
                threading.Thread(target=work, daemon=True).start()
            self._send(READY)
            while batch := self._batches.get():
                for job in batch:
                    self._run(job)
        finally:
            _exit(0)

    def _listen(self) -> None:
        try:
            while True:
                self._batches.put(receive(self._requests))
        finally:
            _exit(_DPTUI_HAS_GONE)

    def _send(self, message: object) -> None:
        try:
            send(self._replies, message)
        except OSError:
            _exit(_DPTUI_HAS_GONE)

    def _watch_limits(self) -> None:
        while True:
            _sleep(POLL_SECONDS)
            if execute.active is None:
                continue
            if time.process_time() > self._deadline:
                self._limit_reached = "timeout"
            elif sys.getallocatedblocks() > MAX_OBJECTS:
                self._limit_reached = "memory"
            else:
                continue
            _thread.interrupt_main()

    def _interrupt(self, number: int, frame: Any) -> None:
        if execute.active is not None and self._limit_reached:
            execute.active.stop(self._limit_reached, frame)
            raise execute.Stop

    def _run(self, job: dict[str, Any]) -> None:
        self._count += 1
        self._overlay.reset(f"{os.getpid()}-{self._count}")
        execution = execute.Execution(self._setup, job, _tool(job), self._overlay)
        execution.give_up = lambda: self._report(execution, is_last=True)
        signal.signal(signal.SIGINT, self._interrupt)
        self._started, self._limit_reached = time.process_time(), ""
        self._deadline = self._started + job["seconds"]
        # Native code such as 9**9**9 lets no Python run, so a native thread ends the process.
        faulthandler.dump_traceback_later(job["kill_after"], exit=True, file=2)
        execution.run()
        self._report(execution, is_last=job["is_last"])

    def _report(self, execution: execute.Execution, is_last: bool) -> None:
        execute.active = None
        faulthandler.cancel_dump_traceback_later()
        seconds = time.process_time() - self._started
        try:
            self._send({**execution.result(), "seconds": seconds, "is_last": is_last})
        except Exception as error:
            self._send({"failure": repr(error), "is_last": True})
            is_last = True
        self._overlay.discard()
        if is_last:
            _exit(0)


def _tool(job: dict[str, Any]) -> Any:
    if job["tool"] not in _TOOLS:
        return None
    module, name = _TOOLS[job["tool"]]
    tool = getattr(importlib.import_module(f".{module}", __package__), name)
    return tool(job["options"], stop=lambda reason: execute.stop("stopped"))
