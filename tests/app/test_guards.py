"""Who is let in, and what can be asked for."""

import httpx
import pytest
from playwright.sync_api import expect

from dayprint.app.guard import LARGEST_CHANGE


def get(url, **options):
    return httpx.get(url, trust_env=False, **options)


def test_only_the_token_opens_the_app(serve, labelled):
    server = serve(labelled)
    assert server.url.startswith("http://127.0.0.1:")
    door = server.url.partition("?")[0]
    for url in (door, door + "?token=", door + "?token=é", server.url[:-1]):
        assert get(url).status_code == 403

    welcome = get(server.url)
    cookie, home = welcome.headers["set-cookie"], welcome.next_request.url
    assert all(part in cookie for part in ("HttpOnly", "SameSite=strict", f"Path={home.path}"))
    assert server.url.partition("=")[2] not in str(welcome.headers)
    assert get(home, cookies=welcome.cookies).status_code == 200
    key = labelled.table("photos")["key"][0]
    for address in ("", "report.html", "static/app.js", f"thumbnails/{key[:2]}/{key}.jpg"):
        assert get(home.join(address)).status_code == 403


def test_the_address_for_the_browser_works_once(serve, labelled):
    url = serve(labelled).guard.single_use_url()
    assert [get(url).status_code for _ in range(2)] == [303, 403]


def test_two_apps_run_side_by_side_and_share_no_cookie(serve, page, labelled, demo):
    page.goto(serve(labelled).url)
    first_home = page.url
    assert "token" not in first_home
    response = page.goto(serve(demo).url)
    assert response.request.all_headers()["cookie"].count("dayprint=") == 1
    page.goto(first_home)
    expect(page.get_by_role("link", name="second")).to_be_visible()


def test_the_address_can_be_followed_from_another_site(serve, page, labelled):
    url = serve(labelled).url
    page.goto(url.replace("127.0.0.1", "localhost").partition("?")[0])
    page.set_content(f'<a href="{url}">open</a>')
    page.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Wearers")
    assert "token" not in page.url + page.evaluate("document.referrer")


def test_other_hosts_origins_and_methods_are_refused(connect, study):
    client = connect(study)
    change = {"picked": [study.table("photos")["key"][0]], "confirmed": True}
    for headers in (
        {"Host": f"elsewhere.invalid:{client.base_url.port}"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": f"http://127.0.0.1:{client.base_url.port + 1}"},
        {"Origin": "null"},
    ):
        assert client.get("", headers=headers).status_code == 403
        assert client.post("forget?wearer=first", json=change, headers=headers).status_code == 403
    assert client.get("forget?wearer=first").status_code == 405
    assert client.put("forget?wearer=first", json=change).status_code == 405
    del client.headers["Origin"]
    assert client.post("forget?wearer=first", json=change).status_code == 403
    assert study.table("photos").height == 22


def test_bodies_are_bounded(connect, labelled):
    client = connect(labelled)
    assert client.post("forget", content=bytes(LARGEST_CHANGE + 1)).status_code == 413
    assert client.post("forget", content=iter([b"{}"])).status_code == 411


def test_nothing_is_cached_and_nothing_remote_may_load(connect, labelled):
    client, key = connect(labelled), labelled.table("photos")["key"][0]
    for address in ("", "report.html", "nothing", f"picture?key={key}", f"thumbnails/0/{key}.jpg"):
        headers = client.get(address).headers
        assert headers["cache-control"] == "no-store"
        assert headers["content-security-policy"].startswith("default-src 'none'")


def test_no_other_file_is_served(connect, labelled, cohort):
    client, original = connect(labelled), next(cohort.rglob("*.jpg"))
    for address in (
        "study.sqlite",
        "tables/photos.csv",
        "docs",
        "openapi.json",
        "static/%2e%2e/guard.py",
        "thumbnails/%2e%2e/study.sqlite",
        f"picture?key={original}",
    ):
        assert client.get(address).status_code == 404
    assert client.get("search", params={"like": str(original)}).status_code == 400


@pytest.mark.parametrize("accept", ["text/html", "*/*"])
def test_bad_input_gets_a_plain_message(connect, labelled, accept):
    client = connect(labelled)
    client.headers["Accept"] = accept
    for address, message in {
        "days": "Choose a wearer first",
        "day?wearer=first&day=tomorrow": "Check “day”",
        "person?wearer=first&person=P999": "Nobody has the id P999",
        "search?words=cat&limit=99999": "Check “limit”",
    }.items():
        response = client.get(address)
        assert response.status_code == 400
        assert message in response.text
    for address, body, message in (
        ("forget", {"confirmed": True}, "Select photos"),
        ("forget", {"start": "2026-03-02T09:00"}, "both ends"),
        ("forget", {"start": "2026-03-02T09:00Z", "end": "2026-03-02T10:00Z"}, "Check “start”"),
        ("forget-person", {"person": " ", "confirmed": True}, "nobody with the id"),
        ("correct", {"picked": ["0"]}, "Give at least one label"),
        ("merge", {"picked": ["P001"]}, "more people"),
        ("undo", {"number": 7}, "no such decision"),
        ("name-pattern", {"pattern": 1, "description": "gone", "name": "x"}, "Reload"),
    ):
        response = client.post(f"{address}?wearer=first", json=body)
        assert response.status_code == 400
        assert message in response.text
