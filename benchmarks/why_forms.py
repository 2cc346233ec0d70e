"""Prints a table of values in the forms that people paste."""

from collections.abc import Callable

import numpy as np

Form = Callable[[np.ndarray, int], str]  # (values, 1-D or 2-D with NaN for walls; decimals) → text


def _texts(values: np.ndarray, digits: int, wall: str) -> list[list[str]]:
    return [[wall if np.isnan(v) else f"{v:.{digits}f}" for v in row] for row in np.atleast_2d(values)]


def _lines(
    values: np.ndarray, digits: int, wall: str, joint: str, start: str = "", end: str = ""
) -> list[str]:
    return [start + joint.join(row) + end for row in _texts(values, digits, wall)]


def _numpy(values: np.ndarray, digits: int, show: Callable[[object], str] = str) -> str:
    with np.printoptions(threshold=10**6, precision=12, suppress=True):
        return show(np.nan_to_num(values).round(digits))


def _frame(values: np.ndarray, digits: int, header: str, index: str, first: int) -> str:
    rows = _texts(values if values.ndim == 2 else values[:, None], digits, "NaN")
    top = "     " + " ".join(header.format(first + at).rjust(9) for at in range(len(rows[0])))
    body = [index.format(first + at) + " ".join(t.rjust(9) for t in row) for at, row in enumerate(rows)]
    return "\n".join([top, *body])


def _boxed(values: np.ndarray, digits: int, bar: str, rule: str) -> str:
    return f"\n{rule * 30}\n".join(["", *_lines(values, digits, "#", f" {bar} ", f"{bar} ", f" {bar}"), ""])


def _keyed(values: np.ndarray, digits: int, key: Callable[[tuple[int, ...]], object]) -> dict[object, float]:
    return {key(at): round(float(v), digits) for at, v in np.ndenumerate(values) if not np.isnan(v)}


def _markdown(values: np.ndarray, digits: int) -> str:
    rows = _lines(values, digits, "-", " | ", "| ", " |")
    columns = range(values.shape[-1])
    return "\n".join(
        ["| " + " | ".join(f"c{c}" for c in columns) + " |", "|" + ":--:|" * len(columns), *rows]
    )


FORMS: dict[str, Form] = {
    "numpy": lambda v, d: f"Final V after run 1:\n{_numpy(v, d)}",
    "flat": lambda v, d: _numpy(v.ravel(), d),
    "repr": lambda v, d: _numpy(v, d, repr),
    "tensor": lambda v, d: _numpy(v, d, repr).replace("array", "tensor")[:-1] + ", dtype=torch.float64)",
    "scientific": lambda v, d: np.array2string(
        np.nan_to_num(v).ravel(), formatter={"all": f"{{:.{d}e}}".format}
    ),
    "significant": lambda v, d: "\n".join(
        " ".join(f"{x:.{d + 1}g}" for x in row) for row in np.atleast_2d(v)
    ),
    "list": lambda v, d: f"V = {np.nan_to_num(v).round(d).tolist()}",
    "scalars": lambda v, d: f"values: {list(np.nan_to_num(v).round(d).ravel())}",
    "dict": lambda v, d: str(_keyed(v.ravel(), d, lambda at: at[0])),
    "dict of cells": lambda v, d: str(_keyed(v, d, lambda at: at if len(at) == 2 else at[0])),
    "state lines": lambda v, d: "\n".join(
        f"State {s}: {x}" for s, x in _keyed(v.ravel(), d, lambda a: a[0]).items()
    ),
    "plain": lambda v, d: "\n".join(_lines(v, d, "None", "\t")),
    "csv": lambda v, d: "\n".join(_lines(v, d, "nan", ",")),
    "semicolons": lambda v, d: "\n".join(_lines(v, d, "#", ";")).replace(".", ","),
    "markdown": _markdown,
    "latex": lambda v, d: (
        "\\begin{tabular}{|c|c|}\\hline\n"
        + "\n".join(_lines(v, d, "-", " & ", end=" \\\\ \\hline"))
        + "\n\\end{tabular}"
    ),
    "pandas": lambda v, d: _frame(v, d, "{}", "{} ", 0),
    "r": lambda v, d: _frame(v, d, "[,{}]", "[{},] ", 1),
    "ascii box": lambda v, d: _boxed(v, d, "|", "-"),
    "unicode box": lambda v, d: _boxed(v, d, "│", "─"),
    "full width": lambda v, d: "状态值：\n" + "\n".join(_lines(v, d, "#", "，")).replace("-", "−"),
}
