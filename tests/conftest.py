import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from photo_days import write_cohort
from playwright.sync_api import sync_playwright

from dayprint import Study

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public research data, which cannot be shipped with the project."""
    if not os.environ.get("DAYPRINT_TEST_DATA"):
        pytest.skip("DAYPRINT_TEST_DATA is not set")
    return Path(os.environ["DAYPRINT_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def cohort(tmp_path_factory):
    """A folder with the photos of two wearers. Tests that change it work on a copy."""
    return write_cohort(tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="session")
def labelled(cohort, tmp_path_factory):
    """The cohort, through the real models. Tests that change it use `study`."""
    study = Study(tmp_path_factory.mktemp("labelled") / "study")
    study.run(cohort, cohort=True, tz="Europe/Paris")
    return study


@pytest.fixture
def study(labelled, tmp_path):
    return Study(shutil.copytree(labelled.folder, tmp_path / "study"))


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("demo") / "study")
    study.demo()
    return study


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium or Chrome, or else the one that `playwright install` fetched."""
    names = (
        os.environ.get("DAYPRINT_BROWSER", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        if not path and not Path(playwright.chromium.executable_path).exists():
            if names[0]:
                pytest.fail(f"DAYPRINT_BROWSER names {names[0]}, which is not there")
            pytest.skip("no Chromium: install it, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
