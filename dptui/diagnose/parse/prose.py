"""What the words around a table say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from dptui.engine.settings import EVALUATION, POLICY_ITERATION, VALUE_ITERATION, Method

Topic = Literal["values", "policy", "q"]

LONGEST_LOG = 20_000  # characters searched for counts, from the end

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
    r"|\b(?:in|took) \d{1,9} |(?:iterations|sweeps|rounds) ?[:=]|完成|结束|次数",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"initial|\binit\b|starting|before|初始", re.IGNORECASE)
_RANDOM = re.compile(r"random|uniform|随机", re.IGNORECASE)
_TOPICS = re.compile(
    r"(\bq(?:[ _-]?(?:values?|table|star))?\b|action[ _-]values?|动作价值)"
    r"|(polic|\bpi(?:_?star)?\b|π|action|stake|\bbets?\b|\bmoves?\b|arrows|策略|动作|赌注)"
    r"|(value|utilit|\b[vu](?:_\w{1,8})?\b|cost|价值|状态值|值函数)",
    re.IGNORECASE,
)
_OF_A_POLICY = re.compile(r"(?<=\w) (?:of|for|under|from|with|after) .{0,60}|\(.{0,60}\)", re.IGNORECASE)
_PROBLEM = r"rewards?|map|environment|transitions?|wind|奖励\w{0,4}|地图"
_LOG = r"deltas?|residuals?|errors?|diff(?:erences?)?|changes?|误差"
_PATH = r"path|route|trajectory|rollout|episodes?|walk|路径|路线"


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


def caption_of(heading: str, line: int) -> Caption:
    last = _last_line(heading)
    counts, subscript = counts_in(heading[-100:]), _SUBSCRIPT.search(last)
    step = int(subscript[1]) if subscript else counts[-1].number if counts else None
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
    return Caption(line, step, is_start, is_final or is_optimal, is_optimal, names_policy, is_initial)


def claims_end(text: str) -> bool:
    return _END.search(text) is not None


def counts_in(text: str) -> list[Count]:
    """Every count of sweeps or rounds, in order."""
    if re.fullmatch(r"[0-9]{1,9}", text.strip()):
        return [Count(int(text), "iterations")]
    counts = []
    for found in _COUNT.findall(text[-LONGEST_LOG:]):
        number, unit = sorted(filter(None, found), key=lambda part: not part.isdigit())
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


def topic_of(heading: str) -> Topic | None:
    """Goes by the last such word, as in "Policy iteration: final values", but not in "values of a policy"."""
    for words in _METHODS.values():
        heading = words.sub(" ", heading)
    for text in (_OF_A_POLICY.sub("", _last_line(heading)), heading):
        if found := _TOPICS.findall(text):
            q, policy, _ = found[-1]
            return "q" if q else "policy" if policy else "values"
    return None


def is_not_a_result(heading: str) -> bool:
    """Whether a heading plainly announces the problem itself, a log or a path."""
    last = _last_line(heading)
    plain = rf"\W{{0,9}}(?:the )?(?:{_PROBLEM}|best)(?: \w{{1,12}})?\W{{0,9}}"
    if re.fullmatch(plain, last, re.IGNORECASE):
        return topic_of(last) is None
    opens = rf"\W{{0,9}}(?:(?:the|an?|abs\w*|max\w*|optimal|greedy|best|shortest|最优) ?){{0,3}}(?:{_LOG}|{_PATH})"
    return (
        re.match(rf"{opens}\b(?![ :=<]{{0,4}}[-\d.])(?!.*(?:value|cost|length))", last, re.IGNORECASE)
        is not None
    )


def may_be_no_result(heading: str) -> bool:
    """A weaker test than `is_not_a_result`, for a block that fits no table anyway."""
    words = rf"(?:{_PROBLEM}|{_LOG}|{_PATH})\b(?![ :=<]{{0,4}}[-\d.])"
    return re.search(words, _last_line(heading), re.IGNORECASE) is not None


def is_log(numbers: Sequence[float]) -> bool:
    """Whether these look like each sweep's change: positive, and shrinking to almost nothing."""
    if len(numbers) < 3 or not min(numbers) >= 0 or not numbers[-1] < 0.05 * numbers[0]:
        return False
    return sum(later <= earlier for earlier, later in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)


def _last_line(heading: str) -> str:
    return heading.strip().rpartition("\n")[2]
