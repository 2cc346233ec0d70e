"""A tutor for dynamic programming on Markov decision processes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dptui.api import Explanation, Step, Why, from_arrays, from_gymnasium, load, solve, steps, why
    from dptui.errors import InputError
    from dptui.scenario.scenario import Scenario

__all__ = [
    "Explanation",
    "InputError",
    "Scenario",
    "Step",
    "Why",
    "from_arrays",
    "from_gymnasium",
    "load",
    "solve",
    "steps",
    "why",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command line loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'dptui' has no attribute {name!r}")
    from dptui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
