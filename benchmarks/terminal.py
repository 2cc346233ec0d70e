"""The tutor in a real pseudo-terminal, against a bare Textual app."""

import compileall
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import dptui
from benchmarks.problems import grid_text
from benchmarks.pty_driver import Program
from benchmarks.timing import duration, report

BARE = [sys.executable, str(Path(__file__).with_name("bare_app.py"))]
SCENARIO = Path(__file__).parents[1] / "scenarios" / "grid5_forbidden.toml"
LARGE = (200, 50)


def tutor(*arguments):
    return [sys.executable, "-m", "dptui", *map(str, arguments)]


def start_up(command):
    with Program(command) as program:
        return program.wait_for("sweep 0") - program.started


def key_time(command, keys, size=(80, 24), first=""):
    with Program(command, size) as program:
        program.wait_for("sweep 0")
        for key in first:
            program.seconds_for(key)
            while "running" in program.text or program.read(0.6):
                program.read()
        return median(program.seconds_for(key) for key in keys)


def report_ratio(what, ours, bare, target):
    report(
        what,
        f"{ours / bare:5.2f}×  {duration(ours)} against {duration(bare)}",
        f"{target}×",
        ours <= target * bare,
    )


def held_key(file):
    """A key repeats 30 times a second for two seconds. How long does the screen go on changing?"""
    with Program(tutor(file), LARGE) as program:
        program.wait_for("sweep 0")
        for _ in range(60):
            program.send(" ")
            released = time.perf_counter()
            program.drain(1 / 30)
        while program.drain(0.5):
            pass
        return max(0, program.last_output - released)


def million(file):
    with Program(tutor(file), LARGE) as program:
        opened = program.wait_for("sweep 0") - program.started
        report("1000×1000 with slip: opens", duration(opened), "2 s", opened < 2.2)
        program.seconds_for("e", "running")
        began, waits = time.perf_counter(), []
        for _ in range(7):
            program.drain(0.37)
            waits.append(program.seconds_until_sent("v", b"heat map"))
            program.send("V")
        report("  a key during the run", duration(median(waits)))
        while program.drain(2):
            pass
        report("  runs to the end", duration(program.last_output - began))
        program.seconds_for("?", "help")
        program.seconds_for("?", "Converged")
        sweeps = int(re.search(r"sweep (\d+)", program.text)[1])
        back = max(
            program.seconds_for(f"g{sweep}\r", f"sweep {sweep} ")
            for sweep in (sweeps * 3 // 4, 1023, 511, 31)
        )
        report("  back to a sweep, worst of 4", duration(back), "1 s", back < 1.2)
        status = Path(f"/proc/{program.process.pid}/status")
        if status.exists():
            peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1e6
            report("  peak memory", f"{peak:.2f} GB", "1 GB", peak < 1)


def main():
    compileall.compile_dir(Path(dptui.__file__).parent, quiet=1)  # as pip does, and has done for Textual
    starts = [(start_up(tutor(SCENARIO)), start_up(BARE)) for _ in range(9)]
    report_ratio("start to first frame", *map(min, zip(*starts, strict=True)), 1.3)
    bare = key_time(BARE, " " * 30)
    report_ratio("key to frame, 5×5", key_time(tutor(SCENARIO), " " * 30), bare, 1.5)
    with tempfile.TemporaryDirectory() as folder:
        files = {side: Path(folder, f"grid{side}.toml") for side in (30, 100, 1000)}
        for side, file in files.items():
            file.write_text(grid_text(side, slip=True))
        for side, file in files.items():
            # The largest grid's own sweep is left out by moving the selection instead.
            keys, first = ("jl" * 10, "   ") if side == 1000 else ("b" * 20, "e")
            report_ratio(
                f"key to frame, {side}×{side} at 200×50", key_time(tutor(file), keys, LARGE, first), bare, 3
            )
        for name in ("gambler", "car_rental", "gymnasium_taxi"):
            report_ratio(f"key to frame, {name}", key_time(tutor(name), " " * 12, LARGE), bare, 3)
        for name, file in (("5×5", SCENARIO), ("30×30", files[30]), ("100×100", files[100])):
            report(
                f"a setting changed and rerun, {name}",
                duration(key_time(tutor(file), "hl" * 5, first="2   s")),
            )
        for side in (100, 1000):
            report(f"after a held key, {side}×{side}", duration(held_key(files[side])))
        million(files[1000])


if __name__ == "__main__":
    main()
