"""A class, as it reaches the server: by an http:// address that is not localhost."""

import socket
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.actions import FOUR, ONE, PHONE, ZERO, assert_accessible, draw, maps_of, press
from tests.live_server import LiveServer

CODE = "blue whale"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    """The browser resolves *.test to this machine, but treats it as any insecure site."""
    port = free_port()
    address = f"http://class.test:{port}"
    environment = {"CONVSCOPE_PUBLIC_URL": address, "CONVSCOPE_CLASS_CODE": CODE}
    with LiveServer(tmp_path_factory.mktemp("campus"), port=port, env=environment):
        yield address


def expect_prediction(page, label):
    expect(page.get_by_test_id("prediction")).to_have_text(label)


def test_a_lecturer_shares_and_a_student_looks_and_takes_a_copy(visit, campus):
    lecturer = visit(at=campus, allow=["403"])
    for typed in ("guess", CODE):
        assert_accessible(lecturer)
        lecturer.get_by_label("Class code").fill(typed)
        press(lecturer, "Join")
        if typed != CODE:
            expect(lecturer.get_by_role("alert")).to_contain_text("not the class code")
    assert not lecturer.evaluate("isSecureContext")
    press(lecturer, "Step")
    expect(lecturer.get_by_label("At step")).to_have_value("1")
    draw(lecturer, FOUR)
    maps_of(lecturer, "pool2").click()
    expect(lecturer.locator("#inspected")).to_contain_text("pool2")
    expect_prediction(lecturer, "4")
    expect(lecturer.locator("#inspected")).to_contain_text("=")
    shown = lecturer.locator("#inspected").inner_text()
    press(lecturer, "Share")
    link = lecturer.locator("#share pre").inner_text()
    expect(lecturer.locator("#share .problem")).to_have_count(0)
    press(lecturer, "Copy")
    assert_accessible(lecturer)

    lecturer.keyboard.press("Escape")
    press(lecturer, "Export the diagram")
    expect(lecturer.locator("#export pre")).to_contain_text("X-Class-Code: ${CLASS_CODE")
    lecturer.keyboard.press("Escape")
    press(lecturer, "Share")
    link = lecturer.locator("#share pre").inner_text()

    student = visit(link, at=campus, allow=["404"], **PHONE)
    expect_prediction(student, "4")
    expect(student.locator("#inspected")).to_have_text(shown)
    press(student, "Step")
    expect(student.locator("#model-name")).to_contain_text("my copy")
    press(lecturer, "Delete this link")
    expect(lecturer.locator("#share")).to_contain_text("is deleted")
    student.goto(link)
    expect(student.get_by_role("alert")).to_contain_text("may have deleted it")


def test_presenting_steps_by_clicker_with_the_qr_code_at_hand(page):
    press(page, "Present")
    for key in ("PageDown", "ArrowRight", "PageDown", "PageUp"):
        page.keyboard.press(key)
    expect(page.locator("#slide-caption")).to_contain_text("ReLU, 8×24×24")
    press(page, "Details")
    page.wait_for_timeout(500)  # the diagram is laid out anew
    maps_of(page, "scores").click(
        position={"x": 12, "y": maps_of(page, "scores").bounding_box()["height"] * 0.55}
    )
    expect(page.locator("#inspected")).to_contain_text("scores[5]")
    page.locator("#next-slide").press("q")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    expect(page.locator("#share")).to_contain_text("only on this computer")
    page.keyboard.press("q")
    page.keyboard.press("Escape")
    expect(page.locator("#train-bar")).to_be_visible()


def test_eight_tabs_stay_live_while_two_of_them_train(page):
    tabs = [page, *(page.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto("/")
        expect_prediction(tab, "7")
    for tab in tabs[:2]:
        press(tab, "Train")
    for tab in tabs:
        draw(tab, ONE)
        expect_prediction(tab, "1")
    for tab in tabs[:2]:
        expect(tab.get_by_label("At step")).not_to_have_value("0")


def test_a_wifi_drop_in_mid_training_loses_nothing(visit):
    page = visit(allow=["net::ERR_"])
    press(page, "Train")
    expect(page.locator("#readout")).to_contain_text("loss")
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    seen = int(page.get_by_label("At step").input_value())
    draw(page, ZERO)
    page.context.set_offline(False)
    expect_prediction(page, "0")
    expect(page.get_by_role("alert")).to_be_empty()
    page.wait_for_timeout(500)
    caught_up = int(page.get_by_label("At step").input_value())
    press(page, "Step")
    expect(page.get_by_label("At step")).to_have_value(str(caught_up + 1))
    assert caught_up >= seen > 0


def test_it_works_inside_an_allowed_course_page(visit, tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        Thread(target=site.serve_forever).start()
        origin = f"http://course.test:{site.server_port}"
        try:
            with LiveServer(tmp_path, env={"CONVSCOPE_EMBED_ORIGINS": origin}) as server:
                frame = f'<iframe src="{server.url}/" width="1200" height="700"></iframe>'
                (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
                course = visit(at=(origin, server.url))
                inside = course.frame_locator("iframe")
                press(inside, "Sample 1: 2")
                expect_prediction(inside, "2")
                expect(inside.get_by_role("navigation")).to_be_hidden()
                course.close()
        finally:
            site.shutdown()
