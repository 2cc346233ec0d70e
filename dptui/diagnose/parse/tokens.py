"""Splits text into numbers, actions, labels of states, marks, brackets and words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from dptui.diagnose.parse.prose import COUNTER, STATE, role_of
from dptui.numerals import plain
from dptui.problems.problem import Kind as StateKind
from dptui.problems.problem import Problem

Key = tuple[int, ...] | str
Kind = Literal["key", "number", "action", "blank", "word", "remark", "open", "close", "line", "ellipsis"]

MOST_NAMES = 3000  # of states, to look for in the text
DIRECTIONS = {"↑": "up", "→": "right", "↓": "down", "←": "left", "o": "stay"}

_WORDS = {
    word: arrow
    for arrow, words in {
        "↑": "up north u n ^ ∧ ⏫ 上 向上 北 arriba haut oben hoch cima вверх",
        "↓": "down south d v dn dwn ∨ ⏬ 下 向下 南 abajo bas unten runter baixo вниз",
        "←": "left west l w lt lft < ⏪ 左 向左 西 izquierda gauche links esquerda влево",
        "→": "right east r e rt rgt > ⏩ 右 向右 东 derecha droite rechts direita вправо",
        "o": "stay still wait noop idle o s ○ ◯ ◦ ∘ ↺ ↻ ⟲ ⟳ ⊙ ◎ 🔄 ⭕ 不动 原地 停 保持 静止 停留",
        "P": "pickup pick",
        "D": "dropoff drop",
    }.items()
    for word in words.split()
}
_BLANK = re.compile(  # what stands in a cell that has no value or no action
    r"none|null|na|wall|goal|target|start|terminal|term|end|exit|hole|cliff|trap|pit|done|obstacle|obs"
    r"|block(?:ed)?|墙|终点?|目标|洞|悬崖|崖|([a-z])\1*",
    re.IGNORECASE,
)
_LETTER, _HAN = r"[^\W\d_\u3400-\u9fff]", r"[^\W为是\x00-\u33ff\ua000-\U0010ffff]"
_SYMBOL = r"[<>^·•°×\u2190-\u2247\u2249-\u23ff\u2580-\u27ff\u2900-\u2bff\U0001f300-\U0001faff]"
_SETTING = r"delta|Δ|gamma|γ|theta|θ|eps(?:ilon)?|tol|residual|error|err|diff|changed?|time|p_?h|noise"
_COUNTED = r"iterations?|sweeps?|rounds?|steps?|moves?|states?|episodes?|times|cells|ties|actions"
_TUPLE = r"[ ]?\d{1,7}(?:,[ ]{0,3}\d{1,7}){1,2}[ ]?"
_PATTERN = rf"""
    (?P<line>\n)
  | (?P<remark>(?<!{_LETTER})(?:(?:(?:{COUNTER})[ :=\#'"]{{1,8}}|[tnh][ ]?=[ ]{{0,4}})\d{{1,9}}(?!\.?\d|\.[ \]])
        (?:/\d+)?
      | (?:{_SETTING})[ :=]{{1,8}}-?\d[\d.]{{0,30}}(?:e[-+]?\d{{1,3}})?(?![\d.]|[ ]+-?\d+\.)
      | policy[ ]\d{{1,4}}(?=:[ ]*(?:\n|\[|\w+,)) | (?:row|line)[ _=]{{0,3}}\d{{1,7}}(?![\d.]))
      | (?<![\w.-])\d{{1,9}}[ ](?:{_COUNTED})\b(?![ ]?[:=]?[ ]?\d+(?![.\d])) | 第?[ ]?\d{{1,9}}[ ]?[行轮次步个]
      | (?<=\d[ ]|[ ][ ])(?:<-+|←)[ ](?=(?-i:[a-z]{{3}})[\w ]*(?:\n|$))(?!goal|wall|hole))
  | (?P<start>(?<!\w)(?:state[ ])?(?:start|initial)(?:[ ]state)?(?:[ ]value)?(?=[ ]{{0,9}}(?:[:=]|is)[ ]{{1,8}}-?\d))
  | (?P<key>
        \({_TUPLE}\)(?#pair) | (?:{STATE})['"]?:?[ ]?\[\s{{0,20}}\d{{1,7}},\s{{0,20}}\d{{1,7}}\s{{0,20}}\]
      | \[{_TUPLE}\](?=['"]?[ ]{{0,3}}[:=]) | (?<=['"]){_TUPLE}(?=['"])
      | (?<![\w.,:-])(?<!:[ ])\d{{1,7}},[ ]?\d{{1,7}}(?=[ ]?:)
      | (?<!{_LETTER})(?:(?:{STATE})[ _=#:'"$]{{0,6}}s?|s(?:_|[ ]?[=:][ ]{{0,3}})?)\d{{1,7}}(?![.-]{{0,2}}\d|[ ]to[ ]\d)
      | (?<![\w.-])\d{{1,7}}(?=['"]?[ ]{{0,3}}(?::|-+>|=>)|=-?\d))
  | (?P<ellipsis>(?<![^\s,\[])\.\.\.(?![^\s,\]]))
  | (?P<number>(?<!\w)[-+]?(?:nan|inf(?:inity)?)(?!\w)
      | [-+]?(?:[0-9]{{1,400}}(?:/[1-9][0-9]{{0,8}}|\.[0-9]{{0,400}})?|\.[0-9]{{1,400}})(?:e[-+]?[0-9]{{1,3}})?)
  | (?P<open>[\[({{]) | (?P<close>[\])}}])
  | (?P<glyphs>[-=]{{1,2}}>|<-{{1,2}}(?![-\d])|(?<![\w^<>])(?-i:[\^v<>os]{{3,5}})(?![\w^<>])
      | {_SYMBOL}|(?<={_SYMBOL})[vo])
  | (?P<word>{_LETTER}(?:{_LETTER}|[\d_]|[/+'-]{_LETTER})*\.{{0,3}}(?!\d)|{_HAN}+)
  | (?P<blank>(?<!{_LETTER})[#*?@]+|(?<![^\s'"|])\+(?![^\s'"|])|-+|_+|\.
      | (?<=\|)[ ]+(?=\|)|(?<=[,;])(?=[,;])|(?<![^\s,\[])'[ ]*')
"""
ASSIGNS = re.compile(r"['\")\]]? {0,9}[:=≈]")
_AFTER_A_NAME = re.compile(
    r"\*?[_(\[]|\*? ?(?:=|:(?!-?\d))|\*"
)  # as in V*, U = and R[s], where the letter is no action


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    start: int = 0
    key: Key | None = None
    actions: tuple[str, ...] = ()
    line: int = 0
    depth: int = 0  # in brackets
    before: str = ""  # the text since the last cell or key, which says what this one is
    is_unknown: bool = False  # a word that stands where a cell or a state's name should

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_cell(self) -> bool:
        return self.kind in ("number", "action", "blank")


class Lexicon:
    """What the words of one print-out mean in one problem."""

    def __init__(self, text: str, problem: Problem) -> None:
        self._problem = problem
        names = [name for name in list(problem.names or ())[:MOST_NAMES] if not name.isdecimal()]
        self._states = {squeezed(name): name for name in names}
        own = {
            plain(name): glyph
            for name, glyph in zip(problem.actions, problem.glyphs, strict=True)
            if not name.lstrip("-").isdecimal() and name != "exit"
        }
        self._words = _action_words(text, problem, own)
        # In "U: 0.3  D: 0.2  L: 0.1" the letters are actions after all.
        self._letters_name_q = all(re.search(rf"\b{one}['\"]? ?[:=]", text) for one in ("[LW]", "[DN]"))
        pattern = _PATTERN if len(problem.shape) == 2 else _PATTERN.replace("(?#pair)", r"(?=[ ]?[:=])")
        if spelled := sorted([*names, *(() if problem.arrows else own)], key=len, reverse=True):
            named = rf"(?P<name>(?<![a-z\d])(?:{'|'.join(map(_spellings, spelled))})(?![a-z\d]))"
            pattern = rf"(?P<title>(?<!\w)(?:v|pi)_(?=[a-z]{{3}})) | {named} | {pattern}"  # as in v_high
        self._pattern = re.compile(pattern, re.VERBOSE | re.IGNORECASE)

    def tokens(self, text: str) -> Iterator[Token]:
        for found in self._pattern.finditer(text):
            token = Token(found.lastgroup, found[0], found.start())  # type: ignore[arg-type]
            if found.lastgroup == "key":
                token.key = tuple(map(int, re.findall(r"\d+", token.text)))
            elif found.lastgroup == "start":
                start = self._problem.start
                is_known = self._problem.kinds[start] == StateKind.START
                token.kind, token.key = ("key", self._problem.label(start)) if is_known else ("word", None)
            elif found.lastgroup == "title":
                token.kind = "word"
            elif found.lastgroup in ("name", "word", "glyphs"):
                self._classify(token, text)
            yield token

    def _classify(self, token: Token, text: str) -> None:
        """A state's name that could also be an action, as in "A: C" for "to C", is a key that has `actions`."""
        word = token.text
        if name := self._states and self._states.get(squeezed(word)):
            action = self._words.get(squeezed(word)) or self._words.get(f"to{squeezed(word).casefold()}")
            token.kind, token.key = "key", name
            token.actions = (action,) if action and not _follows_state(token, text) else ()
            return
        is_letter = len(word) == 1 and word.isascii() and word.isalpha()
        if is_letter and _AFTER_A_NAME.match(text, token.end) and (word == "V" or not self._letters_name_q):
            token.kind = "word"
        else:
            self._read_cell(token)
        if self._states and self._is_a_label(token, text):
            token.kind, token.key, token.is_unknown = "key", word, True

    def _read_cell(self, token: Token) -> None:
        word = token.text
        marked = self.actions_in(word)
        # Where nothing can stay, o fills the unused slots of a mask such as ovo>, and S marks the start.
        is_filler = "o" not in self._problem.glyphs or word.count("o") > 1
        token.actions = tuple(glyph for glyph in marked if glyph != "o" or not is_filler)
        if is_filler and "o" in self._problem.glyphs and marked and "s" in word:
            token.actions += ("o",)
        is_mark = marked or _BLANK.fullmatch(word) or not word[0].isalpha()
        token.kind = "action" if token.actions else "blank" if is_mark and role_of(word) != "q" else "word"

    def _is_a_label(self, token: Token, text: str) -> bool:
        """Whether a word stands where only a state's name would: 'FB': or state FB =."""
        is_quoted = text.startswith(("':", '":'), token.end) and not token.actions
        is_placed = is_quoted or (_follows_state(token, text) and ASSIGNS.match(text, token.end) is not None)
        return is_placed and role_of(token.text) is None

    def actions_in(self, typed: str) -> tuple[str, ...]:
        words = self._words
        if (word := squeezed(typed).casefold()) in words:
            return (typed if typed in self._problem.glyphs else words[word],)
        if not self._problem.arrows:
            return ()
        if typed[-1] in "->" and typed[0] in "-=<" and "-" in typed.replace("=", "-"):
            return ("→" if typed[-1] == ">" else "←",)
        if len(typed) == 1:
            return _arrows_in(typed)
        parts = re.split("[/+_-]+", re.sub(r"^(?:move|go|action)[_-]|\.+$", "", typed.casefold()))
        if all(part in words for part in parts):
            return tuple(words[part] for part in parts)
        if len(set(typed)) == len(typed) and set(typed) <= set("NESW"):
            return tuple((words | {"s": "↓"})[letter] for letter in typed.casefold())
        is_glued = any(set(typed) <= set(letters) for letters in ("^v<>os", "UDLRS", "udlr", "上下左右停"))
        return tuple(words[letter] for letter in typed.casefold()) if is_glued else ()


def _follows_state(token: Token, text: str) -> bool:
    return text[max(token.start - 9, 0) : token.start].casefold().rstrip(" :'\"").endswith("state")


POINTERS = ("→", "⇒", "->", "-->", "=>")  # may only join a state to its entry, as in (0, 0) → up


@cache
def _arrows_in(symbol: str) -> tuple[str, ...]:
    """Goes by the character's name in Unicode, such as NORTH EAST ARROW or UP-POINTING TRIANGLE."""
    name = unicodedata.name(symbol, "")
    if not re.search("ARROW|POINT|TRIANGLE", name):
        return ()
    words = re.findall("UP(?!PER)|DOWN|LEFT|RIGHT|NORTH|SOUTH|WEST|EAST", name)
    return tuple(_WORDS[word.lower()] for word in words)


def squeezed(name: str) -> str:
    """So that Class 1, class_1 and Class1 are one name. A single letter keeps its case, unlike the word "a"."""
    return name if len(name) == 1 else re.sub(r"(?<=\w)[ _]+(?=\w)", "", plain(name)).casefold()


def _spellings(name: str) -> str:
    if len(name) == 1:
        return f"(?-i:{re.escape(name)})"
    return "[ _]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+|[^ _]", plain(name))))


def _action_words(text: str, problem: Problem, own: dict[str, str]) -> dict[str, str]:
    """The glyph that each word stands for in this text."""
    first = 0 if re.search(r"\ba0\b", text) else 1  # Zhao numbers his actions a1 to a5
    words = {f"a{number + first}": str(number) for number in range(min(len(problem.actions), 9))}
    words |= {squeezed(name).casefold(): glyph for name, glyph in own.items()}
    if not problem.arrows:
        initials = {name[0].casefold(): glyph for name, glyph in own.items()}
        return (initials if len(initials) == len(problem.actions) else {}) | words
    # S is south among the points of the compass, and otherwise stay.
    letters = "".join(re.findall(r"(?<![\w.'])'?([a-zA-Z])\b(?! ?[:=(*\[])", text)).upper()
    is_compass = sum(map(letters.count, "NEW")) > sum(map(letters.count, "UDLR")) and {"N", "E"} & set(
        letters
    )
    dots = dict.fromkeys("·•●", "o") if "o" in problem.glyphs else {}
    return _WORDS | dots | ({"s": "↓"} if is_compass else {}) | words
