import pytest
from command import dayprint

from dayprint import Study


def test_help_loads_no_heavy_library():
    watch = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    printed = dayprint("--help", before=watch).split()
    assert "forget" in printed
    assert not {"polars", "numpy", "PIL", "fastapi"} & set(printed)


def test_the_demo_needs_no_model_and_stays_apart_from_real_data(tmp_path, cohort):
    nothing = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "DAYPRINT_MODELS": ""}
    assert "simulated" in dayprint("demo", "--study", tmp_path / "demo", env=nothing)
    wearers = Study(tmp_path / "demo").wearers()
    assert wearers["days"].to_list() == [21, 21, 21]
    assert wearers["patterns"].min() >= 3
    assert "takes the place" in dayprint(
        "run", cohort / "second", "--review", "--study", tmp_path / "demo"
    )
    assert Study(tmp_path / "demo").wearers()["wearer"].to_list() == ["wearer"]
    assert not Study(tmp_path / "demo").provenance()["simulated"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "no-such-folder", "--wearer", "first"], "is not there"),
        (["run", "--tz", "Paris", "--wearer", "first"], "Europe/Paris"),
        (["run", "--faces", "best"], "--faces must be one of"),
        (["run", "--set", "sigma=wide"], "sigma must be a number"),
        (["demo"], "holds a real study"),
        (["forget", "--wearer", "first", "--everything"], "give --yes"),
    ],
)
def test_a_fault_gets_one_plain_message(study, arguments, message):
    assert message in dayprint(*arguments, "--study", study.folder, status=2)
    assert study.table("photos").height == 22


def test_a_dry_run_loads_no_model(cohort, tmp_path):
    watch = "import atexit, sys; atexit.register(lambda: print('openvino' in sys.modules))"
    printed = dayprint(
        "run", cohort, "--cohort", "--dry-run", "--study", tmp_path / "s", before=watch
    )
    assert "Autographer" in printed
    assert "A run would give the image model 22 photos." in printed
    assert "2026-03-03 09:06:00" in printed
    assert printed.split()[-1] == "False"


def test_forget_says_what_will_go_and_asks(study):
    command = ["forget", "--study", study.folder, "--wearer", "second", "--everything"]
    assert "4 photos" in dayprint(*command, answer="n\n", status=1)
    assert study.wearers().height == 2
    assert "original photos and tables are untouched" in dayprint(*command, answer="y\n")
    assert study.wearers().height == 1


def test_names_stay_text_and_options_may_come_first(study):
    where = ["--study", study.folder, "--wearer", "first"]
    dayprint("people", *where, "name", "P001", "[bold]x[/]")
    dayprint("people", "mark", "P001", "not-a-person", *where)
    assert "[bold]x[/]   not a person" in dayprint("people", *where)


def test_search_export_and_models(study, tmp_path):
    where = ["--study", study.folder]
    assert "090700E.jpg" in dayprint("search", "a cat", "--wearer", "first", "--limit", 1, *where)
    assert "  second" in dayprint("export", tmp_path / "out", *where)
    assert "The study uses: SigLIP 2" in dayprint("models", *where)


def test_a_summary_names_who_has_too_few_days_and_calls_rows_rows(tmp_path):
    hours = {"ana": [6, 6, 6], "ben": [6], "cai": [1, 1, 1]}
    rows = [
        f"{wearer},2026-03-0{day} 08:00,2026-03-0{day} {8 + length:02}:00,TV"
        for wearer, lengths in hours.items()
        for day, length in enumerate(lengths, start=2)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["wearer,start,end,activity", *rows, "ana,x,y,TV"]))
    said = dayprint("run", tmp_path / "t.csv", "--study", tmp_path / "study")
    assert "No valid day, and so no daily averages: cai.\n" in said
    assert "Under 3 days, which is too few to find routines: ben.\n" in said
    assert "Skipped 1 row;" in said
    assert "photos" not in said.partition("Report:")[0]
