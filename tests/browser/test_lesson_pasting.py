"""Arrays as people paste them, and what happens when they cannot be used."""

import os
import random

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.lessons import numbers, open_lesson, paste

READ = """async (cases) => {
  const { readArray, Unreadable } = await import("/static/js/lessons/kit/array-text.js");
  return cases.map(([text, rank]) => {
    try { return readArray(text, rank ?? undefined); }
    catch (error) { if (error instanceof Unreadable) return error.message; throw error; }
  });
}"""
MATRIX = [[1.5, -2], [3, 40]]
SPELLINGS = [
    "1.5\t-2\r\n3\t40\r\n",
    "\ufeff1.5,-2\n3,40",
    "1.5, −2,\n\n3, 40,\n,,\n",
    '"1.5","-2"\n"3","40"',
    "1,5;-2\n3;40",
    "1,5\t-2\n3\t40",
    "\t1.5\t-2\t\n\t3\t40\t",
    "  3/2\u00a0 -2\n  +3   4e1",
    "1.5 -2; 3 40",
    "```csv\n1.5,-2\n3,40\n```\n",
    "1.5, -2;\n3, 40;",
    "[[ 1.5 -2. ]\n [ 3.  40. ]]",
    "array([[ 1.5, -2. ],\n       [ 3. , 40. ]], dtype=float32)",
    "x = np.array([[1.5, -2], [3, 40]])",
    "tensor([[ 1.5000, -2.0000],\n        [ 3.0000, 40.0000]], grad_fn=<AddBackward0>)",
    "[1.5, -2]\n[3, 40]",
    "[[[1.5, -2], [3, 40]]]",
    "A = [1.5, -2; 3, 40];",
    "[1.5 -2\n 3 40]",
    "ans =\n\n    1.5000   -2.0000\n    3.0000   40.0000\n\n",
    "A =\n\n   1.0e+03 *\n\n    0.0015   -0.0020\n    0.0030    0.0400\n",
    "A =\n\n  2×2 single matrix\n\n    1.5000   -2.0000\n    3.0000   40.0000",
    "\\begin{bmatrix} 1.5 & -2 \\\\ 3 & 40 \\end{bmatrix}",
]
OTHER_RANKS = [
    ("1\n2\n3", 1, [1, 2, 3]),
    ("[1 2 3\n 4 5]", 1, [1, 2, 3, 4, 5]),
    ("[[1 2\n  3]\n [4 5\n  6]]", 2, [[1, 2, 3], [4, 5, 6]]),
    ("7", 2, [[7]]),
    ("1 2\n3 4\n\n5 6\n7 8", None, [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]),
    ("A(:,:,1) =\n\n 1 2\n\n\nA(:,:,2) =\n\n 3 4\n", 3, [[[1, 2]], [[3, 4]]]),
    ("1.0e+03 *\n\n 0.001 0.002\n 0.003 0.004", 3, [[[1, 2], [3, 4]]]),
]
REFUSED = {
    "": "no numbers",
    "[]": "no numbers",
    "1 2\n3": "row 2 has 1 number, but row 1 has 2",
    "[[1, 2], [3, 4, 5]]": "row 2 has 3 numbers",
    "[[1, 2], 3]": "not all the same shape",
    "1\t\t2\n3\t4\t5": "row 1, column 2: a number is missing",
    "[1,,2]": "a number is missing",
    ";,1": "a number is missing",
    "a,b\n1,2": "row 1, column 1: “a” is not a number",
    "1 nan": "“nan” is not a number",
    "1e999": "not finite",
    "1/0": "not finite",
    "1,234\t5": "decimal or thousands",
    "1,5 2,5\n3,5 4,5": "is not a number",
    "[1,5 2,5; 3,5 4,5]": "decimal commas",
    "1,5;2,5": "decimal commas",
    "[[1 2 ... 9]]": "left out",
    "Columns 1 through 2\n1 2": "mat2str",
    "[[1, 2]": "[ without its ]",
    "[1, 2]]": "] without its [",
    "[" * 500: "nested too deeply",
    "[[[1]], [[2]]]": "2×1×1, but one matrix is needed",
}


@pytest.fixture
def stage(visit):
    return open_lesson(visit, "sliding-filter").locator("#slide")


def test_every_spelling_gives_the_same_array(stage):
    cases = [(text, 2, MATRIX) for text in SPELLINGS] + OTHER_RANKS
    results = stage.page.evaluate(READ, [[text, rank] for text, rank, _ in cases])
    assert [(*case[:2], result) for case, result in zip(cases, results, strict=True)] == cases


def test_what_is_malformed_or_ambiguous_is_named(stage):
    results = stage.page.evaluate(READ, [[text, 2] for text in REFUSED])
    pairs = zip(REFUSED.items(), results, strict=True)
    assert [(text, result) for (text, cause), result in pairs if cause not in str(result)] == []


PIECES = [*'[](),;.*/-=&"\t\n 1e', "\\\\", "\n\n", "A(:,:,1) =", "1.0e+308 *", "array(", "9e9"]


def test_a_garbled_paste_is_a_finite_array_or_a_message(stage):
    rng, cases = random.Random(0), []
    seeds = ["", *SPELLINGS, *(text for text, _, _ in OTHER_RANKS)]
    for _ in range(2000 * int(os.environ.get("FUZZ_ROUNDS", 1))):
        text = rng.choice(["", rng.choice(seeds)])
        for _ in range(rng.randint(1, 5)):
            place = rng.randint(0, len(text))
            text = text[:place] + rng.choice(PIECES) + text[place + rng.randint(0, 1) :]
        cases.append([text, rng.choice([None, 1, 2, 3])])
    for (text, rank), result in zip(cases, stage.page.evaluate(READ, cases), strict=True):
        if not isinstance(result, str):
            values = np.array(result, float)
            assert values.size, text
            assert np.isfinite(values).all(), text
            assert rank in (None, values.ndim), text


def test_long_runs_are_read_without_backtracking(stage):
    """A pattern that scans a run again from each of its characters would take minutes here."""
    cases = [
        [start + run * 190_000 + "x", None] for start in ["1", "1 *", "[1]"] for run in "1 \t\n,;"
    ]
    *results, too_long = stage.page.evaluate(READ, [*cases, ["1 " * 100_001, None]])
    assert all("row " in result or "comma" in result for result in results)
    assert "Paste a smaller array" in too_long


def test_a_malformed_paste_is_kept_for_mending(stage):
    paste(stage, "Kernel", "1 0\n0 <b>")
    text = stage.get_by_role("textbox", name="Kernel as text")
    expect(text).to_have_value("1 0\n0 <b>")
    expect(stage).to_contain_text("Row 2, column 2: “<b>” is not a number.")
    assert numbers(stage, "Output")[0] == [45, 35, 17]
    text.fill("1 0\n0 1")
    assert numbers(stage, "Output")[0] == [10, 12, 3]
    expect(stage.locator(".problem:visible")).to_have_count(0)


def test_a_mistyped_cell_keeps_its_text_while_others_change(stage):
    stage.get_by_label("Input [0, 0]").fill("x")
    stage.get_by_label("Input [0, 1]").fill("0")
    assert numbers(stage, "Output")[0][0] == 27
    expect(stage.get_by_label("Input [0, 0]")).to_have_value("x")
    expect(stage).to_contain_text("A marked cell is not a number")


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("Stride", "0", "Stride must be a whole number from 1"),
        ("Dilation", "4", "The kernel spans 5×5 cells but its input, with padding, is only 4×4"),
        ("Padding", "1.5", "Give a whole number"),
        ("Bias", "1,5", "Write decimals with a point"),
    ],
)
def test_an_impossible_setting_is_explained_in_place(stage, field, typed, message):
    box = stage.locator(".controls").get_by_label(field)
    box.fill(typed)
    expect(stage.locator(".problem:visible")).to_contain_text(message)
    expect(box).to_have_value(typed)
    box.fill("1")
    expect(stage.locator(".problem:visible")).to_have_count(0)


def test_a_paste_beyond_the_limit_states_it(stage):
    paste(stage, "Input", "\n".join(["1 " * 21] * 21))
    expect(stage).to_contain_text("This is 21×21, and a figure holds at most 400 numbers")
