"""Scenarios and --set as people save and type them give the same settings as clean ones."""

import numpy as np
import pytest

from dptui.engine.run import last_step
from dptui.errors import InputError
from dptui.files import decode
from dptui.numerals import parse_number
from dptui.scenario.changes import as_text, differences, parse_assignments, settings_of
from dptui.scenario.loading import SHELF, bundled_names, load
from dptui.scenario.saving import save
from dptui.scenario.toml_text import retyped

CLEAN = '''title = "网格世界，第一课"
gamma = 0.5  # “折扣”

[grid]
map = """
. . 禁
. # G
"""
actions = ["up", "right", "down", "left", "stay"]
edge_reward = -1

[cells]
"禁" = { kind = "forbidden", reward = -10 }
G = { kind = "goal", reward = 1 }

[solver]
algorithm = "evaluation"
policy = """
→ → ↓
↑ - o
"""
'''
VALUES = [-4.5, -9, 2, -2.25, np.nan, 2]  # by hand: staying on G is worth 1 / (1 - 0.5)


def opened(tmp_path, data):
    path = tmp_path / "我的 world.TOML"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load(path)


def changed(name, *assignments):
    return load(name, parse_assignments(assignments))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    scenario = opened(tmp_path, CLEAN.replace("\n", newline).encode(encoding))
    assert scenario.title == "网格世界，第一课"
    np.testing.assert_allclose(last_step(scenario.plan).values, VALUES, atol=1e-7)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("攻害宾澄" * 4, "utf-8"),
        ("Doë Lägâ-Teçtüsâ", "utf-8"),
        ("→", "utf-8"),
        ("网格世界", "gbk"),
        ("↑ → ↓ ← " * 2 + "↑", "gbk"),
        ("網格世界", "gbk"),
        ("镕", "gbk"),
        ("θ", "gbk"),
        ("↖ █ ↗", "gbk"),
        ("→→↓↓←", "gbk"),
        ("Größe", "cp1252"),
        ("Übung “für” São João, it’s 20°", "cp1252"),
        ("Käse über año", "cp1252"),
        ("4×3 café", "cp1252"),
    ],
)
def test_a_little_foreign_text_in_an_english_file(tmp_path, title, encoding):
    text = (SHELF / "forest.toml").read_text(encoding="utf-8").replace("Forest management", title)
    assert opened(tmp_path, text.encode(encoding)).title == title


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        (". . 禁\n. # G", "\t.\t.\t禁\n\n    . # G  "),
        (". . 禁\n. # G", "..禁\n.#G"),
        (". . 禁\n. # G", "．\u3000。 禁\n． ＃ Ｇ"),
        ("gamma = 0.5", "Gamma\u00a0＝\u3000０．５"),
        ("gamma = 0.5", 'gamma = "1/2"'),
        ("gamma = 0.5", 'gamma = "50%"'),
        ("# “折扣”", "＃ it's “折扣"),
        ("[grid]", "【GRID】"),
        ("edge_reward = -1", "Edge-Reward = −1"),
        ('"up", "right"', "“Up”，‘RIGHT’"),
        ('["up", "right", "down", "left", "stay"]', '"up right down left stay"'),
        ('"禁" = { kind = "forbidden", reward = -10 }', "禁 ＝ ｛kind＝“forbidden”，reward＝－10｝"),
        ('"""\n→ → ↓\n↑ - o\n"""', "“““\n→ → ↓\n↑ - o\n”””"),
        ('"evaluation"', '"Policy_Evaluation"'),
        ("→ → ↓\n↑ - o", ">>v\n^#o"),
        ("→ → ↓\n↑ - o", "R, R, D\nU, -, S"),
        ("→ → ↓\n↑ - o", "right Right DOWN up stay"),
    ],
)
def test_other_ways_to_type_it(tmp_path, clean, typed):
    assert clean in CLEAN
    scenario = opened(tmp_path, CLEAN.replace(clean, typed))
    assert scenario.title == "网格世界，第一课"
    np.testing.assert_allclose(last_step(scenario.plan).values, VALUES, atol=1e-7)
    assert save(scenario.changed({"gamma": 0.25}), tmp_path / "saved.toml", False).spec.gamma == 0.25


def test_valid_toml_is_never_retyped():
    texts = [(SHELF / f"{name}.toml").read_text(encoding="utf-8") for name in bundled_names()]
    texts += [
        CLEAN,
        'a = "\\"，" # ＝\nb = \'“\'\nc = """""，\\"""，"""""\nd = \'\'\'，\'\'，\'\'\'\ne = ["", "，"]',
    ]
    assert [retyped(text) for text in texts] == texts


@pytest.mark.parametrize(
    ("assignment", "key", "value"),
    [
        ("gamma = .5", "gamma", 0.5),
        ("GAMMA＝1/4", "gamma", 0.25),
        ("Solver.Tie-Break=LAST", "solver.tie_break", "last"),
        ("solver.warm_start=False", "solver.warm_start", False),
        ("solver.max_sweeps=1e3", "solver.max_sweeps", 1000),
        ("solver.evaluation=5", "solver.evaluation", 5),
        ("solver.mistakes=own_value,max-from-zero", "solver.mistakes", ("own-value", "max-from-zero")),
        ("grid.actions=[left, up]", "grid.actions", ("left", "up")),
        ("grid.wind=0 1 -1 0 0", "grid.wind", (0, 1, -1, 0, 0)),
        ("grid.edge_reward=none", "grid.edge_reward", None),
        ("grid.slip={left=0.25}", "grid.slip.left", 0.25),
        ('cells.".".reward=2', 'cells.".".reward', 2),
    ],
)
def test_set(assignment, key, value):
    assert settings_of(changed("grid5_mild", assignment).spec)[key] == value


def test_set_keeps_the_users_own_text_and_the_last_one_wins():
    assert changed("corridor", "title=2024").title == "2024"
    assert changed("corridor", "title=A=B，“c”").title == "A=B，“c”"
    assert changed("corridor", "gamma=0.1", "Gamma=0.2", "gamma=0.3").spec.gamma == 0.3
    ends = changed(
        "forest", 'table={transitions=[["a","go","终点（右）",1,2]], terminal="终点（右）", states=[]}'
    )
    assert list(last_step(ends.plan).values) == [2, 0]


@pytest.mark.parametrize(
    ("typed", "values"), [("1/2", [0.5] * 4), ("[[1,2],[3,4]]", [1, 2, 3, 4]), ("1 2 - −4", [1, 2, 0, -4])]
)
def test_initial_values(typed, values):
    assert list(changed("grid2_by_hand", f"solver.initial_values={typed}").plan.start.values) == values


@pytest.mark.parametrize("name", ["grid5_forbidden", "world4x3", "windy", "grid5_teleports", "cliff"])
def test_differences_written_for_set_turn_one_scenario_into_another(name):
    start, target = load("grid5_prefer_stay"), load(name)
    typed = [f"{key}={as_text(value)}" for key, value in differences(start.spec, target.spec).items()]
    reached = start.changed(parse_assignments(typed))
    assert differences(reached.spec, target.spec) == {}
    np.testing.assert_array_equal(last_step(reached.plan).values, last_step(target.plan).values)


@pytest.mark.parametrize(
    ("text", "number"), [("－１．５", -1.5), ("½", 0.5), (" 1 / 4 ", 0.25), ("5.", 5), ("1E-3", 0.001)]
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["10²", "1½", "1_0", "nan", "1e999", "1/0", "1/2/3", "", "1,5", "0x10"])
def test_what_is_not_a_number_is_not_guessed_at(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_valid_utf_8_is_always_read_exactly():
    random = np.random.default_rng(0)
    for highest in (0x7F, 0x7FF, 0xD7FF) * 100:
        text = "".join(map(chr, random.integers(14, highest, random.integers(1, 12))))
        assert decode(text.encode()) == text


def test_a_program_given_as_a_scenario_points_to_debug(tmp_path):
    (tmp_path / "main.py").write_text("gamma = 0.9\n")
    with pytest.raises(InputError, match="use dptui debug"):
        load(tmp_path / "main.py")
