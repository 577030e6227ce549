"""What a coder's keystroke costs: `python -m benchmarks.coding [WEARERS,PHOTOS,DRAWN ...]`."""

import io
import os
import shutil
import sys
import tempfile
import threading
import time
from contextlib import contextmanager

import numpy as np
import polars as pl
from PIL import Image
from playwright.sync_api import sync_playwright
from skimage import data

from benchmarks.synthetic import make_study
from dayprint import Study
from dayprint.app import publisher
from dayprint.app.server import Server
from dayprint.store.folder import write_thumbnail

SIZES = ("1,100000,400",)
KEYSTROKES = 60
LOOKING_MS = 400
# From the key's press to the frame that shows the next photo, by the browser's own clock.
STOPWATCH = """() => {
  window.waits = [];
  addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
  const note = () => waits.push(performance.now() - pressed);
  new MutationObserver(note).observe(document.querySelector("#around"), { childList: true });
}"""
ANSWER = """async (times) => {
  let { task } = await (await fetch("task")).json();
  for (; times; times--) {
    const body = JSON.stringify({ key: task.key, field: "activity", label: "working" });
    const headers = { "Content-Type": "application/json" };
    await fetch("answer", { method: "POST", headers, body });
    ({ task } = await (await fetch(`task?key=${task.key}`)).json());
  }
}"""


@contextmanager
def serving(study, coder=None):
    server = Server(study, coder=coder)
    (thread := threading.Thread(target=server.run)).start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


def prepare(study, drawn):
    """Two coders have done half of the sample, and differ on every tenth photo."""
    study.codes.sample(drawn, seed=1)
    keys = study.codes.questions()["key"]
    for number, key in enumerate(keys[: drawn // 2]):
        study.codes.answer(key, "working", coder="first")
        study.codes.answer(key, "working" if number % 10 else "reading", coder="second")
    Image.fromarray(data.coffee()).resize((224, 168)).save(jpeg := io.BytesIO(), "JPEG")
    for key in study.codes.desk("first").plan().visible:
        write_thumbnail(study.folder, key, jpeg.getvalue())


def server_cost(action, times=1):
    began = time.process_time()
    action()
    return f"{1000 * (time.process_time() - began) / times:,.0f}"


def measure(study, page):
    def code():
        for number in range(1, KEYSTROKES + 1):
            page.wait_for_timeout(LOOKING_MS)
            page.keyboard.press("w")
            page.wait_for_function("number => waits.length == number", arg=number, polling=100)

    with serving(Study(study.folder, publish_changes=False), "first") as url:
        page.goto(url)
        page.wait_for_selector("#photo img")
        page.evaluate(STOPWATCH)
        in_all = server_cost(code, KEYSTROKES)
        median, slow = np.percentile(page.evaluate("waits"), [50, 95])
        waited_for = server_cost(lambda: page.evaluate(ANSWER, KEYSTROKES), KEYSTROKES)
    yield "From key to next photo: median", f"{median:,.0f}"
    yield "The same: 95th percentile", f"{slow:,.0f}"
    yield "CPU to save an answer and name the next photo", waited_for
    yield "The same, with the thumbnails fetched ahead", in_all
    yield "CPU to open a coder's desk", server_cost(lambda: Study(study.folder).codes.desk("first"))
    with serving(study) as url:
        page.goto(url)
        home = page.url
        for name in ("coding", "agreement"):
            address = f"{home}{name}?field=activity"
            page.goto(address)
            yield f"CPU for the {name} page", server_cost(lambda to=address: page.goto(to))


def run(size, browser):
    wearers, photos, drawn = map(int, size.split(","))
    with tempfile.TemporaryDirectory() as folder, browser.new_context() as context:
        make_study(folder, wearers=wearers, photos=photos)
        prepare(study := Study(folder, publish_changes=False), drawn)
        context.set_default_timeout(300_000)
        return pl.DataFrame(list(measure(study, context.new_page())), ["ms", size], orient="row")


if __name__ == "__main__":
    publisher.QUIET_SECONDS = 3600  # Writing in the background would be charged to some page.
    with sync_playwright() as playwright:
        path = shutil.which(os.environ.get("DAYPRINT_BROWSER", "chromium"))
        browser = playwright.chromium.launch(executable_path=path)
        first, *others = (run(size, browser) for size in sys.argv[1:] or SIZES)
    with pl.Config(tbl_formatting="ASCII_MARKDOWN", tbl_rows=-1, fmt_str_lengths=50):
        print(first.with_columns(other.to_series(1) for other in others))
