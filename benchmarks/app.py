"""What each page of the app costs: `python -m benchmarks.app [WEARERS,PHOTOS,PEOPLE ...]`."""

import re
import statistics
import sys
import tempfile
import threading
import time

import httpx
import polars as pl

from benchmarks.synthetic import make_study
from dayprint import Study
from dayprint.app import publisher
from dayprint.app.server import Server
from dayprint.store.folder import write_thumbnail

SIZES = ("1,10000,60", "7,115000,60", "1,100000,2000")
REPEATS = 5
PAUSE = 0.5
"""Seconds between a quick coder's keys."""
WEARER = "simulated-1"


def cost(client, *requests):
    """Milliseconds of CPU, the client's included. A request is an address, or one with a body."""
    began = time.process_time()
    for request in requests:
        address, body = (request, None) if isinstance(request, str) else request
        url = httpx.URL(address).copy_add_param("wearer", WEARER) if address else ""
        client.request("POST" if body else "GET", url, json=body).raise_for_status()
    return 1000 * (time.process_time() - began)


class Coder:
    """Sends keys as the day's page does, with the cursor amid its longest event but the first."""

    def __init__(self, client, day):
        self.client, self.day = client, str(day)
        page = client.get("day", params={"wearer": WEARER, "day": day, "code": "activity"}).text
        events = [re.findall(r'data-key="(\w{16})"', part) for part in page.split("data-mark=")[1:]]
        self.shown = re.findall(r'data-mark="(\w+)"', page)
        self.page, self.event = (events[0][0], events[-1][-1]), max(events[1:], key=len)

    def press(self, act, label=""):
        body = {"day": self.day, "field": "activity", "act": act, "label": label}
        body |= {"key": self.event[len(self.event) // 2], "event": (self.event[0], self.event[-1])}
        body |= {"page": self.page, "shown": self.shown, "confirmed": True}
        reply = self.client.post("code-day", params={"wearer": WEARER}, json=body)
        self.shown = [group["mark"] for group in reply.raise_for_status().json()["groups"]]


def keystrokes(client, day):
    coder, costs = Coder(client, day), {}
    for round_ in range(1 + REPEATS):
        for act in ("label", "split", "earlier", "join", "undo"):
            began = time.process_time()
            coder.press(act, f"label {round_}")
            costs.setdefault(act, []).append(1000 * (time.process_time() - began))
        coder.press("join")  # Again, since it was undone.
    for act, (first, *again) in costs.items():
        yield f"A coding key: {act}", f"{statistics.median(again):,.0f} ({first:,.0f})"

    # What the analysis spends meanwhile counts too, as if the two shared one core.
    (analysing := threading.Thread(target=cost, args=(client, "report.html"))).start()
    waits = []
    while analysing.is_alive():
        began = time.process_time()
        coder.press("label", f"label {len(waits)}")
        waits.append(1000 * (time.process_time() - began))
        analysing.join(PAUSE)
    slowest = f"{statistics.median(waits):,.0f}, at worst {max(waits):,.0f}"
    yield "A coding key during the analysis", slowest


def measure(study, client):
    photos = study.table("photos", wearer=WEARER)
    day = photos["day"].mode().max()
    keys = photos.filter(day=day)["key"].to_list()
    for key in keys:
        write_thumbnail(study.folder, key, bytes(8000))  # About a real one's size.
    pages = {
        "First page": "",
        "Days": "days",
        "The fullest day, by event": f"day?day={day}",
        "The fullest day, by slot": f"day?day={day}&by=slot",
        "The fullest day, to code": f"day?day={day}&code=activity",
        "A thumbnail": f"thumbnails/00/{keys[0]}.jpg",
        "A photo's details": f"details?key={keys[0]}",
        "Patterns": "patterns",
        "People": "people",
        "A face sheet": "person?person=P001",
        "Likely merges": "merges",
        "History": "history",
        "Search by a stored photo": f"search?like={keys[0]}",
        "Search by words": "search?words=eating",
        "Report": "report.html",
    }
    for name, address in pages.items():
        first = cost(client, address)
        again = statistics.median(cost(client, address) for _ in range(REPEATS))
        yield name, f"{again:,.0f} ({first:,.0f})"
    yield from keystrokes(client, day)
    after_correcting = {"the day": f"day?day={day}", "People": "people", "Days": "days"}
    after_correcting |= {"a search": f"search?like={keys[0]}", "Patterns": "patterns"}
    for name, address in after_correcting.items():
        change = ("correct", {"picked": keys[:10], "activity": name, "confirmed": True})
        yield f"Correct 10 photos, and see {name}", f"{cost(client, change, address):,.0f}"
    changes = {
        "Name a person": ("name-person", {"person": "P001", "value": "Ada"}),
        "Forget 10 photos": ("forget", {"picked": keys[:10], "confirmed": True}),
    }
    for name, change in changes.items():
        yield f"{name}, and see a page", f"{cost(client, change, 'people'):,.0f}"
    yield "Report after a change", f"{cost(client, 'report.html'):,.0f}"


def run(size):
    wearers, photos, people = map(int, size.split(","))
    with tempfile.TemporaryDirectory() as folder:
        study = make_study(folder, wearers=wearers, photos=photos, people=people)
        server = Server(Study(folder, publish_changes=False))
        (thread := threading.Thread(target=server.run)).start()
        try:
            with httpx.Client(trust_env=False, timeout=None) as client:
                client.base_url = client.get(server.url).next_request.url
                client.headers["Origin"] = server.url.partition("/?")[0]
                return pl.DataFrame(list(measure(study, client)), ["page", size], orient="row")
        finally:
            server.stop()
            thread.join()


if __name__ == "__main__":
    # Writing in the background would be charged to some page.
    publisher.QUIET_SECONDS = publisher.LONG_PAUSE_SECONDS = 3600
    first, *others = map(run, sys.argv[1:] or SIZES)
    with pl.Config(tbl_formatting="ASCII_MARKDOWN", tbl_rows=-1, fmt_str_lengths=50):
        print(first.with_columns(other.to_series(1) for other in others))
