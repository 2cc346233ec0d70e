"""solve, check, list and new."""

import csv
import io
import json

import pytest

import dptui
from dptui.cli import run
from dptui.scenario.loading import SHELF, bundled_names


def strict(line):
    return json.loads(line, parse_constant=pytest.fail)


@pytest.fixture
def call(capsys):
    def call(*arguments):
        status = run(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


def test_json_has_the_documented_fields(call):
    status, out, _ = call("solve", "grid4_goal", "-a", "pi", "--format", "json")
    result = strict(out)
    assert status == 0
    assert (result["status"], result["algorithm"]) == ("converged", "policy-iteration")
    assert (result["sweeps"], result["rounds"], result["residual"], result["shape"]) == (127, 3, 0, [4, 4])
    assert result["states"][:2] == ["1,1", "1,2"] and result["values"][:2] == pytest.approx([0.59049, 0.6561])
    assert (result["policy"][0], result["best"][0], result["policy"][15]) == (["down"], ["down", "right"], [])


def test_walls_and_the_first_residual_are_null(call):
    result = strict(call("solve", "world4x3", "--sweeps", 0, "--format", "json")[1])
    assert (result["status"], result["residual"]) == ("paused", None)
    assert result["values"][5] is result["policy"][5] is result["best"][5] is None
    assert result["policy"][3] == ["exit"]


def test_an_earlier_policy(call):
    result = strict(call("solve", "grid5_forbidden", "--improvements", 3, "--format", "json")[1])
    assert (result["status"], result["sweeps"], result["values"][19]) == (
        "paused",
        141,
        pytest.approx(7.29, abs=1e-4),
    )


def test_trace_is_json_lines_ending_in_the_result(call):
    steps = [strict(line) for line in call("solve", "grid4_goal", "--trace")[1].splitlines()]
    assert [step["sweeps"] for step in steps] == list(range(8))
    assert [step["status"] for step in steps] == ["running"] * 7 + ["converged"]
    assert steps[-1] == strict(call("solve", "grid4_goal", "--format", "json")[1])


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["grid4_two_exits", "--set", "solver.policy=up"], "diverges"),
        (["grid5_mild", "--set", "solver.max_sweeps=5"], "limit"),
        (["grid5_mild", "--set", "solver.max_sweeps=5", "--sweeps", 9], "limit"),
        (["forest", "--set", "solver.stop=span"], "stopped"),
    ],
)
def test_an_unconverged_run_says_so_in_every_format(arguments, word, call):
    for output_format in ("json", "csv", "text"):
        status, out, _ = call("solve", *arguments, "--format", output_format)
        assert status == 1 and word in out.lower() and "Converged" not in out


def test_csv_keeps_full_precision_and_defuses_formulas(call, tmp_path):
    path = tmp_path / "s.toml"
    path.write_text('gamma = 0.5\n[table]\ntransitions = [["=1+1", "@go", "=1+1", 1, "1/3"]]')
    (row,) = csv.DictReader(io.StringIO(call("solve", path, "--format", "csv")[1]))
    assert (row["state"], row["policy"], float(row["value"])) == (
        "'=1+1",
        "'@go",
        dptui.solve(path).values[0],
    )


def test_text_shows_more_digits_where_two_would_hide_the_values(call):
    assert "0.002" in call("solve", "gambler")[1]
    assert "1.00e-09" in call("solve", "grid4_goal", "--set", "cells.G.reward=1e-9")[1]
    assert "0.5905 " in call("solve", "grid4_goal", "--digits", 4)[1]


def test_a_loop_chosen_by_the_tie_rule_is_pointed_out(call):
    out = call("solve", "gambler", "--set", "gambler.min_stake=0", "--set", "solver.tie_break=first")[1]
    assert "never ends from 1, 2" in out


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve"],
        ["solve", "nowhere"],
        ["solve", "gambler", "--sweeps", -1],
        ["solve", "gambler", "--improvements", 1],
        ["solve", "corridor", "--sweeps", 1, "--improvements", 1],
        ["solve", "gambler", "--format", "xml"],
        ["solve", "gambler", "-a", "q-learning"],
        ["slove", "gambler"],
        ["learn", "nothing"],
    ],
)
def test_bad_usage_gets_one_message(arguments, call):
    status, out, error = call(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)


def test_check_shows_the_cell_that_differs(call, tmp_path):
    path = tmp_path / "altered.toml"
    path.write_text((SHELF / "grid5_teleports.toml").read_text("utf-8").replace(" 8.8 ", " 8.9 "), "utf-8")
    status, out, _ = call("check", path)
    assert status == 1 and "(1,2) value: printed 8.9, computed 8.789" in out and "1 of 2 match" in out
    assert call("check", "grid5_teleports")[0] == 0


def test_list_shows_the_whole_shelf_by_book(call):
    out = call("list")[1]
    assert "Sutton and Barto\n" in out and "Zhao\n" in out
    assert all(f"  {name} " in out for name in bundled_names())


def test_new_writes_a_starter_and_never_overwrites(call, tmp_path):
    path = tmp_path / "mine.toml"
    assert call("new", path)[0] == 0
    assert dptui.solve(path).status == "converged" and "# " in path.read_text("utf-8")
    path.write_text("precious")
    status, _, error = call("new", path, "--from", "gambler")
    assert (status, path.read_text()) == (2, "precious") and "already exists" in error


def test_the_starters_commented_examples_work(call, tmp_path):
    path = tmp_path / "mine.toml"
    call("new", path)
    text = path.read_text("utf-8")

    def uncommented(start, stop):
        return "\n".join(
            line[2:] for line in text[text.index(start) : text.index(stop) if stop else None].splitlines()
        )

    path.write_text(text + uncommented("# [[expect]]", None), "utf-8")
    assert call("check", path)[:2] == (0, f"{path}\n  ✓ Exercise 1, sweep 2\n1 of 1 match.\n")
    path.write_text("gamma = 1\n" + uncommented("# [table]", "# Numbers from"))
    assert dptui.solve(path).values[0] == pytest.approx(12)


def test_q_values_answer_exercise_4_1(call):
    result = strict(call("solve", "grid4_two_exits", "--q", "--format", "json")[1])
    down = result["actions"].index("down")
    assert [result["q"][state][down] for state in (11, 7)] == pytest.approx([-1, -15])
    assert result["q"][0] == [None] * 4
    assert "3,4  -21.00  -15.00   -1.00  -19.00" in call("solve", "grid4_two_exits", "--q")[1]


@pytest.mark.parametrize(
    "name", ["world4x3", "grid5_teleports", "gambler_as_coded", "forest", "gymnasium_cliff"]
)
def test_a_problem_written_out_as_a_table_has_the_same_values(name, call, tmp_path):
    assert call("new", tmp_path / "table.toml", "--from", name, "--as-table", "-a", "vi")[0] == 0
    table, source = (
        dptui.solve(tmp_path / "table.toml"),
        dptui.solve(dptui.load(name, {"solver.algorithm": "vi"})),
    )
    for label, value, policy in zip(source.states, source.values, source.policy, strict=True):
        if policy:
            assert table.values[table.states.index(label)] == pytest.approx(value, abs=1e-6)
