"""Starts the child process, and has it run the program or edited versions of it."""

import contextlib
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal

from dptui.debug.child.messages import READY, receive, send
from dptui.debug.notebook import CELL_END
from dptui.debug.program import Program
from dptui.errors import InputError

RUN_SECONDS = 8.0  # of CPU time
POLL_SECONDS = 0.05
CLOSING_SECONDS = 0.3
CAN_FORK = sys.platform == "linux"  # macOS's system libraries are not safe to use after a fork

# "stopped" is the tool's own choice to stop, and "killed" a run that could not even report.
Ending = Literal["finished", "stopped", "crashed", "timeout", "memory", "output", "killed"]

# Loads the child's folder as a package of its own, since the learner's Python may not have dptui.
_START = """
import importlib.util, sys
if sys.version_info < (3, 8): sys.exit(1)
del sys.path[0]
spec = importlib.util.spec_from_file_location("_dptui_child", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("_dptui_child.main").main()
"""
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


@dataclass(frozen=True)
class Crash:
    type: str
    message: str
    missing: str = ""  # the module that could not be imported
    refused: str = ""  # "file", "process" or "connection", if the guards caused the crash


@dataclass(frozen=True, eq=False)
class Run:
    ending: Ending
    recording: Any = None  # the tool's result
    output: str = ""
    crash: Crash | None = None
    frames: Sequence[tuple[str, int]] = ()  # (file, line) where it crashed or was stopped, outermost first
    files: Sequence[str] = ()  # the learner's files that ran
    diverted: Sequence[str] = ()  # paths that it would have changed
    exits_with_error: bool = False
    has_drawn: bool = False  # through a stand-in for a library that draws
    questions: int = 0  # calls of input()
    seconds: float = 0.0  # of CPU time


@dataclass(frozen=True, eq=False)
class Job:
    tool: Literal["record", "probe", "sweeps", "survey", "none"] = "none"
    options: Any = None
    texts: Mapping[str, str] = field(default_factory=dict)  # edited files
    seed: int = 0
    seconds: float = RUN_SECONDS
    is_trial: bool = False  # may share its process with other trials


class Runner:
    """`watch` is called often during every wait, and may raise to abandon it."""

    def __init__(
        self, program: Program, watch: Callable[[], None] = lambda: None, forks: bool = CAN_FORK
    ) -> None:
        self.program, self.watch, self._forks = program, watch, forks
        self._stub_plots = True
        self._child: _Child | None = None
        self.seconds = 0.0  # of CPU time, in all its runs

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def start(self) -> "_Child":
        if self._child is None:
            self._child = _Child(self.program.python, self._setup())
        return self._child

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def twin(self, watch: Callable[[], None]) -> "Runner":
        """For the same program, with a child process of its own."""
        other = Runner(self.program, watch, self._forks)
        other._stub_plots = self._stub_plots
        return other

    def use_real_plots(self, is_real: bool) -> None:
        self.close()
        self._stub_plots = not is_real

    def record(
        self,
        options: Any,
        texts: Mapping[str, str] | None = None,
        seed: int = 0,
        seconds: float = RUN_SECONDS,
    ) -> Run:
        return self.run(Job("record", options, texts or {}, seed, seconds))

    def run(self, job: Job) -> Run:
        (run,) = self.run_all([job])
        for file in run.files:
            self.program.include(file)
        return run

    def run_all(self, jobs: Sequence[Job]) -> list[Run]:
        runs: list[Run] = []
        try:
            while len(runs) < len(jobs):
                runs += self._in_one_worker(jobs[len(runs) :])
        except BaseException:
            self.close()  # it may be in the middle of a job
            raise
        self.seconds += sum(run.seconds for run in runs)
        return runs

    def _in_one_worker(self, jobs: Sequence[Job]) -> Iterator[Run]:
        if self._child and self._child.is_ready and not jobs[0].is_trial:
            # Trials have used this worker, and may have changed a library's settings.
            self._child.send([])
            self._child.is_ready = False
            if not self._forks:
                self.close()
        child = self.start()
        if not child.is_ready and child.receive(self.watch) != READY:
            raise InputError(
                f"{self.program.python}: is older than Python 3.8, or could not start. Give another to --python."
            )
        child.is_ready = True
        child.send([_request(job) for job in jobs])
        for _ in jobs:
            reply = child.receive(self.watch)
            if isinstance(reply, dict):
                child.is_ready = not reply.pop("is_last")
                yield _run(reply)
            else:
                child.is_ready = reply == READY
                yield Run("killed")
            if reply is None or not (self._forks or child.is_ready):
                self.close()
            if not isinstance(reply, dict) or not child.is_ready:
                return

    def _setup(self) -> dict[str, Any]:
        program = self.program
        return {
            "folder": str(program.folder),
            "entry": program.entry,
            "args": list(program.args),
            "path": [str(program.folder), *program.path],
            "texts": {name: source.text for name, source in program.sources.items()},
            "cell_ends": CELL_END if program.is_notebook else "",
            "is_notebook": program.is_notebook,
            "values": dict(program.values),
            "call": program.call,
            "imports": program.libraries(),
            "stub_plots": self._stub_plots,
            "forks": self._forks,
        }


def _request(job: Job) -> dict[str, Any]:
    return {
        "tool": job.tool,
        "options": job.options,
        "texts": dict(job.texts),
        "seed": job.seed,
        "seconds": job.seconds,
        "kill_after": 2 + 10 * job.seconds,  # by the clock, so with room for a busy machine
        "is_last": not job.is_trial,
    }


def _run(reply: dict[str, Any]) -> Run:
    if "failure" in reply:
        return Run("killed", crash=Crash("RecorderError", reply["failure"]))
    crash = reply.pop("crash")
    return Run(**reply, crash=crash and Crash(**crash))


class _Child:
    def __init__(self, python: str, setup: Mapping[str, Any]) -> None:
        self.is_ready = False
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="dptui-"))
        package = Path(__file__).with_name("child") / "__init__.py"
        try:
            self._process = subprocess.Popen(
                [python, "-B", "-c", _START, str(package)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self._folder,
                env=_environment(self._folder),
                # Ctrl+C is for dptui, which then ends the child itself.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise InputError(f"{python}: cannot be started: {error.strerror}.") from None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()
        self.send(setup)

    def _listen(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(Exception), stream:
            while True:
                self._replies.put(receive(stream))
        self._replies.put(None)

    def send(self, message: object) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # `receive` will find that it has ended
            send(self._process.stdin, message)

    def receive(self, watch: Callable[[], None]) -> Any:
        """None once the process has ended."""
        while True:
            watch()
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=POLL_SECONDS)

    def close(self) -> None:
        """The child ends by itself when its input closes, unless it is busy in native code."""
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(CLOSING_SECONDS)
        except subprocess.TimeoutExpired:
            pass
        finally:
            if self._process.poll() is None:
                self._kill()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def _environment(folder: str) -> dict[str, str]:
    environment = {**os.environ, **_ENVIRONMENT, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)}
    if paths := environment.get("PYTHONPATH"):  # the child starts in another folder
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in paths.split(os.pathsep))
    return environment
