"""The `[cells]` table: what each symbol of a map means."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

CellKind = Literal["plain", "start", "goal", "forbidden", "wall"]

BUILT_IN: dict[str, CellKind] = {".": "plain", "S": "start", "#": "wall"}


class Cell(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Annotated[CellKind, Meta(description="Its colour. Only wall changes the model.")] | None = None
    reward: (
        Annotated[
            float, Meta(description="Replaces step_reward. On a wall or bounce cell, paid for the bump.")
        ]
        | None
    ) = None
    ends: Annotated[
        Literal["never", "on-entry", "on-exit"],
        Meta(description="Terminal when entered (value 0), or by an exit action that pays its reward."),
    ] = "never"
    bounce: Annotated[
        bool, Meta(description="A move into it stays where it was, but it is still a state.")
    ] = False
    send_to: (
        Annotated[str, Meta(description="A move that ends here is paid, then lands on this symbol.")] | None
    ) = None
    jump_to: Annotated[str, Meta(description="Every action from here lands on this symbol.")] | None = None
    jump_reward: Annotated[float, Meta(description="What that jump pays.")] = 0.0


def kind_of(symbol: str, cell: Cell) -> CellKind:
    return cell.kind or BUILT_IN.get(symbol, "plain")
