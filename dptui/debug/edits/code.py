"""One file's code with what a run showed about it, and the means to rewrite a part of its text."""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from dptui.debug.edits.usage import Usage
from dptui.debug.source import LineChanges, Source, parse
from dptui.numerals import LARGEST_NUMBER

Span = tuple[int, int, int, int]  # first line, byte offset, last line, byte offset: as in `ast`

NUMBERS = ("int", "float")
MAX_VARIABLES = 60  # that one line's edits choose from
WASTE_COST = 1.2

_PLAIN = re.compile(r"[\w.]+(\([^()]*\)|\[[^\[\]]*\])?")
_RUNNING_MAXIMUM = re.compile(r"([\w.]+) *= *[\w.]*max\w*\(\[?\1,")
_LARGEST_CHANGE = re.compile(_RUNNING_MAXIMUM.pattern + r".*abs\(")
# Such as x = x, a == a - 1, n - -1, n * 1, -1 < r, d - 1 + 2 and s + 1 == 16.
_POINTLESS = re.compile(
    r"^\s*([\w.]+) = \1\s*$|(?<![\w.])(\w+) ?[=!]= ?\2\b(?![.\[(])|[-+] ?-\d|[*/] 1(?![\d.])|-1 < "
    r"|[-+] \d+ [-+] \d+\b(?![.*]| \*)|[-+] 1 [=!<>]=? \d|\b(\w+) (?:and|or) not \3\b",
    re.MULTILINE,
)
_WORD = re.compile(r"\.?\w+")  # an attribute keeps its dot

# Python's precedences, loosest first.
LOOSEST, OR, AND, NOT, COMPARISON, BITS, SUM, PRODUCT, SIGN, POWER, ATOM = range(11)
_OF_OPERATOR: dict[type, int] = {
    ast.Or: OR,
    ast.And: AND,
    ast.Not: NOT,
    ast.Pow: POWER,
    **dict.fromkeys((ast.Add, ast.Sub), SUM),
    **dict.fromkeys((ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult), PRODUCT),
    **dict.fromkeys((ast.USub, ast.UAdd, ast.Invert), SIGN),
}


@dataclass(frozen=True, eq=False)
class Edit:
    cost: float  # about minus the logarithm of how often learners need such an edit; 1 is the commonest
    changes: LineChanges
    line: int  # the one to blame
    is_priced: bool = False  # `Code.waste` has been added, which is too slow to do for every edit


@dataclass(frozen=True)
class Hints:
    """What the judgement suggests trying."""

    right: Sequence[float] = ()  # numbers that the first wrong backup lacks
    known: Sequence[float] = ()  # the problem's other numbers
    states: Sequence[Any] = ()  # the program's own keys for the states in that backup


class Variable(NamedTuple):
    name: str  # may be dotted
    kind: str
    value: float | None
    cost: float  # of choosing it rather than another


class Code:
    def __init__(self, source: Source, tree: ast.Module, survey: Mapping[str, Any], hints: Hints) -> None:
        self.source, self.tree, self.hints, self.lines = source, tree, hints, source.lines
        self._kinds: Mapping[Span, str] = survey["kinds"]
        self._scopes: Mapping[int, Mapping[str, tuple[str, float | None]]] = survey["scopes"]
        self.marks: Mapping[str, tuple[int, Sequence[tuple[str, str, float]]]] = survey["marks"]
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.expressions = [node for node in self.parents if isinstance(node, ast.expr)]
        self.statements = sorted((n for n in self.parents if isinstance(n, ast.stmt)), key=span_of)
        self._usage = Usage(tree)
        self._variables: dict[int, list[Variable]] = {}

    @cached_property
    def bindings(self) -> list[tuple[int, str]]:
        """Each name that is assigned, looped over or a parameter, with its line, in the order of the text."""
        stores = [e for e in self.expressions if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store)]
        found = [(span_of(each), each.id) for each in stores]
        found += [(span_of(each), each.arg) for each in self.parents if isinstance(each, ast.arg)]
        return [(span[0], name) for span, name in sorted(found)]

    @cached_property
    def step(self) -> str:
        """One level of the program's own indentation."""
        indents = filter(None, (self.indent(node.lineno) for node in self.statements))
        return min(indents, key=len, default="    ")

    def is_constant(self, name: str) -> bool:
        """Whether it is a number that was seen to have one value only."""
        return self._values[name] != {None} and len(self._values[name]) == 1

    @cached_property
    def _values(self) -> Mapping[str, set[float | None]]:
        values = defaultdict(set)
        for scope in self._scopes.values():
            for name, (_, value) in scope.items():
                values[name].add(value)
        return values

    def has_run(self, line: int) -> bool:
        return line in self._scopes

    def kind(self, node: ast.expr) -> str:
        """Empty if unknown."""
        if isinstance(node, ast.Constant):
            return type(node.value).__name__
        if isinstance(node, ast.UnaryOp):
            return "bool" if isinstance(node.op, ast.Not) else self.kind(node.operand)
        literal = {ast.Tuple: "tuple", ast.List: "list1", ast.BoolOp: "bool"}.get(type(node), "")
        named = self._scopes.get(node.lineno, {}).get(self.text(node), (literal,))[0]
        return self._kinds.get(span_of(node), named)

    def variables(self, line: int, *kinds: str) -> list[Variable]:
        """What a line can see, likeliest first. A kind such as "array" takes in "array1" and "array2"."""
        if line not in self._variables:
            seen = next(
                (self._scopes[n] for n in (line, line - 1, line + 1, line - 2) if n in self._scopes), {}
            )
            found = [Variable(name, *seen[name], self._cost_of(name, seen[name][1], line)) for name in seen]
            self._variables[line] = sorted((v for v in found if v.name != "_"), key=lambda v: v.cost)[
                :MAX_VARIABLES
            ]
        return [each for each in self._variables[line] if each.kind.startswith(kinds or "")]

    def _cost_of(self, name: str, value: float | None, line: int) -> float:
        """A name that is near, that is never read, or that holds a wanted number is likelier to be meant."""
        mentions = self._usage.mentions(name, line)
        distance = min((abs(line - each.line) for each in mentions), default=len(self.lines))
        cost = min(distance / 8, 0.6 if self.is_constant(name) else 1.0) + 0.3 * max(name.count(".") - 1, 0)
        if self._usage.is_unread(name, line):
            cost -= 1
        return cost - 0.4 if value and value in self.hints.right else cost

    def waste(self, edit: Edit) -> float:
        """The cost of writing what nobody would, or of leaving unread a variable that was made for something."""
        old = "\n".join(self.lines[number - 1] for number in edit.changes)
        new = "\n".join(line for lines in edit.changes.values() for line in lines)
        if _LARGEST_CHANGE.search(old) and not _RUNNING_MAXIMUM.search(new):
            return math.inf  # a stopping test that sees one state can pass by luck
        if len(_POINTLESS.findall(new)) > len(_POINTLESS.findall(old)):
            return 2 * WASTE_COST
        lost = Counter(_WORD.findall(old))
        lost.subtract(_WORD.findall(new))
        for name, count in lost.items():
            reads = [each.is_read for each in self._usage.mentions(name, edit.line)] if count > 0 else []
            if not all(reads) and 0 < sum(reads) <= count:
                return WASTE_COST
        return 0

    def alias(self, module: str) -> str:
        """The program's name for a module, if it imports it."""
        names = (name for node in self.statements if isinstance(node, ast.Import) for name in node.names)
        return next((name.asname or name.name for name in names if name.name == module), "")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def is_index(self, node: ast.expr) -> bool:
        parent = self.parents[node]
        if isinstance(parent, ast.Tuple):
            return self.is_index(parent)
        return isinstance(parent, ast.Slice) or (isinstance(parent, ast.Subscript) and parent.slice is node)

    def indent(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def text(self, part: ast.AST | Span) -> str:
        first, start, last, end = part if isinstance(part, tuple) else span_of(part)
        if first == last and (line := self.lines[first - 1]).isascii():
            return line[start:end]
        data = "\n".join(self.lines[first - 1 : last]).encode()
        end += len(data) - len(self.lines[last - 1].encode())
        return data[start:end].decode(errors="replace")

    def operand(self, node: ast.expr, least: int) -> str:
        """Its text, in brackets if it binds more loosely than `least`."""
        return bracketed(self.text(node), least)

    def replace(self, node: ast.expr, text: str, cost: float) -> Edit:
        """Put one expression in place of another, with the brackets that it needs and no more."""
        first, start, last, end = span_of(node)
        least = self._least_precedence(node)
        before, after = self.lines[first - 1].encode()[:start], self.lines[last - 1].encode()[end:]
        if least > LOOSEST and first == last and re.search(rb"(^|[^\w)\]])\($", before) and after[:1] == b")":
            start, end = start - 1, end + 1
        return self.rewrite([((first, start, last, end), bracketed(text, least))], cost)

    def rewrite(self, pieces: Sequence[tuple[Span, str]], cost: float) -> Edit:
        """Put text in place of spans that don't overlap."""
        pieces = sorted(pieces)
        first, last = pieces[0][0][0], pieces[-1][0][2]
        text, position = "", (first, 0)
        for span, new in pieces:
            text += self.text((*position, *span[:2])) + new
            position = span[2:]
        new_lines = (text + self.text((*position, last, len(self.lines[last - 1].encode())))).split("\n")
        numbers = range(first, last + 1)
        if len(new_lines) != len(numbers):
            return Edit(cost, {**dict.fromkeys(numbers, ()), first: new_lines}, first)
        changes = {n: [new] for n, new in zip(numbers, new_lines, strict=True) if new != self.lines[n - 1]}
        return Edit(cost, changes, min(changes, default=first))

    def swap(self, one: ast.AST, other: ast.AST, cost: float) -> Edit:
        return self.rewrite([(span_of(one), self.text(other)), (span_of(other), self.text(one))], cost)

    def _least_precedence(self, node: ast.expr) -> int:
        parent = self.parents[node]
        if isinstance(parent, ast.BinOp):
            return _precedence_of(parent) + (node is parent.right)
        if isinstance(parent, ast.BoolOp | ast.UnaryOp):
            return _precedence_of(parent)
        if isinstance(parent, ast.Compare | ast.IfExp):
            return _precedence_of(parent) + 1
        is_base = isinstance(parent, ast.Attribute | ast.Subscript) and node is parent.value
        return ATOM if is_base else LOOSEST


def span_of(node: Any) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def between(one: ast.AST, other: ast.AST) -> Span:
    return (*span_of(one)[2:], *span_of(other)[:2])


def bracketed(text: str, least: int) -> str:
    return f"({text})" if least > LOOSEST and _precedence(text) < least else text


@lru_cache(maxsize=4096)
def _precedence(text: str) -> int:
    if _PLAIN.fullmatch(text) or not (tree := parse(f"({text})")):
        return ATOM
    node = tree.body[0].value  # type: ignore[attr-defined]
    has_own_brackets = node.col_offset > (0 if isinstance(node, ast.Tuple) else 1)  # a tuple includes them
    return ATOM if has_own_brackets else _precedence_of(node)


def _precedence_of(node: ast.AST) -> int:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.UnaryOp):
        return _OF_OPERATOR.get(type(node.op), BITS)
    if isinstance(node, ast.Compare):
        return COMPARISON
    return LOOSEST if isinstance(node, ast.IfExp | ast.Lambda | ast.Tuple | ast.NamedExpr) else ATOM


def number_of(node: ast.AST) -> float | None:
    """The value of a literal such as 3 or -0.5."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        inner = number_of(node.operand)
        return None if inner is None else -inner
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= LARGEST_NUMBER:
        return value
    return None


def is_container(kind: str) -> bool:
    return kind.startswith(("list", "dict", "array"))
