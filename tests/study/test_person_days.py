import re
import shutil

import polars as pl
import pytest
from command import csv_tables, dayprint, files_of

from dayprint import InputError, Study

HEADER = "wearer,start,end,activity,people\n"
WEARERS = [f"p{number:02d}" for number in range(10)]


def entry(wearer, day, start, end, activity="", people="NA"):
    return f"{wearer},2026-03-{day:02d} {start},2026-03-{day:02d} {end},{activity},{people}\n"


@pytest.fixture
def run(tmp_path):
    def study_of(entries, roster=None, folder="study", **settings):
        (tmp_path / "diary.csv").write_text(HEADER + "".join(entries), "utf-8")
        (tmp_path / "roster.csv").write_text(roster or "", "utf-8")
        study = Study(tmp_path / folder)
        study.run(
            tmp_path / "diary.csv", roster=roster and tmp_path / "roster.csv", settings=settings
        )
        return study

    return study_of


@pytest.fixture(scope="module")
def finished_trial(tmp_path_factory):
    """Wearer n has n minutes of TV on Friday the 6th, and the treated 20 more on Saturday."""
    folder, diary, roster = (
        tmp_path_factory.mktemp("trial"),
        HEADER,
        "wearer,start,end,Group,Phase,HIV\n",
    )
    for number, wearer in enumerate(WEARERS):
        group, more = ("treated", 20) if number >= 5 else ("=control", 0)
        for day, phase, tv in [(6, "pre", number), (7, "post", number + more)]:
            diary += entry(wearer, day, "09:00", "13:00", "working", "")
            diary += entry(wearer, day, "13:00", f"13:{tv:02d}", "TV", "Ann") if tv else ""
            roster += f"{wearer},2026-03-{day:02d},2026-03-{day:02d},{group},{phase},undisclosed\n"
    (folder / "diary.csv").write_text(diary)
    (folder / "roster.csv").write_text(roster)
    options = ("--roster", folder / "roster.csv", "--set", "compare_by=group,phase")
    dayprint("run", folder / "diary.csv", *options, "--study", folder / "study")
    return folder


@pytest.fixture
def trial(finished_trial, tmp_path):
    return Study(shutil.copytree(finished_trial / "study", tmp_path / "trial"))


def test_zero_is_not_the_same_as_never_recorded(run):
    study = run(
        [
            entry("a", 2, "09:00", "09:30", "eating"),
            entry("a", 2, "09:30", "10:00", "TV"),
            entry("a", 2, "10:00", "10:10", "eating"),
            entry("a", 2, "12:00", "12:10", "eating"),
            entry("a", 3, "09:00", "13:00", "eating"),
            entry("a", 3, "13:00", "13:20", "", "Ann"),
            entry("a", 7, "09:00", "14:00", "", "Ann"),
        ]
    )
    days = study.table("person_days")
    columns = ["study_day", "weekday", "day_type", "valid", "social_valid", "minutes_company"]
    assert days.select(columns).rows() == [
        (1, "Mon", "weekday", False, False, None),
        (2, "Tue", "weekday", True, False, 20),
        (6, "Sat", "weekend", True, True, 300),
    ]
    assert days.select("^.*activity_.*$").to_dict(as_series=False) == {
        "activity_eating": [50, 240, None],
        "activity_tv": [30, 0, None],
        "activity_unlabelled": [0, 20, None],
        "bouts_activity_eating": [3, 1, None],
        "bouts_activity_tv": [1, 0, None],
    }
    # Twenty minutes in which company could be seen say nothing of Tuesday's.
    assert study.table("comparisons")["measure"].to_list() == ["minutes_worn"]


def test_a_day_in_places_of_one_s_own_still_counts_for_the_setting(tmp_path):
    (diary := tmp_path / "diary.csv").write_text(
        "start,end,scene\n2026-03-02 09:00,2026-03-02 10:00,kitchen\n"
        "2026-03-03 09:00,2026-03-03 10:00,at gran's\n"
    )
    (study := Study(tmp_path / "study")).run(diary)
    days = study.table("person_days")
    assert days.select("setting_indoor", "setting_unlabelled").rows() == [(60, 0), (0, 60)]


def test_labels_whose_names_collide_keep_their_own_columns(run):
    labels = [
        "bus/train",
        "bus train",
        "bus train 2",
        "bus-train",
        "काम",
        "कम",
        "☕",
        "unlabelled",
        "",
    ]
    entries = [
        entry("a", 2, f"{9 + n}:00", f"{9 + n}:{n + 1:02d}", one) for n, one in enumerate(labels)
    ]
    study = run(entries)
    measures = study.table("measures").filter(kind="activity", unit="minutes")
    columns = dict(measures.select("label", "measure").rows())
    day = study.table("person_days").row(0, named=True)
    assert [day[columns[label or None]] for label in labels] == list(range(1, 10))
    assert [columns["bus train"], columns["bus train 2"]] == [
        "activity_bus_train",
        "activity_bus_train_2",
    ]


def test_the_order_of_import_and_of_spellings_does_not_matter(run):
    spelled = [("a", "gym", "Usual care"), ("b", "Gym", "usual care"), ("c", "gym", "app")]
    parts = [
        ([entry(name, 2, "09:00", "14:00", gym)], f"wearer,arm\n{name},{arm}")
        for name, gym, arm in spelled
    ]
    tables = []
    for folder, order in [("one", parts), ("other", parts[::-1])]:
        for entries, roster in order:
            study = run(entries, roster, folder, compare_by="arm")
        tables.append(csv_tables(study.folder))
    assert tables[0] == tables[1]
    assert study.table("person_days").select("arm", "activity_gym").rows() == [
        ("Usual care", 300),
        ("Usual care", 300),
        ("app", 300),
    ]


def test_a_day_has_the_phase_of_most_of_its_worn_time(run):
    roster = (
        "wearer,start,end,phase\na,2026-03-02,2026-03-02,pre\na,2026-03-03,2026-03-04 11:00,\n"
        "a,2026-03-04 11:00,,post\n"
    )
    entries = [entry("a", day, "09:00", "17:00", "TV") for day in (2, 3, 4)]
    entries += [entry("a", day, "01:00", "02:00", "TV") for day in (3, 4)]
    study = run(entries, roster, compare_by="phase")
    assert study.table("person_days")["phase"].to_list() == ["pre", None, "post"]


def test_groups_phases_and_weekends(trial):
    rows = trial.table("comparisons").filter(measure="activity_tv")
    assert rows.select("by", "first", "second", "difference", "wearers_first", "paired").rows() == [
        ("group", "=control", "treated", 15, 5, False),
        ("phase", "pre", "post", 10, 10, True),
        ("day_type", "weekday", "weekend", 10, 10, True),
    ]
    assert rows["low"][0] == pytest.approx(15 - 2.306, abs=1e-3)  # Its standard error is 1.
    assert set(trial.table("comparisons")["measure"]) <= set(trial.table("person_days").columns)
    assert "\ngroup,'=control,treated," in (trial.folder / "tables/comparisons.csv").read_text()


def test_one_wearer_has_everyone_s_columns(trial):
    assert trial.table("person_days", wearer="P00").equals(trial.table("person_days").head(2))
    own = trial.table("comparisons", wearer="p07").filter(measure="activity_tv")
    assert own.select("by", "difference", "low").rows() == [
        ("phase", 20, None),
        ("day_type", 20, None),
    ]


def test_shares_take_the_place_of_minutes(trial):
    trial.run(settings={"compare_as": "share"})
    assert trial.table("person_days")["share_activity_tv"][-1] == pytest.approx(29 / 269)
    measures = set(trial.table("comparisons")["measure"])
    assert {"minutes_worn", "share_activity_tv", "share_company"} <= measures
    assert not {"activity_tv", "minutes_company"} & measures
    assert "\xa0points" in (trial.folder / "report.html").read_text("utf-8")


def test_only_named_columns_are_kept_and_others_need_the_roster_again(trial, finished_trial):
    def is_kept(text):
        return any(text in content for content in files_of(trial.folder).values())

    assert not is_kept(b"undisclosed")
    for name, message in [("hiv", "give --roster"), ("weekday", "always compared")]:
        with pytest.raises(InputError, match=message):
            trial.run(settings={"compare_by": f"group,{name}"})
    assert "no longer keeps group" in trial.run(settings={"compare_by": "phase"}).notes[0]
    assert not is_kept(b"treated")
    trial.run(settings={"compare_by": ""})
    assert set(trial.table("comparisons")["by"]) == {"day_type"}
    trial.run(roster=finished_trial / "roster.csv", settings={"compare_by": ["group", "phase"]})
    assert csv_tables(trial.folder) == csv_tables(finished_trial / "study")


def test_a_forgotten_wearer_leaves_the_comparison(trial):
    trial.forget(everything=True, wearer="p09")
    group = trial.table("comparisons").filter(by="group", measure="activity_tv")
    assert group.select("wearers_second", "low").rows() == [(4, None)]


def test_photos_take_a_roster_without_dates_also_after_erasure(study, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("wearer,arm,age\nfirst,a,30\nsecond,b,41\n")
    before = study.table("person_days")
    assert study.preview(roster=roster, settings={"compare_by": "arm"}).added == 0
    study.erase_pictures()
    study.run(roster=roster, settings={"compare_by": "arm"})
    assert study.table("person_days")["arm"].to_list() == ["a", "a", "b"]
    assert study.table("person_days").drop("arm").equals(before)


def test_the_report_says_what_the_table_has(trial, page):
    page.goto((trial.folder / "report.html").as_uri())
    text = " ".join(page.locator("#comparisons").inner_text().split())
    assert "These are exploratory" in text
    assert "Group: treated against =control 5 against 5 wearers" in text
    assert "TV 2.0 min 17 min +15 min +13 to +1" in text
    assert "Phase: post against pre 10 wearers, paired" in text
    assert "Weekends against weekdays" in text
    means = page.locator("#cohort .across .value").all_text_contents()
    assert means == ["4\xa0h", "10\xa0min"]  # TV is 9.5, with the day that had none.
    assert (trial.folder / "figures" / "all-wearers_Phase-post-against-pre.svg").exists()


def test_an_export_has_the_same_numbers_and_unique_ids(trial, tmp_path):
    aliases, folder = trial.export(tmp_path / "out"), tmp_path / "out" / "tables"
    assert pl.read_parquet(folder / "comparisons.parquet").equals(trial.table("comparisons"))
    days = pl.read_parquet(folder / "person_days.parquet").filter(wearer=aliases["p07"])
    assert days.select("study_day", "group", "phase", "activity_tv").rows() == [
        (1, "treated", "pre", 7),
        (2, "treated", "post", 27),
    ]
    assert trial.table("sequences")["id"].is_unique().all()
    ids = {f"{alias}_{day}" for alias in aliases.values() for day in (1, 2)}
    assert set(pl.read_csv(folder / "sequences.csv")["id"]) == ids
    dictionary = pl.read_csv(folder / "data_dictionary.csv").filter(table="person_days")
    assert set(days.columns) <= set(dictionary["column"])


def test_an_export_hides_names_and_dates_among_design_values(run, tmp_path):
    roster = (
        "wearer,wave,home\nalba,2026-03-02,with Bruno\nbruno,March wave,Ann's\nc,level 1,group C\n"
    )
    entries = [entry(name, 2, "09:00", "14:00", "TV", "Ann") for name in ("alba", "bruno", "c")]
    run(entries, roster, compare_by="wave,home").export(tmp_path / "out")
    files = files_of(tmp_path / "out")
    text = "".join(content.decode() for name, content in files.items() if "parquet" not in name)
    assert not re.search(r"2026-|March|Bruno|Ann\b", text)
    days = pl.read_parquet(tmp_path / "out" / "tables" / "person_days.parquet")
    assert set(days["wave"]) == {"level 1", "level 2", "level 3"}
    assert set(days["home"]) == {"level 1", "level 2", "group C"}


def test_a_field_called_social_is_a_field_like_any_other(tmp_path):
    rows = [
        f"{wearer},2026-03-0{day} {hour:02}:{minute}0,TV,{'alone' if hour < 10 else 'with others'}"
        for wearer in ("ana", "ben")
        for day in (6, 7)
        for hour in range(8, 13)
        for minute in range(6)
    ]
    (tmp_path / "rows.csv").write_text("\n".join(["wearer,time,activity,social", *rows]))
    (tmp_path / "social.txt").write_text("alone\nwith others\n")
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(tmp_path / "rows.csv")
    study.codes.use(tmp_path / "social.txt", field="social")
    study.run(tmp_path / "rows.csv")
    compared = study.table("comparisons").filter(measure="social_alone")
    assert compared["mean_first", "mean_second"].rows() == [(115, 115)]
