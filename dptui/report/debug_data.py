"""What `debug` found, as JSON, as a row of a gradebook, and as HTML for notebooks."""

import csv
import io
from collections.abc import Iterable
from html import escape
from typing import Any

from rich.text import Text

from dptui.debug.flow import Outcome
from dptui.debug.source import Place
from dptui.report.data import inert
from dptui.report.debug import summary, unchecked_note

COLUMNS = (
    "file",
    "verdict",
    "scenario",
    "algorithm",
    "fault",
    "sweep",
    "state",
    "wrong_file",
    "cell",
    "line",
    "patched",
    "summary",
)
# Colours that read on both light and dark notebooks.
_CSS = {
    "bold": "font-weight:bold",
    "dim": "opacity:0.7",
    "red": "color:#e5484d",
    "green": "color:#2a9d57",
    "yellow": "color:#bf8700",
    "magenta": "color:#b357d6",
}


def debug_json(outcome: Outcome) -> dict[str, Any]:
    findings, patch = outcome.findings, outcome.patch
    run, write, scenario = findings.run, findings.first_wrong, findings.scenario
    first_wrong = None
    if write and scenario:
        state = scenario.problem.label(write.state)
        first_wrong = {
            "sweep": write.sweep,
            "state": state,
            "yours": float(write.yours),
            "right": float(write.right),
        }
        if write.action is not None:
            first_wrong["action"] = scenario.problem.actions[write.action]
    return {
        "file": outcome.program.name,
        "scenario": scenario.origin.name if scenario and findings.source != "recovered" else None,
        "algorithm": run and run.algorithm,
        "table": run and run.table,
        "verdict": outcome.verdict,
        "fault": findings.fault and findings.fault.part,
        "summary": summary(outcome) or unchecked_note(outcome),
        "first_wrong": first_wrong,
        "places": [_place(place) for place in outcome.places],
        "patch": patch and patch.diff(),
        "set": {
            each.key: each.yours if isinstance(each.yours, str | bool) else float(each.yours)
            for each in findings.parameters
        },
        "unchecked": list(findings.unchecked),
        "candidates": list(findings.candidates),
        "stopped": outcome.stopped,
    }


def _place(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line} | ({"cell": place.cell} if place.cell else {})


def gradebook_row(document: dict[str, Any]) -> str:
    """From `debug_json`, or from the file and error of a program that could not be read."""
    place: dict[str, Any] = next(iter(document.get("places", ())), {})
    cells = {
        "verdict": "unreadable",
        "summary": document.get("error"),
        **document,
        **(document.get("first_wrong") or {}),
    }
    cells |= {"wrong_file": place.get("file"), "cell": place.get("cell"), "line": place.get("line")}
    cells["patched"] = "yes" if document.get("patch") else "no"
    return csv_row("" if cells.get(column) is None else inert(str(cells[column])) for column in COLUMNS)


def csv_row(cells: Iterable[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()


def debug_html(lines: Iterable[Text]) -> str:
    body = "\n".join("".join(_span(piece) for piece in line.divide(_cuts(line))) for line in lines)
    return f'<pre style="white-space:pre-wrap">{body}</pre>'


def _cuts(line: Text) -> list[int]:
    return sorted({edge for span in line.spans for edge in (span.start, span.end)})


def _span(piece: Text) -> str:
    words = " ".join(map(str, (piece.style, *(span.style for span in piece.spans)))).split()
    style = ";".join(_CSS[word] for word in words)
    return f'<span style="{style}">{escape(piece.plain)}</span>' if style else escape(piece.plain)
