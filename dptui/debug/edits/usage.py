"""Where a file sets and reads each of its variables."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple


class Mention(NamedTuple):
    line: int
    is_read: bool
    function: ast.FunctionDef | None


class Usage:
    def __init__(self, tree: ast.Module) -> None:
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        self._functions: dict[int, ast.FunctionDef] = {}  # by line
        self._visit(tree, None)

    def _visit(self, node: ast.AST, function: ast.FunctionDef | None) -> None:
        if isinstance(node, ast.FunctionDef) and function is None:
            function = node
            self._functions |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), node)
        elif isinstance(node, ast.arg):
            self._mentions[node.arg].append(Mention(node.lineno, False, function))
        elif isinstance(node, ast.Name):
            self._mentions[node.id].append(Mention(node.lineno, isinstance(node.ctx, ast.Load), function))
        elif isinstance(node, ast.Attribute):
            self._mentions[f".{node.attr}"].append(Mention(node.lineno, isinstance(node.ctx, ast.Load), None))
        for child in ast.iter_child_nodes(node):
            self._visit(child, function)

    def mentions(self, name: str, line: int) -> list[Mention]:
        """Of the variable that the name means on that line. Attributes are matched by their last part."""
        last = name.rpartition(".")[2]
        every = self._mentions.get(name) or self._mentions.get(f".{last}") or self._mentions.get(last, [])
        local = [each for each in every if each.function is self._functions.get(line)]
        return local if line in self._functions and not all(each.is_read for each in local) else every

    def is_unread(self, name: str, line: int) -> bool:
        """Whether nothing uses the value that it was last given before that line."""
        mentions = self.mentions(name, line)
        reads = [each for each in mentions if each.is_read]
        stores = [each.line for each in mentions if not each.is_read]
        if "." in name or any(each.function is not self._functions.get(line) for each in mentions):
            return bool(stores) and not reads
        start = max((each for each in stores if each < line), default=None)
        end = min(
            (each for each in stores if each >= line), default=max([line, *(each.line for each in reads)])
        )
        return start is not None and not any(start <= each.line <= end for each in reads)


@lru_cache(maxsize=8192)
def free_names(node: ast.AST) -> set[str]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    bound = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return {each.id for each in names} - bound - vars(builtins).keys()


def renamed(text: str, names: Mapping[str, str]) -> str:
    return "".join(names.get(word, word) for word in re.split(r"((?<![.'\"])\b\w+)", text))
