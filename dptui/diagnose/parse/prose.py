"""What the words around a table say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from dptui.engine.settings import EVALUATION, POLICY_ITERATION, VALUE_ITERATION, Method

Role = Literal["q", "policy", "values", "step", "other"]  # what a label says of the number after it

LONGEST_LOG = 20_000  # characters searched for counts, from the end

LETTERS = re.compile(r"[^\W\d_]")
COUNTER = r"iterations?|iters?|it|sweeps?|rounds?|steps?|epochs?|episodes?|runs?|pass|stage|k|迭代次数|迭代"
STATE = r"state|capital|age|stock|inventory|cell|square|money|estado|état|zustand|状态|狀態|资金|本金|赌资"

_UNITS = r"iterations?|iters?|sweeps?|rounds?|steps?|improvements?|epochs?|loops?|迭代次数|迭代|次|轮"
_COUNT = re.compile(
    rf"(?<![\w.,-])(\d{{1,9}}) {{0,3}}(?:(?:policy|value|evaluation|total) )?({_UNITS})(?![a-z])"
    rf"|(?<![\d.a-z])(\d{{1,9}}) ?(次|轮)"
    rf"|(?<![a-z])({_UNITS}|k)[ \t]{{0,3}}(?:count|number|needed|taken|used)?[\"' \t:=#]{{0,6}}(\d{{1,9}})(?!\.?\d)",
    re.IGNORECASE,
)
_SUBSCRIPT = re.compile(r"(?<![a-z])(?:[vuq]|pi|π)_?\{?(\d{1,6})\b", re.IGNORECASE)
_METHODS = {
    POLICY_ITERATION: re.compile(r"(?i:policy[ _-]?iteration)|\bPI\b|策略迭代"),
    VALUE_ITERATION: re.compile(r"(?i:value[ _-]?iteration)|\bVI\b|值迭代"),
    EVALUATION: re.compile(r"(?i:policy[ _-]?evaluation)|策略评估"),
}
_OPTIMAL = r"optimal|\bbest\b|(?:\b[vuq]|pi|π)_?(?:\*|star)|最优|最佳"
_FINAL = r"(?<!not )converge[ds](?![ :=?]{1,3}(?:false|no))|final|(?<!未)收敛|最终"
_END = re.compile(
    rf"{_OPTIMAL}|{_FINAL}|\bdone\b|finished|stable(?![ :=]{{1,3}}false)|stopped|result|solved"
    r"|\b(?:in|took) \d{1,9} |(?:iterations|sweeps|rounds) ?[:=]|完成|结束|次数"
    r"|total|number of|complete|terminated|\b(?:ended|halted|needed|required)\b|共|停止|终止|稳定"
    # A count, unlike "after 2 rounds" or "round 2", is printed once the loop is over.
    rf"|(?<!after )(?<![第\d])(?<!第 )\d{{1,9}} ?(?:\w+ )?(?:(?:{_UNITS})(?<=s)\b|[次轮])(?! ?[:后\d])",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"initial|\binit\b|starting|before|初始", re.IGNORECASE)
_RANDOM = re.compile(r"random|uniform|随机", re.IGNORECASE)
_PROBLEM = (
    r"rewards?|returns|transitions?|wind|terminals?|walls|legend|parameters|\w{0,2}(?:奖励|转移)\w{0,4}"
)
_LOG = r"deltas?|residuals?|errors?|diff(?:erences?|s)?|change[ds]?|chg|counts|visits?|误差|变化"
_PATH = r"path|route|trajectory|roll-?out|episodes?|sequence|taken|visited|\w{0,4}(?:路径|路线|轨迹)"
_ASIDE = re.compile(f"{_PROBLEM}|{_LOG}|{_PATH}", re.IGNORECASE)
_OPENERS = ("the", "a", "an", "max", "optimal", "greedy", "best", "shortest")
_ROLES: dict[Role, str] = {
    "q": r"\bq(?:[ _-]?(?:values?|table|star|pi|function))?\b|action[ _-]values?|动作[价價]?值",
    "policy": r"pol[ií]ti|polic|strateg|\b(?:pi|mu)(?:_?star|_\w{1,3})?\b|π|action|stake|\bbets?\b|\bmoves?\b|arrows"
    r"|wager|\bplan\b|decision|direction|\b(?:order|best|greedy|a)\b\W*$|策略|[动動]作|[赌下]注",
    "values": r"val[uoe][eur]|utilit|\b[vuj](?:_?(?:\d+|pi|star|opt)|_\w{1,8})?\b|cost|\bwins?\b|win_|worth|\bwerte?\b"
    r"|(?:expected|discounted)(?: \w+){1,2}|\bmax(?:_a)?[ _(]{0,2}q(?:[ _-]?values?)?\b|[价價]值|状态值|值函数|胜率",
    "step": rf"\b(?!it\b)(?:{COUNTER}|loops?|depth|horizon|t)\b|steps (?:left|to go)",
    "other": rf"\b(?:{_PROBLEM}|{_LOG}|{_PATH}|gamma|theta|discount|time|seconds|r|next|count)\b|[Δγθ]|误差|奖励",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()), re.IGNORECASE)
_MEASURED = re.compile(
    r"\b(?:average|avg|mean|simulat|empiric|sum\b|total\b(?! (?:exp|disc|cost)))|平均", re.IGNORECASE
)
_DETAILS = re.compile(r"(?<=\w) (?:of|for|under|from|with|after) .{0,60}|\(.{0,60}\)", re.IGNORECASE)


class Count(NamedTuple):
    number: int
    of: Literal["sweeps", "rounds", "iterations"]


@dataclass(frozen=True)
class Caption:
    """What a table's heading says about it."""

    line: int = 0
    step: int | None = None  # the sweep or round that it names
    is_start: bool = False
    claims_end: bool = False
    claims_optimal: bool = False
    names_policy: bool = False  # as in "values of always waiting, a fixed policy"
    is_initial: bool = False  # it says so outright, which "random" and "uniform" do not
    of_policy: Literal["", "random", "uniform"] = ""  # as in "V under the random policy"


def step_in(heading: str) -> int | None:
    counts, subscript = counts_in(heading[-100:]), _SUBSCRIPT.search(_last_line(heading))
    return int(subscript[1]) if subscript else counts[-1].number if counts else None


def caption_of(heading: str) -> Caption:
    last, step = _last_line(heading), step_in(heading)
    if step is None and re.search(
        r"(?:first|one|single) (?:sweep|iteration|round|step|pass)", last, re.IGNORECASE
    ):
        step = 1
    names_policy = re.search(r"policy(?![ _-]?iter)|always|策略(?!迭代)", last, re.IGNORECASE) is not None
    is_final = re.search(_FINAL, last, re.IGNORECASE) is not None
    # A numbered step may be headed "best action" or "V*" without claiming to be the last.
    is_optimal = re.search(_OPTIMAL, last, re.IGNORECASE) is not None and (is_final or step is None)
    is_initial = _INITIAL.search(last) is not None
    is_start = is_initial or _RANDOM.search(last) is not None
    claims = is_final or is_optimal
    return Caption(0, step, is_start, claims, is_optimal, names_policy, is_initial, _policy_in(last))


def _policy_in(line: str) -> Literal["", "random", "uniform"]:
    """The policy whose values these are said to be, unless a run only started from it."""
    if re.search(rf"(?i){_OPTIMAL}|from|start|iter|after|improv|greedy|迭代|开始", line):
        return ""
    if not re.search(r"(?i)(?:random|uniform|equiprobable)[ _-]policy|随机策略", line):
        return ""
    return "uniform" if re.search(r"(?i)uniform|equiprobable|均匀", line) else "random"


def claims_end(text: str) -> bool:
    return _END.search(text) is not None


def counts_in(text: str) -> list[Count]:
    """Every count of sweeps or rounds, in order."""
    if re.fullmatch(r"[0-9]{1,9}", text.strip()):
        return [Count(int(text), "iterations")]
    counts = []
    for found in _COUNT.findall(text[-LONGEST_LOG:]):
        number, unit = sorted(filter(None, found), key=lambda part: not part.isdecimal())
        if unit.casefold().startswith(("round", "improvement")):
            counts.append(Count(int(number), "rounds"))
        elif unit.casefold().startswith("sweep"):
            counts.append(Count(int(number), "sweeps"))
        else:
            counts.append(Count(int(number), "iterations"))
    return counts


def sections(lines: Sequence[str]) -> Iterator[tuple[int, Method | None]]:
    """The line, from 1, where each algorithm's output starts, and that algorithm if it is named."""
    start, current = 1, None
    for number, line in enumerate(lines, 1):
        named = [method for method, words in _METHODS.items() if words.search(line)]
        if len(named) != 1 or named[0] is current:
            continue
        if current is None or (current.follows_policy and named[0].follows_policy):
            # Policy iteration names its own evaluations, and may name itself only when it ends.
            current = current if current and current.improves else named[0]
        else:
            yield start, current
            start, current = number, named[0]
    yield start, current


def _roles(text: str) -> list[Role]:
    for words in _METHODS.values():
        text = words.sub(" ", text)
    return [found.lastgroup for found in _ROLE.finditer(text)]  # type: ignore[misc]


@lru_cache(maxsize=1024)
def role_of(label: str) -> Role | None:
    """Goes by the last such word, as in "largest value change", but not in "value of the best action"."""
    if _MEASURED.search(label):
        return "other"
    return next(reversed(_roles(_DETAILS.sub("", label)) or _roles(label)), None)


def topic_of(heading: str) -> Role | None:
    """What a table holds: as `role_of`, in the heading's last line or else in the lines above it."""
    for text in (_DETAILS.sub("", _last_line(heading)), heading):
        if found := [role for role in _roles(text) if role not in ("step", "other")]:
            return found[-1]
    return None


def is_not_a_result(heading: str) -> bool:
    """Whether a heading plainly announces the problem itself, a log or a path."""
    last = _last_line(heading)
    label = re.sub(rf"(?:{COUNTER}) \d+", "", last, flags=re.IGNORECASE)
    if (
        label.endswith("[")
        and role_of(label) in ("step", "other")
        and not re.search(r"\d|value", label, re.I)
    ):
        return True
    words = re.findall(r"[^\W_]+", _DETAILS.sub("", last))
    if not 0 < len(words) <= 4 or re.search(
        r"\d\.\d|[=<:] ?-?\d|\bnot?\b|value|cost|length|expected", last, re.I
    ):
        return False
    if re.search(r"\w - \w+ ?[=:]", last):
        return True
    at = [at for at, word in enumerate(words) if _ASIDE.fullmatch(word)]
    return bool(at) and (
        at[0] == 0 or words[0].casefold() in _OPENERS or last.endswith((":", "=", "[", "{", "'"))
    )


def may_be_no_result(heading: str) -> bool:
    """A weaker test than `is_not_a_result`, for a block that fits no table, or is not the only one."""
    last = _last_line(heading)
    return re.search(rf"(?:{_ASIDE.pattern})\b(?![ :=<]{{0,4}}[-\d.])", last, re.IGNORECASE) is not None


def may_be_the_map(heading: str) -> bool:
    words = r"grid|board|world|layout|maze|map|lake|environment|\b[RPT] ?[=:]|地图|环境"
    return (
        topic_of(_last_line(heading)) is None
        and re.search(words, _last_line(heading), re.IGNORECASE) is not None
    )


def is_log(numbers: Sequence[float]) -> bool:
    """Whether these look like each sweep's change: positive, and shrinking to almost nothing."""
    if (
        len(numbers) < 3
        or not any(number % 1 for number in numbers)
        or not min(numbers) >= 0
        or not numbers[-1] < 0.05 * numbers[0]
    ):
        return False
    return sum(later <= earlier for earlier, later in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)


def _last_line(heading: str) -> str:
    return heading.strip().rpartition("\n")[2]
