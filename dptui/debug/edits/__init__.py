"""The small edits that could mend a line. None of them looks at what the learner's variables are called."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dptui.debug.edits import (
    additions,
    calls,
    conditions,
    insertions,
    library,
    literals,
    names,
    operators,
    parallels,
    statements,
)
from dptui.debug.edits.code import Code, Edit
from dptui.debug.findings import Kind

_OF_EXPRESSIONS = (
    literals.numbers,
    literals.starting_values,
    literals.flags,
    literals.strings,
    literals.collections,
    operators.operators,
    operators.parallel_tests,
    operators.operands,
    operators.brackets,
    operators.choices,
    operators.missing_rewards,
    conditions.conditions,
    conditions.comparisons,
    names.variables,
    names.pairs,
    names.exchanges,
    names.complements,
    calls.calls,
    names.subscripts,
    names.borrowed,
    names.adapted,
    names.old_gym,
    names.renamings,
    additions.whole_numbers,
    additions.terms,
    additions.running_totals,
    additions.containers,
    additions.extremes,
    additions.shared_rows,
    additions.special_cases,
    additions.missing_terms,
    library.forgotten_arguments,
    library.conversions,
    library.attributes,
    library.truth_values,
    library.coordinates,
    library.edges,
    library.arrays,
    library.closures,
)
_OF_STATEMENTS = (
    statements.keywords,
    statements.exchanges,
    statements.deletions,
    statements.moves,
    insertions.insertions,
    insertions.resets,
    insertions.missing_cases,
    insertions.repeats,
    statements.nestings,
    names.all_uses,
    library.first_outcomes,
    library.shared_defaults,
    library.stores,
    library.repeated_keys,
)


# The edits that usually mend each kind of fault are tried sooner.
_RESETS = (literals.flags, statements.moves, insertions.insertions, statements.keywords)
_FAVOURED: dict[Kind, tuple[object, ...]] = {
    "never-stops": _RESETS,
    "test-ignored": _RESETS,
    "policy-never-stops": _RESETS,
    "not-kept": _RESETS,
    "carry-over": _RESETS,
    "accumulates": _RESETS,
    "stale-print": (statements.moves, names.variables),
    "stops-early": (
        calls.calls,
        literals.flags,
        statements.moves,
        additions.running_totals,
        additions.containers,
    ),
    "policy-stops-early": (literals.flags, statements.moves, additions.running_totals, additions.containers),
    "terminal-updated": (conditions.conditions, insertions.insertions, literals.collections),
    "terminal-value": (insertions.resets, calls.calls),
    "wrong-policy-print": (literals.collections, literals.strings),
    "probability-sum": (statements.moves, insertions.resets, statements.keywords, library.repeated_keys),
    "never-updated": (statements.keywords,),
    "missing-action": (additions.whole_numbers, literals.collections),
    "not-greedy": (names.borrowed, names.adapted),
    "negative-index": (library.edges, conditions.comparisons, operators.parallel_tests),
    "rounded": (calls.calls, library.forgotten_arguments),
    "next-action": (names.subscripts,),
    "discount": (additions.terms, calls.calls),
    "discounted-reward": (operators.brackets,),
    "unweighted-reward": (operators.brackets,),
}
FAVOUR = 0.9


def edits_of(code: Code, line: int, fault: Kind | None = None) -> Iterator[Edit]:
    """Of everything that starts on the line. Some repeat, change nothing or don't parse."""
    favoured = _FAVOURED.get(fault, ()) if fault else ()
    sources: list[tuple[Any, Any]] = [(code.expressions, _OF_EXPRESSIONS), (code.statements, _OF_STATEMENTS)]
    for nodes, makers in sources:
        for node, maker in itertools.product((node for node in nodes if node.lineno == line), makers):
            for edit in maker(code, node):
                priced = replace(edit, cost=edit.cost - FAVOUR) if maker in favoured else edit
                yield priced
                yield from parallels.repeated(code, priced)
