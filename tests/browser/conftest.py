import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from endoloop.kit.bundled import FRONTEND
from tests.support.buckets import running_site_apart
from tests.support.servers import backends_of, running_site

expect.set_options(timeout=30_000)

WATCH_POLICY = """
addEventListener("securitypolicyviolation", (event) => reportViolation(
  `The content security policy's ${event.effectiveDirective} refused ${event.blockedURI}` +
  ` at ${event.sourceFile}:${event.lineNumber}`
));
"""


@pytest.fixture(scope="session")
def browser():
    chromium = (
        os.environ.get("ENDOLOOP_TEST_CHROMIUM")
        or shutil.which("chromium-headless-shell")  # It builds no browser window around each page.
        or shutil.which("chromium")
    )
    if not chromium:
        pytest.skip("needs a browser: install chromium, or set ENDOLOOP_TEST_CHROMIUM")
    if not (FRONTEND / "index.html").exists():
        pytest.skip("needs the frontend: run `make frontend`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def pytest_itemcollected(item):
    """A starved machine can outlast any wait. A second try is listed as RERUN: find its cause."""
    item.add_marker(pytest.mark.flaky(reruns=1))


def pytest_generate_tests(metafunc):
    """Only the two loops meet PostgreSQL. Other screens would repeat the service's tests."""
    if "site" in metafunc.fixturenames:
        backends = backends_of("site")[: 2 if metafunc.definition.get_closest_marker("loop") else 1]
        metafunc.parametrize("site", backends, indirect=True, scope="session")


@pytest.fixture(scope="session")
def site(request, browser, tmp_path_factory, tiny_encoder):
    """On PostgreSQL it is spread out: with Redis and a bucket, and no folder that two share."""
    start = running_site if request.param == "sqlite" else running_site_apart
    with start(request.param, tmp_path_factory.mktemp("site"), encoder=tiny_encoder) as site:
        yield site


@pytest.fixture
def open_as(browser, site):
    """Opens a page as the user of an API client, or as nobody. `page.goto` takes a path."""
    yield from _page_opener(browser, site)


@pytest.fixture(scope="module")
def open_shared_as(browser, site):
    """The same, for a page that a module's tests share: starting one takes a second or two."""
    yield from _page_opener(browser, site)


def _page_opener(browser, site):
    """An uncaught error or a breach of the content security policy fails the test.

    So give `wait_for_function` a function: it would `eval` a bare expression.
    """
    contexts, errors = [], []

    def open_page(client=None):
        context = browser.new_context(base_url=site.url, viewport={"width": 1366, "height": 768})
        contexts.append(context)
        for name, value in client.http.cookies.items() if client else []:
            context.add_cookies([{"name": name, "value": value, "url": site.url}])
        context.expose_function("reportViolation", errors.append)
        context.add_init_script(WATCH_POLICY)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
