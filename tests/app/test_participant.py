"""A participant reviews their own photos, and can reach nothing else."""

from datetime import timedelta

import pytest
from photo_days import MORNING, write_photos
from playwright.sync_api import expect

from dayprint import InputError, Study
from dayprint.app.server import Server


def test_a_participant_forgets_photos_and_signs_off(enter, press, cohort, tmp_path):
    study = Study(tmp_path / "study")
    study.run(cohort, cohort=True, review=True)
    page = enter(study, participant="First ")
    expect(page.locator("main")).to_contain_text("No model has seen these photos")
    page.get_by_role("link", name="Tue 3 Mar 2026").click()
    expect(page.locator(".group h2")).to_have_text(["09:00–09:30"])
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Forget…").click()
    press("Forget for good", "Forgot 7 photos")

    page.get_by_role("link", name="All days and sign-off").click()
    page.get_by_role("button", name="Sign off…").click()
    expect(page.locator("#question")).to_contain_text("11 photos")
    press("Sign off", "Thank you")
    expect(page.locator("main")).to_contain_text("You signed off")
    assert study.wearers().select("photos", "held").rows() == [(11, 0), (4, 4)]


def test_nothing_of_another_wearer_is_reachable(connect, study):
    client = connect(study, "second")
    own, other = (study.table("photos", wearer=name)["key"][0] for name in ("second", "first"))
    face = study.table("faces", wearer="first")["face"][0]
    pictures = ("thumbnails/00/{}.jpg", "picture?key={}", "details?key={}")
    for address in ("", "days", "day?day=2026-03-02", *(one.format(own) for one in pictures)):
        response = client.get(address)
        assert response.status_code == 200
        assert ">first<" not in response.text
        assert other not in response.text

    refused = [client.get(one.format(key)) for one in pictures for key in (other, face)]
    refused += [
        client.get("days?wearer=first"),
        client.get("days?wearer=nobody"),
        client.get(f"details?wearer=first&key={other}"),
        client.post("forget", json={"picked": [other], "confirmed": True}),
        client.post("forget?wearer=first", json={"picked": [other], "confirmed": True}),
        client.post("sign-off?wearer=first", json={"confirmed": True}),
    ]
    assert all(one.is_client_error and "first" not in one.text for one in refused)
    assert study.table("photos", wearer="first").height == 18

    for address in ("report.html", "search", "people", "person", "merges", "history", "patterns"):
        assert client.get(address).status_code == 404
    for address in ("correct", "take-back", "forget-person", "name-person", "search-by-photo"):
        assert client.post(address, json={}).status_code == 404


def test_a_withdrawn_participant_is_not_shown_who_is_left(connect, study):
    client = connect(study, "second")
    left = study.table("photos", wearer="first")["key"][0]
    study.forget(everything=True, wearer="second")
    assert "none of your photos" in client.get("").text
    for address in ("days", "day?day=2026-03-02", f"thumbnails/00/{left}.jpg"):
        response = client.get(address)
        assert (response.status_code, response.text) == (400, "No wearer is here.")


@pytest.mark.parametrize("name", ["third", ""])
def test_an_unknown_participant_is_refused_at_launch(labelled, name):
    with pytest.raises(InputError, match="No wearer is called"):
        Server(labelled, name)


@pytest.mark.parametrize("when", ["before the question", "while it is open"])
def test_a_card_that_the_participant_never_saw_stays_held(enter, press, cohort, tmp_path, when):
    def add_a_card():
        write_photos(tmp_path / "card", ["coffee"] * 2, MORNING + timedelta(days=7))
        study.run(tmp_path / "card", wearer="p01", review=True)

    study = Study(tmp_path / "study")
    study.run(cohort / "second", wearer="p01", review=True)
    page = enter(study, participant="p01")
    if when == "before the question":
        add_a_card()
    page.get_by_role("button", name="Sign off…").click()
    expect(page.locator("#question")).to_contain_text("what is left: 4 photos")
    if when == "while it is open":
        add_a_card()
    press("Sign off", "Thank you")
    assert study.wearers().select("photos", "held").row(0) == (6, 2)

    expect(page.locator("main")).to_contain_text("No model has seen the new photos")
    page.get_by_role("button", name="Sign off…").click()
    press("Sign off", "Thank you")
    assert study.wearers()["held"].item() == 0
