"""From a random sample, through coders' answers, to corrected minutes."""

import shutil
from datetime import datetime, timedelta

import polars as pl
import pytest
from command import dayprint

from dayprint import InputError, Study
from dayprint.store import SETTLED, open_store

DAY, HOUR = pl.col("time").dt.day(), pl.col("time").dt.hour()
TRUTH = pl.when(HOUR < 10).then(pl.lit("cooking")).otherwise(pl.lit("working"))
"""Of each six hours: 119.5 minutes of cooking, and 240.5 of working."""


def write_days(path, days, wearers=("ana", "ben")):
    """A row a minute from 08:00 to 14:00. Its labels have half of the cooking as TV."""
    start = datetime(2026, 3, 2, 8)
    times = [start + timedelta(days=day, minutes=n) for day in days for n in range(361)]
    rows = pl.DataFrame({"wearer": wearers}).join(pl.DataFrame({"time": times}), how="cross")
    is_wrong = (HOUR < 10) & (pl.col("time").dt.minute() % 2 == 1)
    rows.with_columns(activity=pl.when(is_wrong).then(pl.lit("TV")).otherwise(TRUTH)).write_csv(
        path
    )
    return path


@pytest.fixture(scope="module")
def rows_to_copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("estimates")
    Study(folder / "study").run(write_days(folder / "rows.csv", range(2)))
    return folder / "study"


@pytest.fixture
def rows(rows_to_copy, tmp_path):
    return Study(shutil.copytree(rows_to_copy, tmp_path / "rows"), publish_changes=False)


@pytest.fixture
def code(tmp_path):
    def fill_in(study, sheet, label=TRUTH, coder="kim", field="activity"):
        sheet.with_columns(label.alias(field)).write_csv(tmp_path / "filled.csv")
        study.codes.import_file(tmp_path / "filled.csv", coder=coder, new_labels=True)

    return fill_in


def estimate(study, label="cooking"):
    rows = study.table("estimates").filter(pl.col("group").is_null(), label=label)
    return rows.row(0, named=True)


def holds(row, minutes=119.5):
    return row["low"] <= minutes <= row["high"]


def report(study):
    return " ".join(study.publish().read_text("utf-8").split())


def test_the_round_trip_through_the_command(rows, tmp_path):
    sheet, at = tmp_path / "sheet.csv", ("--study", rows.folder)
    assert "Drew 200 photos of 2 wearers" in dayprint(
        "codes", "sample", 200, "--seed", 1, "--out", sheet, *at
    )
    blank = pl.read_csv(sheet, try_parse_dates=True)
    assert blank.columns == ["wearer", "photo", "time", "activity"]
    assert blank["activity"].count() == 0
    assert not blank.filter(wearer="ana")["time"].is_sorted()
    assert blank.group_by("wearer", pl.col("time").dt.date()).len()["len"].to_list() == [50] * 4

    blank.with_columns(activity=TRUTH).write_csv(sheet)
    dayprint("codes", "import", sheet, "--coder", "kim", *at)
    found = pl.read_csv(rows.folder / "tables/estimates.csv")
    assert ",".join(found.columns[:7]) == "group,kind,label,minutes_model,minutes,low,high"
    assert found["group"].count() == 0
    assert found.select("label", "minutes_model").rows() == [
        ("TV", 60),
        ("cooking", 59.5),
        ("working", 240.5),
    ]
    assert found["minutes"].to_list() == pytest.approx([0, 119.5, 240.5], abs=2)
    assert found["minutes"].sum() == pytest.approx(360)
    assert "95% interval" in dayprint("codes", "agreement", *at)


def test_a_sheet_replaces_no_file_and_can_be_written_again(rows, tmp_path):
    with pytest.raises(InputError, match="No sample has been drawn"):
        rows.codes.sample(0)
    first = rows.codes.sample(30, out=tmp_path / "sheet.csv")
    with pytest.raises(InputError, match="Nothing was drawn"):
        rows.codes.sample(30, out=tmp_path / "sheet.csv")
    more = rows.codes.sample(20)
    assert rows.codes.sample(0).equals(pl.concat([first, more]))
    assert rows.codes.sample(10**30).height == 4 * 361 - 50
    with pytest.raises(InputError, match="Every photo is in the sample"):
        rows.codes.sample(1)


def test_a_later_field_is_asked_of_the_same_photos(rows, code):
    first, scenes = rows.codes.sample(40, seed=1), rows.codes.sample(30, field="scene")
    assert scenes["time"].equals(first["time"].head(30))
    code(rows, scenes, pl.lit("office"), field="scene")
    office = estimate(rows, "office")
    assert (office["kind"], office["minutes_model"], office["minutes"]) == ("scene", None, 360)


def test_coding_every_photo_gives_the_truth_with_no_interval(rows, code):
    code(rows, rows.codes.sample(5000))
    found = estimate(rows)
    assert [found[name] for name in ("low", "minutes", "high")] == pytest.approx([119.5] * 3)
    assert found["photos_to_halve"] == 0


def test_only_answers_about_drawn_photos_count(rows, code):
    sheet = rows.codes.sample(100, seed=1)
    code(rows, sheet)
    before = rows.table("estimates")
    others = rows.table("photos").select(sheet.columns).join(sheet, ["wearer", "time"], "anti")
    code(rows, others, pl.lit("driving"), "lee")
    rows.correct("2026-03-02", "2026-03-02", wearer="ana", activity="shopping")
    assert rows.table("estimates").equals(before)


def test_results_follow_each_answer_and_nothing_is_analysed_again(rows, code):
    sheet = rows.codes.sample(100, seed=1)
    assert "too little of the sample is coded" in report(rows)
    cached = sorted((rows.folder / "cache").iterdir())
    code(rows, sheet)
    assert not rows.is_published()
    assert holds(alone := estimate(rows))
    assert "100 of 100 drawn photos were coded by 1 coder" in report(rows)

    code(rows, sheet, pl.lit("working"), "lee")
    assert estimate(rows)["minutes"] == pytest.approx(alone["minutes"] / 2, abs=3)
    rows.publish()
    with open_store(rows.folder, write=True) as store:
        kims = store.draws.answers().filter(coder="kim")
        store.answers.save(kims.with_columns(coder=pl.lit(SETTLED)))
    assert not rows.is_published()
    assert estimate(rows) == alone
    assert "100 had a settled answer" in report(rows)
    assert rows.is_published()
    assert sorted((rows.folder / "cache").iterdir()) == cached


def test_a_sample_coded_in_part_gives_a_wider_interval(rows, code):
    sheet = rows.codes.sample(200, seed=1)
    code(rows, sheet.head(50))
    begun = estimate(rows)
    rows.codes.sample(300)  # Nobody codes these.
    assert estimate(rows) == begun
    code(rows, sheet)
    done = estimate(rows)
    assert holds(begun) and holds(done)
    assert begun["high"] - begun["low"] > 2 * (done["high"] - done["low"])


def test_photos_that_coders_pass_over_could_show_anything(rows, code):
    """The model calls these working, and nobody who coded the rest would know better."""
    is_hard = HOUR == 13
    code(rows, rows.codes.sample(200, seed=1), pl.when(~is_hard).then(TRUTH))
    assert holds(estimate(rows)) and holds(estimate(rows), 119.5 + 60)
    assert "passed over" in report(rows)


def test_time_that_a_coder_could_not_observe_goes_to_no_label(rows, code):
    label = pl.when(HOUR == 13).then(pl.lit("uncodeable;camera taken off")).otherwise(TRUTH)
    code(rows, rows.codes.sample(200, seed=1), label)
    assert rows.table("estimates")["label"].to_list() == ["TV", "cooking", "working"]
    assert holds(working := estimate(rows, "working"), 180.5)
    assert working["high"] < 200
    assert "coded as not observed" in report(rows)


def test_added_photos_wait_for_a_top_up_that_is_coded(rows, code, tmp_path):
    code(rows, rows.codes.sample(100, seed=1))
    rows.run(write_days(tmp_path / "more.csv", range(4), ["cy"]))
    assert (estimate(rows)["minutes"], estimate(rows)["minutes_model"]) == (None, 59.5)
    assert "the sample must be topped up" in report(rows)
    more = rows.codes.sample(20, seed=1)
    assert set(more["wearer"]) == {"cy"}
    assert estimate(rows)["minutes"] is None
    # Her 20 photos stand for as much time as the others' 100.
    code(rows, more, pl.lit("driving"))
    assert holds(driving := estimate(rows, "driving"), 180)
    assert driving["minutes"] == pytest.approx(180, abs=5)


def test_forgetting_takes_the_draws_and_the_answers(rows, code):
    label = pl.when(wearer="ben").then(pl.lit("a secret")).otherwise(TRUTH)
    code(rows, rows.codes.sample(100, seed=1), label)
    assert "a secret" in report(rows)
    rows.forget(everything=True, wearer="ben")
    assert "a secret" not in report(rows)
    assert b"a secret" not in (rows.folder / "study.sqlite").read_bytes()
    assert holds(estimate(rows))
    assert rows.table("samples").select("drawn", "coded").row(0) == (50, 50)
    rows.forget(everything=True, wearer="ana")
    assert rows.table("estimates").is_empty()


def test_each_group_of_the_roster_has_rows_and_the_export_names_nobody(rows, code, tmp_path):
    (tmp_path / "roster.csv").write_text("wearer,arm\nana,control\nben,with Ana\n")
    rows.run(roster=tmp_path / "roster.csv", settings={"compare_by": "arm"})
    label = pl.when(wearer="ben").then(pl.lit("working")).otherwise(TRUTH)
    code(rows, rows.codes.sample(200, seed=1), label, "Kimberley")
    working = rows.table("estimates").filter(label="working")
    assert working.select("by", "group", "days").rows() == [
        (None, None, 4),
        ("arm", "control", 2),
        ("arm", "with Ana", 2),
    ]
    assert all(map(holds, working.to_dicts(), [300.25, 240.5, 360]))
    rows.export(out := tmp_path / "out")
    shared = rows.table("estimates").with_columns(pl.col("group").replace("with Ana", "level 1"))
    assert pl.read_parquet(out / "tables/estimates.parquet").equals(shared)
    assert "arm: level 1" in (out / "report.html").read_text("utf-8")
    for name in (b"Kimberley", b"with Ana", b"with-Ana"):
        assert not any(name in path.read_bytes() for path in out.rglob("*.*"))


def test_agreement_of_two_coders_and_of_each_with_the_model(rows, code):
    sheet = rows.codes.sample(5000)
    code(rows, sheet)
    code(rows, sheet, pl.when(HOUR < 9).then(TRUTH).otherwise(pl.lit("working")), "lee")
    between = rows.codes.agreement(coders=["Kim", "lee"])
    # Of a day's 361 rows, both call 60 cooking and 241 working.
    by_chance = (120 * 60 + 241 * 301) / 361**2
    assert between.kappa == pytest.approx((301 / 361 - by_chance) / (1 - by_chance))
    assert between.low < between.kappa < between.high
    assert (between.coders, between.clustered_by) == (("kim", "lee"), "day")
    assert rows.codes.agreement().between_coders.kappa == between.kappa
    assert rows.table("samples")["kappa_coders"].item() == pytest.approx(between.kappa)
    assert rows.codes.agreement(coders="kim").by_label.rows() == [
        ("working", 4 * 241, 1, 1, pytest.approx(240.5), 0),
        ("cooking", 4 * 120, 0.5, 1, pytest.approx(119.5), -60),
        ("TV", 0, None, 0, 0, 60),
    ]
    with pytest.raises(InputError, match="The coders are kim, lee"):
        rows.codes.agreement(coders="max")


def test_a_classifier_is_checked_only_on_days_that_it_never_met(study, code, tmp_path):
    """Each day has a code of its own, which only a classifier that met that day can give."""
    study = Study(study.folder, publish_changes=False)
    study.run(settings={"valid_hours": 0.01, "reading": "photo"})
    code(study, study.codes.sample(15, seed=0), pl.format("{} {}", "wearer", DAY))
    assert study.codes.fit().held_out_by == "wearer"
    own_code = pl.col("activity") == pl.format("{} {}", "wearer", DAY)
    assert study.table("photos").select(own_code.mean()).item() > 0.4
    assert study.codes.agreement().accuracy == 0
    assert study.table("samples")["kappa_model"].item() < 0
    assert "cross-fitted" in report(study)

    (tmp_path / "days.csv").write_text("activity,label\nfirst 2,a\nfirst 3,b\nsecond 2,c\n")
    study.codes.use(tmp_path / "days.csv", field="coarse")
    assert study.codes.agreement(field="coarse").accuracy == 0
    assert study.table("samples")["drawn"].to_list() == [15, 15]

    before = study.table("estimates")
    assert before["minutes"].sum() == pytest.approx(before["minutes_model"].sum())
    study.erase_pictures()
    assert study.table("estimates").equals(before)


def test_a_code_that_a_dictionary_lacks_is_an_answer_and_not_a_gap(rows, code, tmp_path):
    (tmp_path / "map.csv").write_text("activity,label\ncooking,chores\n")
    rows.codes.use(tmp_path / "map.csv", field="coarse")
    code(rows, rows.codes.sample(200, seed=0))
    for coarse, fine in (("chores", "cooking"), ("unlabelled", "working")):
        assert estimate(rows, coarse)["minutes"] == pytest.approx(
            estimate(rows, fine)["minutes"], abs=15
        )
    chores = estimate(rows, "chores")
    assert holds(chores)
    assert chores["high"] - chores["low"] < 50
    assert rows.table("samples").filter(kind="coarse")["coded", "skipped"].row(0) == (200, 0)
    # The table misses half of the cooking, which is a third of the day.
    assert rows.codes.agreement(field="coarse").accuracy == pytest.approx(5 / 6, abs=0.07)


@pytest.mark.parametrize("label", ["uncodeable", "camera off"])
def test_a_sheet_imported_as_corrections_takes_no_drawn_photo_out(rows, code, tmp_path, label):
    (tmp_path / "map.csv").write_text("activity,label\ncooking,chores\ncamera off,not observed\n")
    rows.codes.use(tmp_path / "map.csv", field="coarse")
    unseen = pl.when(pl.col("time").dt.minute() % 4 == 0).then(pl.lit(label))
    code(rows, rows.codes.sample(100, seed=0), unseen.otherwise(TRUTH))
    before = rows.table("estimates")
    told = rows.codes.import_file(tmp_path / "filled.csv")
    assert "give --coder" in told.notes[0]
    assert told.photos == 100 - rows.table("samples")["not_observed"].max() < 100
    assert rows.table("estimates").equals(before)


def test_an_import_says_how_many_answers_are_not_of_the_sample(rows, tmp_path):
    rows.codes.sample(100, seed=0)
    told = rows.codes.import_file(write_days(tmp_path / "all.csv", range(2)), coder="kim")
    assert f"not used for corrected minutes: {4 * 361 - 100:,} photos" in told.notes[0]


def test_a_sheet_is_not_written_under_the_name_of_a_workbook(rows, tmp_path):
    with pytest.raises(InputError, match=r"sheet\.csv"):
        rows.codes.sample(10, out=tmp_path / "sheet.xlsx")
    assert rows.codes.questions().is_empty()


def test_an_edited_table_drops_no_answer_unasked(tmp_path, code):
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(table := write_days(tmp_path / "rows.csv", range(1), ["ana"]))
    code(study, study.codes.sample(30, seed=0))
    later = pl.col("time") + timedelta(seconds=20)
    pl.read_csv(table, try_parse_dates=True).with_columns(later).write_csv(table)
    with pytest.raises(InputError, match=r"30 answers of coders.*--replace"):
        study.run(table)
    assert study.codes.answers().height == 30
    study.run(table, replace=True)
    assert study.codes.answers().is_empty()


def test_a_draw_says_beforehand_that_no_day_is_valid(rows):
    at = ("--study", rows.folder)
    assert "valid_hours" not in dayprint("codes", "sample", 5, *at)
    rows.run(settings={"valid_hours": 7})
    assert "No day has the 7 h" in dayprint("codes", "sample", 5, *at)


def test_a_field_that_a_top_up_left_out_says_so(rows, code, tmp_path):
    code(rows, rows.codes.sample(40, seed=0))
    rows.run(write_days(tmp_path / "more.csv", [2]))
    rows.codes.sample(10, field="scene", seed=0)
    assert "no top-up has been drawn and begun for this field" in estimate(rows)["note"]


def test_the_report_says_why_some_coded_photos_are_not_used(rows, code):
    rows.forget("2026-03-03 11:00", "2026-03-03 23:00", wearer="ana")
    code(rows, sheet := rows.codes.sample(40, seed=1))
    short = sheet.filter(pl.col("time").dt.day() == 3, wearer="ana").height
    assert short > 1
    text = report(rows)
    assert f"Of those, {short} were from days with too little worn time to be valid" in text
    assert f"From {40 - short} coded photos of 3 valid days" in text


def test_a_sample_s_path_may_begin_at_home(rows, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "coded.csv").write_text("wearer,time,activity\nana,2026-03-02 08:01,TV\n")
    assert rows.codes.agreement("~/coded.csv").accuracy == 1
