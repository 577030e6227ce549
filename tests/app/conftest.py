"""The real server on a free port, with a real browser or a plain HTTP client before it."""

import shutil
import threading
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.synthetic import make_study
from dayprint import Study
from dayprint.app.server import Server

expect.set_options(timeout=30_000)


@pytest.fixture
def serve():
    running = []

    def start(study, participant=None, coder=None):
        server = Server(Study(study.folder, publish_changes=False), participant, coder=coder)
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        return server

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture
def connect(serve):
    """A client that holds the cookie, and whose addresses start at the app's first page."""
    with ExitStack() as stack:

        def client_of(study, participant=None, coder=None):
            client = stack.enter_context(httpx.Client(trust_env=False, timeout=60))
            home = client.get(serve(study, participant, coder).url).next_request.url
            client.base_url = home
            client.headers["Origin"] = f"http://{home.host}:{home.port}"
            return client

        yield client_of


@pytest.fixture
def enter(serve, page):
    """Open a page of the app. Any script error, blocked content or outside request fails."""
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line))
    page.on("request", lambda asked: "//127.0.0.1:" in asked.url or faults.append(asked.url))

    def go(study, address="", participant=None, coder=None):
        page.goto(serve(study, participant, coder).url)
        if address:
            page.goto(page.url + address)
        return page

    yield go
    assert faults == []


@pytest.fixture
def press(page):
    """Press a button that changes the study, and wait for the page to say `done`."""

    def button(name, done, within=None):
        page.wait_for_load_state()
        with page.expect_event("load"):
            (within or page).get_by_role("button", name=name, exact=True).click()
        expect(page.locator("#status")).to_contain_text(done)

    return button


@pytest.fixture
def habits(tmp_path, habits_to_copy):
    return Study(shutil.copytree(habits_to_copy, tmp_path / "habits"))


@pytest.fixture(scope="session")
def habits_to_copy(tmp_path_factory):
    """A simulated week, which has patterns to name and to search in."""
    return make_study(tmp_path_factory.mktemp("habits"), wearers=1, photos=6000, people=3).folder
