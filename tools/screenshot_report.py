"""Remake the pictures of the demo's report in `docs/images`.

python -m tools.screenshot_report
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from dayprint import Study

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH, MARGIN = 1120, 20
# Each picture runs from the first match of one selector to the first match of another.
PICTURES = {
    "report.png": (".wearer h2", ".mosaic-figure"),
    "report-wearers.png": ("#cohort h2", "#cohort"),
}


def photograph(page, first, last):
    top = page.locator(first).first.bounding_box()["y"] - MARGIN
    end = page.locator(last).first.bounding_box()
    clip = {"x": 0, "y": top, "width": WIDTH, "height": end["y"] + end["height"] + MARGIN - top}
    image = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip)))
    return image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        study = Study(Path(folder) / "demo")
        study.demo()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
        page.goto(study.publish().as_uri())
        IMAGES.mkdir(exist_ok=True)
        for name, selectors in PICTURES.items():
            photograph(page, *selectors).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    main()
