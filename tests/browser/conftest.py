import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import chromium

PROJECTOR = {"width": 1366, "height": 768}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (running := chromium.launch(playwright)):
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"the browser tests need a browser: {chromium.ADVICE}")
        yield running
        running.close()


@pytest.fixture
def visit(browser, server):
    """Opens pages. The test fails on any console error that it does not allow, or outside request."""
    contexts, problems = [], []

    def open_page(path="/", *, at=server.url, allow=(), **options):
        own = (at,) if isinstance(at, str) else at
        context = browser.new_context(**{"viewport": PROJECTOR, "base_url": own[0], **options})
        contexts.append(context)

        def on_console(message):
            if message.type == "error" and not any(text in message.text for text in allow):
                problems.append(message.text)

        def on_request(request):
            if not request.url.startswith((*own, "data:", "blob:")):
                problems.append(f"outside request to {request.url}")

        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda failure: problems.append(failure.error.stack))
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(visit):
    """The workspace, once it shows its first sample."""
    opened = visit()
    expect(opened.get_by_test_id("prediction")).to_have_text("7")
    return opened
