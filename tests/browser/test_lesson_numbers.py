"""The lectures' worked values, and a student's own homework, as the page shows them."""

import numpy as np
from playwright.sync_api import expect
from scipy.signal import correlate

from tests.browser.actions import last_number
from tests.browser.lessons import live, numbers, open_lesson, paste, press, settle


def test_correlation_and_convolution_match_numpy(visit):
    stage = open_lesson(visit, "correlation?stop=0").locator("#slide")
    x, w = [2, -1, 0, 4], [1, 5]
    paste(stage, "Signal x", str(x))
    paste(stage, "Filter w", "1\t5")
    for name, oracle in [("Cross-correlation", np.correlate), ("Convolution", np.convolve)]:
        press(stage, name)
        shown = []
        for _ in range(5):
            settle(stage.page)
            shown.append(last_number(live(stage, "sum").inner_text().partition(", at")[0]))
            press(stage, "Next stop")
        assert shown == oracle(x, w, "full").tolist()


def test_yes_convolutions(visit):
    stage = open_lesson(visit, "sliding-filter").locator("#slide")
    for preset, flip, output in [
        ("4×4", False, [[45, 35, 17], [34, 35, 32], [16, 23, 32]]),
        ("4×4", True, [[43, 40, 16], [27, 35, 37], [21, 18, 25]]),
        ("Dilated", False, [[22, 47], [32, 17]]),
        ("Padded", False, [[6, 13, 18], [26, 33, 11], [12, 29, 41]]),
        ("5×5, stride 2", True, [[35, 10], [33, 35]]),
        ("5×5, stride 2", False, [[37, 13], [42, 35]]),
    ]:
        press(stage, preset)
        stage.get_by_label("Flip the kernel").set_checked(flip)
        assert numbers(stage, "Output") == output
        expect(live(stage, "size")).to_contain_text(f"= {len(output)} a side")
    expect(stage.locator("input.unread")).to_have_count(9)
    expect(live(stage, "sum")).to_have_text("= 0 + 2×3 + 2×9 + 1×7 + 2×3 = 37")


def test_yes_pooling_ties_and_gradients(visit):
    page = open_lesson(visit, "pooling")
    stage, back = page.locator("#pool"), page.locator("#back")
    assert numbers(stage, "Output") == [[9, 4], [8, 9]]
    press(stage, "The average")
    assert numbers(stage, "Output") == [[6.5, 2.5], [3, 4.25]]
    assert numbers(back, "The input's gradient")[0] == [0.25, 0.25, 0.5, 0.5]
    press(stage, "The largest")
    press(stage, "Ties")
    expect(stage).to_contain_text("a tie in 2 windows")
    assert numbers(back, "The input's gradient")[:2] == [[1, 0, 0, 2], [0, 0, 0, 0]]

    stage.get_by_label("Stride").fill("1")
    expect(back.locator("> .problem")).to_have_text("δ must be 3×3, not 2×2")
    press(back, "Resize δ to fit")
    expect(back).to_contain_text("10 arrives and 10 reaches the input")
    expect(back.locator("> .problem")).to_be_hidden()


def test_yes_filter_gradient(visit):
    stage = open_lesson(visit, "backprop").locator("#layer")
    assert numbers(stage, "Kernel's gradient") == [[3, 9], [7, 7]]
    stage.get_by_label("Flip the kernel").check()
    assert numbers(stage, "Kernel's gradient") == [[7, 7], [9, 3]]


def test_the_matrix_the_neurons_and_the_quiz(visit):
    page = open_lesson(visit, "sparse-mlp")
    stage, quiz = page.locator("#unrolled"), page.locator("#quiz")
    matrix = np.array(numbers(stage, "As a matrix W: a row per output, a column per input"))
    assert (matrix.shape, np.count_nonzero(matrix)) == ((9, 16), 36)
    expect(stage).to_contain_text("36 are connections, and those are copies of 4 shared weights")
    stage.locator(".neuron.pickable").last.click()
    expect(live(stage, "row-sum")).to_have_text("= 2×6 + 2×9 + 1×2 + 2×0 = 32")
    expect(stage.locator(".wire.current")).to_have_count(4)
    for letter, verdict in [("c", "Not quite. It is a and c."), ("a", "Right")]:
        quiz.locator(f'[value="{letter}"]').check()
        press(quiz, "Check")
        expect(quiz.get_by_role("status")).to_contain_text(verdict)


def test_channels_and_axes_take_arrays_as_numpy_prints_them(visit):
    page, rng = open_lesson(visit, "channels"), np.random.default_rng(0)
    x, filters = rng.integers(-3, 4, (2, 3, 4)), rng.integers(-3, 4, (3, 2, 2, 2))
    stage = page.locator("#sum")
    paste(stage, "Picture", str(x))
    paste(stage, "Filters, one a column", repr(filters))
    paste(stage, "Biases", "1 2 3")
    maps = [correlate(x, each, "valid")[0] + bias for bias, each in enumerate(filters, 1)]
    assert numbers(stage, "Output maps") == np.concatenate(maps).tolist()

    stage = page.locator("#axes")
    paste(stage, "Input", str(x))
    paste(stage, "Kernel", "[1, -2]")
    assert numbers(stage, "Output 2×3×3") == np.concatenate(x[..., :-1] - 2 * x[..., 1:]).tolist()


def test_homework_goes_forwards_and_then_backwards(visit):
    page = open_lesson(visit, "convnet")
    features, classifier = page.locator("#features"), page.locator("#classifier")
    paste(features, "Picture x", "1 2 0\n0 1 3\n2 0 1")
    paste(features, "Filters u", "[1 0; 0 -1]")
    assert numbers(features, "Activations a") == [[0, 1], [0, 0]]
    expect(classifier.locator("> .problem")).to_contain_text("give V 1 column")
    paste(classifier, "Weights V", "1\n-1")
    assert numbers(classifier, "Probabilities z") == [[0.881], [0.119]]
    expect(live(classifier, "cross_entropy")).to_contain_text("= 0.1269")
    expect(live(classifier, "squared_error")).to_contain_text("= 0.01421")

    page.get_by_role("link", name="Take these numbers backwards").click()
    assert numbers(page.locator("#output"), "Error ε") == [[-0.119], [0.119]]
    assert numbers(page.locator("#routing"), "δ") == [[0, -0.238], [0, 0]]
    for way in ("By back-propagation", "By nudging"):
        assert numbers(page.locator("#filter"), way) == [[-0.715, -0.238], [0, -0.477]]


def test_a_step_lowers_the_loss_unless_it_is_too_long(visit):
    page = open_lesson(visit, "backprop")
    expect(page.locator("#routing .matrix .blocked")).to_have_count(2)  # once in a and once in δ
    expect(page.locator("#check")).to_contain_text("They agree.")
    stage = page.locator("#update")
    before, after = stage.locator("tbody tr").last.locator("td").all_text_contents()[1:]
    assert float(after) < float(before)
    stage.get_by_label("Learning rate").fill("100")
    expect(stage).to_contain_text("The mean loss rises.")
    stage.get_by_label("Learning rate").fill("0.1")
    expect(stage).to_contain_text("The mean loss falls.")
    press(stage, "Take this step")
    expect(stage.locator("tbody tr").last.locator("td").nth(1)).to_have_text(after)


def test_the_numerical_check_says_when_a_tie_makes_it_meaningless(visit):
    page = open_lesson(visit, "backprop?x1=[[[1,0,1],[0,1,0],[0,0,0]]]&u=[[[[1,1]]]]&v=[[1],[-1]]")
    expect(page.locator("#check")).to_contain_text("The check does not apply")
