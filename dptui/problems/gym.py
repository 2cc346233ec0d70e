"""`[gymnasium]`: the model inside one of Gymnasium's toy-text environments."""

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from dptui.engine.arrays import Mask
from dptui.engine.terms import END, Terms
from dptui.errors import InputError, at, missing_extra, quoted, suggestion
from dptui.problems.problem import Context, Kind, Problem
from dptui.problems.transitions import Transitions, entry_rewards

MAX_OPTIONS_TEXT = 300_000  # characters: a 500×500 lake, which Gymnasium builds in Python loops


class Gymnasium(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(description="A toy-text environment, such as FrozenLake-v1.")]
    options: Annotated[dict[str, Any], Meta(description="Keyword arguments for gymnasium.make.")] = {}

    def build(self, context: Context) -> Problem:
        if ":" in self.id:
            raise InputError(
                "gymnasium.id: names a module to import, and a scenario never runs code. "
                "Make the environment in Python, and pass it to dptui.from_gymnasium."
            )
        return _made(self.id, json.dumps(self.options, default=str)).build(context)


@dataclass(frozen=True, eq=False)
class Environment:
    """What `env.unwrapped.P` said when it was read."""

    transitions: Transitions
    terminated: Mask  # per term
    picture: dict[str, Any]

    @staticmethod
    def read(env: Any) -> "Environment":
        env = getattr(env, "unwrapped", env)
        try:
            table = env.P
            rows = [
                (state, action, *outcome)
                for state in range(len(table))
                for action in (table[state] if isinstance(table[state], dict) else range(len(table[state])))
                for outcome in table[state][action]
            ]
            state, action, probability, next_states, reward, terminated = np.array(rows, float).T
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError(
                "the environment has no table P[state][action] of (probability, next, reward, terminated)."
            ) from None
        if not ((next_states >= 0) & (next_states < len(table)) & (action >= 0)).all():
            raise InputError(f"the environment's P leads outside its states, 0 to {len(table) - 1}.")
        terms = Terms.of(state.astype(int), action.astype(int), next_states.astype(int), probability, reward)
        states, actions = (list(map(str, range(count))) for count in (len(table), int(action.max()) + 1))
        draw = _PICTURES.get(type(env).__name__)
        return Environment(Transitions(terms, states, actions), terminated != 0, draw(env) if draw else {})

    def build(self, context: Context) -> Problem:
        terms = self.transitions.terms
        endings = entry_rewards(terms[self.terminated & (terms.next != terms.state)])
        if not context.ignore_endings:
            terms = replace(terms, next=np.where(self.terminated, END, terms.next))
        problem = replace(self.transitions, terms=terms).problem((), context)
        return replace(problem, endings=endings, **self.picture)


@lru_cache(maxsize=4)
def _made(name: str, options: str) -> Environment:
    try:
        import gymnasium
    except ImportError:
        raise missing_extra("gymnasium", "[gymnasium]") from None
    # Other registered environments can open files or import modules that their options name.
    known = [
        key for key, spec in gymnasium.registry.items() if "gymnasium.envs.toy_text" in str(spec.entry_point)
    ]
    # An id with no version, such as "Taxi", means the installed one.
    wanted = name.casefold()
    name = next((key for key in known if wanted in (key.casefold(), key.casefold().partition("-v")[0])), name)
    if name not in known:
        raise InputError(
            f"gymnasium.id: the installed Gymnasium has no toy-text environment {quoted(name)}. "
            + suggestion(name, known)
        )
    if len(options) > MAX_OPTIONS_TEXT:
        raise InputError(
            f"gymnasium.options: is longer than {MAX_OPTIONS_TEXT:,} characters. Use [grid] instead."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            env = gymnasium.make(name, **json.loads(options))
    except Exception as error:  # Gymnasium reports bad options with every kind of exception
        reason = f"{type(error).__name__}: {str(error).partition(' was raised')[0][:200]}"
        raise InputError(
            f"gymnasium.options: {name} refused them ({reason}). Check their names and values."
        ) from None
    with at("gymnasium.id"):
        return Environment.read(env)


def _frozen_lake(env: Any) -> dict[str, Any]:
    kind = {b"S": Kind.START, b"G": Kind.GOAL, b"H": Kind.FORBIDDEN}
    return {
        "picture": "grid",
        "shape": env.desc.shape,
        "arrows": tuple("←↓→↑"),
        "kinds": np.array([kind.get(cell, Kind.PLAIN) for cell in env.desc.ravel()], np.int8),
        "legend": ((Kind.START, "start"), (Kind.GOAL, "goal"), (Kind.FORBIDDEN, "hole")),
    }


def _cliff_walking(env: Any) -> dict[str, Any]:
    kinds = np.zeros(env.shape, np.int8)
    kinds[-1], kinds[-1, 0], kinds[-1, -1] = Kind.FORBIDDEN, Kind.START, Kind.GOAL
    return {
        "picture": "grid",
        "shape": tuple(env.shape),
        "arrows": tuple("↑→↓←"),
        "kinds": kinds.ravel(),
        "legend": ((Kind.START, "start"), (Kind.GOAL, "goal"), (Kind.FORBIDDEN, "cliff")),
    }


def _taxi(env: Any) -> dict[str, Any]:
    """One page of the 5×5 town for each place of the passenger and destination."""
    decoded = [tuple(env.decode(state)) for state in range(len(env.P))]
    stands, places = "RGYB", [tuple(place) for place in env.locs]

    def kind(row: int, column: int, passenger: int, destination: int) -> Kind:
        if (row, column) == places[destination]:
            return Kind.GOAL
        return Kind.START if passenger < len(places) and (row, column) == places[passenger] else Kind.PLAIN

    def describe(state: int) -> str:
        _, _, passenger, destination = decoded[state]
        where = f"at {stands[passenger]}" if passenger < len(places) else "aboard"
        return f"passenger {where}, bound for {stands[destination]}"

    return {
        "picture": "grid",
        "arrows": tuple("↓↑→←PD"),
        "kinds": np.array([kind(*state) for state in decoded], np.int8),
        "legend": (
            (Kind.START, "passenger"),
            (Kind.GOAL, "destination"),
            (None, "P pick up"),
            (None, "D drop"),
        ),
        "pages": np.arange(len(decoded)).reshape(5, 5, -1).transpose(2, 0, 1),
        "fences": frozenset((r, c) for r in range(5) for c in range(4) if env.desc[r + 1, 2 * c + 2] == b"|"),
        "describe": describe,
    }


_PICTURES: dict[str, Callable[[Any], dict[str, Any]]] = {
    "FrozenLakeEnv": _frozen_lake,
    "CliffWalkingEnv": _cliff_walking,
    "TaxiEnv": _taxi,
}
