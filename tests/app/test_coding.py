"""Coders in a real browser: from the sample to the estimate, and all that can go wrong between."""

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from dayprint import Study
from dayprint.app.publisher import Publisher
from dayprint.app.site import build_site
from dayprint.store import Scheme, open_store


@pytest.fixture
def study(study):
    """Publishing after each step of a test's set-up would only cost time."""
    return Study(study.folder, publish_changes=False)


def draw(study, size):
    study.codes.sample(size, seed=1)
    return study.codes.questions()["key"].unique(maintain_order=True).to_list()


def declare(study, **labels):
    """Schemes of which only the labels matter here, so that no text model is loaded."""
    with open_store(study.folder, write=True) as store:
        for field, its in labels.items():
            weights = np.random.default_rng(0).normal(size=(len(its), 769))
            store.schemes.save(field, Scheme("vocabulary", its, weights))
        for wearer in store.wearers.all():
            store.wearers.touch(wearer)


def given(study, coder, field="activity"):
    return dict(study.codes.answers(coder=coder, field=field).select("key", "label").rows())


def at(page, key):
    """Wait until that photo is on show, or with None until all are coded."""
    page.locator(f'main[aria-busy="false"] #stage[data-key="{key or ""}"]').wait_for(
        state="attached"
    )


def key_of(page, label):
    return page.locator(f'.label-keys:visible button[value="{label}"]').get_attribute("data-key")


def code(page, key, label):
    at(page, key)
    page.keyboard.press(key_of(page, label))


def test_two_coders_take_a_sample_to_an_estimate(serve, enter, press, browser, study):
    study.run(settings={"valid_hours": 0.01})
    keys = draw(study, 100)
    by_ann = dict.fromkeys(keys, "reading")
    by_bo = by_ann | {keys[1]: "cooking", keys[2]: "TV"}
    first_launch = serve(study, coder="Ann")
    with browser.new_context() as one, browser.new_context() as other:
        ann, bo = one.new_page(), other.new_page()
        ann.goto(first_launch.url)
        bo.goto(serve(study, coder="Bo").url)
        for key in keys[:4]:
            code(ann, key, by_ann[key])
            code(bo, key, by_bo[key])
        at(ann, keys[4])
        first_launch.stop()
        ann.goto(serve(study, coder=" ann").url)
        expect(ann.locator("#count")).to_have_text(f"4 of {len(keys)} coded")
        for key in keys[4:]:
            code(ann, key, by_ann[key])
            code(bo, key, by_bo[key])
        for page in (ann, bo):
            expect(page.get_by_role("heading", name="Every photo is coded")).to_be_visible()
    assert (given(study, "Ann"), given(study, "Bo")) == (by_ann, by_bo)
    assert study.table("photos").filter(activity_by="person").is_empty()

    def minutes():
        return dict(study.table("estimates").select("label", "minutes").rows())

    # Every photo is in the sample, so the estimate is exact: a split photo counts half each way.
    photos, days = study.table("photos"), study.table("days")["valid"].sum()
    worn = dict(photos.select("key", pl.col("seconds") / 60 / days).rows())
    assert minutes()["cooking"] == pytest.approx(worn[keys[1]] / 2, abs=0.01)

    page = enter(study)
    page.get_by_role("link", name="Coding").click()
    all_coded = f"{len(keys)} of {len(keys)}"
    expect(page.locator("#progress tbody tr")).to_have_text([f"Ann{all_coded}", f"Bo{all_coded}"])
    expect(page.locator("#agreement tbody tr").first).to_contain_text(f"Coders {len(keys)} 0.00")
    expect(page.locator(".case")).to_have_count(2)
    press("reading Ann", "Settled", page.locator(f'.case[data-key="{keys[1]}"]'))
    expect(page.locator(".case")).to_have_count(1)
    press("Undo", "Undone")
    expect(page.locator(".case")).to_have_count(2)
    press("cooking Bo", "Settled")
    page.get_by_label("Another label").fill("bikng")
    page.get_by_role("button", name="Settle", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Is it 'biking'?")
    page.get_by_label("Another label").fill("Biking")
    press("Settle", "Settled")
    expect(page.locator("main")).to_contain_text("No disagreement is open")
    page.get_by_role("link", name="Settled (2)").click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(2)

    page.get_by_role("link", name="by label").click()
    expect(page.locator("h2.section")).to_have_text(
        ["Bo against Ann", "The model against the answers"]
    )
    expect(page.locator("tbody tr").first).to_contain_text(f"reading {len(keys)}90%100%")
    page.get_by_role("link", name="Bo", exact=True).click()
    expect(page.locator("h2.section")).to_have_text(["The model against Bo"])

    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.locator("body")).to_contain_text("were coded by 2 coders")
    published = pl.read_csv(study.folder / "tables" / "estimates.csv")
    corrected = dict(published.filter(pl.col("minutes") > 0).select("label", "minutes").rows())
    settled = {"cooking": worn[keys[1]], "biking": worn[keys[2]]}
    expected = settled | {"reading": sum(worn.values()) - sum(settled.values())}
    assert corrected == pytest.approx(expected, abs=0.01)


def test_several_fields_and_hundreds_of_labels_are_coded_and_mended_by_key(enter, study):
    tasks = [f"home;room {room};task {room}-{n}" for room in range(20) for n in range(15)]
    declare(study, activity=["<b>work</b>", "rest"], task=tasks)
    keys = draw(study, 3)
    page = enter(study, coder="Ann")
    at(page, keys[0])
    page.keyboard.type("r/TASK 19-1\n")  # The exact one, and not 19-10 to 19-14 or 1-19.
    at(page, keys[1])
    page.keyboard.type("r/room 7 7-")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    at(page, keys[2])
    assert given(study, "Ann", "task") == {keys[0]: tasks[286], keys[1]: tasks[106]}

    page.keyboard.press("ArrowLeft")
    at(page, keys[1])
    expect(page.locator('.label-keys:visible [aria-pressed="true"]')).to_contain_text(tasks[106])
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("b1")
    at(page, keys[2])
    page.reload()
    at(page, keys[2])
    page.keyboard.type("u2")  # Mending took no key away.
    at(page, None)
    assert given(study, "Ann") == dict(
        zip(keys, ["rest", "<b>work</b>", "uncodeable"], strict=True)
    )
    assert given(study, "Ann", "task") == {keys[0]: tasks[286], keys[1]: tasks[286]} | {
        keys[2]: tasks[106]
    }


def test_keys_that_come_before_their_photo_code_nothing(enter, study):
    keys = draw(study, 4)
    page, waiting = enter(study, coder="Ann"), []
    at(page, keys[0])
    reading, cooking = key_of(page, "reading"), key_of(page, "cooking")
    page.route("**/task?*", lambda route: waiting.append(route), times=1)
    with page.expect_request("**/task?*"):
        page.keyboard.down(reading)
    page.keyboard.type(cooking * 5)
    waiting[0].continue_()
    at(page, keys[1])
    page.keyboard.down(reading)  # It is still held down, and repeats.
    page.keyboard.press("ArrowRight")
    code(page, keys[2], "cooking")
    code(page, keys[3], "cooking")
    at(page, keys[1])  # What was passed over comes round again.
    expect(page.locator("#count")).to_have_text("3 of 4 coded, 1 passed over")
    assert given(study, "Ann") == {keys[0]: "reading", keys[2]: "cooking", keys[3]: "cooking"}


def test_a_photo_that_cannot_be_shown_is_not_coded(enter, study):
    keys = draw(study, 2)
    study.thumbnail(keys[0]).write_bytes(b"damaged")
    page = enter(study, coder="Ann")
    code(page, keys[0], "reading")
    expect(page.locator("#photo")).to_have_text("This photo cannot be shown.")
    page.keyboard.press("ArrowRight")
    at(page, keys[1])
    assert given(study, "Ann") == {}


def test_a_failed_save_is_said_and_the_question_stays(enter, study):
    declare(study, activity=["work", "rest"], posture=["sitting", "lying"])
    keys = draw(study, 3)
    page, waiting = enter(study, coder="Ann"), []
    at(page, keys[0])
    page.route("**/answer", lambda route: waiting.append(route), times=1)
    with page.expect_request("**/answer"):
        page.keyboard.type("ws")
    waiting[0].abort()
    expect(page.locator("#status")).to_contain_text("Not saved: “work”. dayprint does not answer")
    assert study.codes.answers().is_empty()
    code(page, keys[0], "rest")
    code(page, keys[0], "lying")
    at(page, keys[1])
    expect(page.locator("#status")).to_be_empty()

    study.forget(keys=[keys[1]], wearer=study.table("photos").filter(key=keys[1])["wearer"].item())
    page.keyboard.press("w")
    at(page, keys[2])
    expect(page.locator("#status")).to_contain_text("not in the sample any more")
    expect(page.locator("#count")).to_have_text("1 of 2 coded")
    assert study.codes.answers()["label"].to_list() == ["rest", "lying"]


def test_a_coders_browser_gets_no_label_and_no_other_photo(serve, page, study):
    study.correct("2026-03-02", "2026-03-03", wearer="first", activity="knitting")
    (key,) = draw(study, 1)
    study.codes.answer(key, "biking", coder="Bartholomew")
    study.codes.settle(key, "plane")
    photos, replies = study.table("photos"), []
    own = photos.filter(key=key).row(0, named=True)
    same_day = photos.filter(wearer=own["wearer"], day=own["day"])["key"].to_list()
    place = same_day.index(key)
    near = same_day[max(place - 3, 0) : place + 4]

    page.on("response", lambda reply: replies.append(reply))
    page.goto(serve(study, coder="Ann").url)
    at(page, key)
    expect(page.locator("#around img")).to_have_count(len(near))
    expect(page.locator('[aria-pressed="true"]')).to_have_count(0)
    (task,) = (reply.text() for reply in replies if "/task" in reply.url)
    assert not any(label in task for label in study.codes.choices())
    others = {*photos["key"], *study.table("faces")["face"]} - set(near)
    secrets = ("knitting", "Bartholomew", "2026", own["photo"], f">{own['wearer']}<", *others)
    assert [one for one in secrets if one in page.content() + task] == []

    def status(address, method="GET"):
        ask = "([address, method]) => fetch(address, { method }).then((reply) => reply.status)"
        return page.evaluate(ask, [address, method])

    for kind in ("thumbnail", "picture"):
        assert {status(f"{kind}?key={one}") for one in near} == {200}
        assert {status(f"{kind}?key={one}") for one in others} == {404}
    for participant in (None, "first"):
        of_others = build_site(study, Publisher(study), participant).openapi()["paths"]
        assert len(of_others) > 5
        for path in of_others.keys() - {"/", "/picture"}:
            assert {status(f".{path}?key={key}", method) for method in ("GET", "POST")} == {404}
    for address in (f"thumbnails/{key[:2]}/{key}.jpg", "study.sqlite", "tables/photos.csv"):
        assert status(address) == 404
