"""Times dptui against its peers and its targets. With no GROUP, runs them all."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

GROUPS = {
    "sweeps": ("sweeps.main", "A value-iteration sweep of a grid"),
    "solving": ("solving.main", "Solving a grid to within 1e-6, each side by its fastest method"),
    "others": ("solving.other_problems", "The other problems"),
    "in-place": ("sweeps.in_place", "An in-place sweep"),
    "million": ("million.main", "1000×1000 with slip"),
    "small": ("small.main", "Small jobs that are done very often"),
    "scaling": ("scaling.main", "Commands, on an input and on one ten times larger"),
    "terminal": ("terminal.main", "The terminal"),
    "why": ("why_accuracy.main", "How often dptui why finds the cause"),
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    names = parser.parse_args().groups or list(GROUPS)
    for name in set(names) - set(GROUPS):
        parser.error(f"there is no group {name}. Choose from {', '.join(GROUPS)}.")
    if len(names) == 1:
        entry, title = GROUPS[names[0]]
        print(f"{title} [{names[0]}]", flush=True)
        module, function = entry.split(".")
        getattr(import_module(f"benchmarks.{module}"), function)()
        return 0
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy"))
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}",
        flush=True,
    )
    # A process each, so that no group inherits another's memory or threads.
    failures = [subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode for name in names]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
