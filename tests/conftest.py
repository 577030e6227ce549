import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from photo_days import write_cohort
from playwright.sync_api import sync_playwright
from stored_company import add_day

from dayprint import Study
from dayprint.vision.weights import ModelFiles

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# For the workers and the commands that they start. Each has one core, and idle threads would spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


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
def face_model():
    """The `faces` of `labelled`: Intel's descriptor if it is at hand, or else `basic`."""
    files = ModelFiles()
    return "intel" if files.local("yunet") and files.local("intel") else "basic"


@pytest.fixture(scope="session")
def intel(face_model):
    """Skips the test without Intel's descriptor."""
    if face_model != "intel":
        pytest.skip("needs YuNet and Intel's face descriptor in DAYPRINT_MODELS")


@pytest.fixture(scope="session")
def labelled(cohort, face_model, tmp_path_factory):
    """The cohort, through the real models. Tests that change it use `study`.

    Who is who depends on the face model, so tests of that use `intel_study` or `basic_study`.
    """
    study = Study(tmp_path_factory.mktemp("labelled") / "study")
    study.run(cohort, cohort=True, tz="Europe/Paris", faces=face_model)
    return study


@pytest.fixture
def study(labelled, tmp_path):
    return Study(shutil.copytree(labelled.folder, tmp_path / "study"))


@pytest.fixture
def intel_study(intel, study):
    """The cohort, with Intel's descriptor.

    `first` sees P001 from 09:02 to 09:06 on both days. At 09:09 on the first day her face is there
    twice, which makes P002. Each day is one sitting, from 09:00 to its last photo at 09:10 or
    09:06. `second` sees a P001 of their own, once.
    """
    return study


@pytest.fixture
def basic_study(basic_study_to_copy, tmp_path):
    """The first day of `first`, with `basic`: six faces of P001, and her double P002 at 09:09.

    One day only, since `basic` does not know people again on another.
    """
    return Study(shutil.copytree(basic_study_to_copy, tmp_path / "basic"))


@pytest.fixture(scope="session")
def basic_study_to_copy(cohort, tmp_path_factory):
    photos = tmp_path_factory.mktemp("first-day")
    for path in (cohort / "first").glob("*_20260302_*"):
        shutil.copy(path, photos)
    study = Study(tmp_path_factory.mktemp("basic") / "study")
    study.run(photos, wearer="first", tz="Europe/Paris", faces="basic")
    return study.folder


@pytest.fixture
def company(company_to_copy, tmp_path):
    """One simulated day of `stored_company`, which needs no model."""
    return Study(shutil.copytree(company_to_copy, tmp_path / "company"), publish_changes=False)


@pytest.fixture(scope="session")
def company_to_copy(tmp_path_factory):
    return add_day(tmp_path_factory.mktemp("company") / "study", 0).folder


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
