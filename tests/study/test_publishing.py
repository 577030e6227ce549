"""The files on disk are all old or all new, and reading changes nothing."""

import os
import re
import shutil
import subprocess
import sys
from unittest import mock

import loky
import polars as pl
import pytest
from command import csv_tables, dayprint, files_of
from photo_days import write_photos

from dayprint import DayprintError, Study
from dayprint.report import page
from dayprint.stages import cores
from dayprint.stages.publish import pieces
from dayprint.store import open_store
from dayprint.vision.weights import ModelFiles, RefusedError


@pytest.mark.parametrize("name", ["company.csv", "patterns.csv", "worn.csv"])
def test_a_table_that_cannot_be_replaced_is_named_and_the_old_ones_stay(study, monkeypatch, name):
    before, replace = (
        (csv_tables(study.folder), (study.folder / "report.html").read_bytes()),
        os.replace,
    )

    def held(source, target):
        if str(target) == str(study.folder / "tables" / name):
            raise PermissionError(
                13, "It is open in another program", str(source), None, str(target)
            )
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(DayprintError) as fault:
        patch.setattr(os, "replace", held)
        study.correct("2026-03-02", "2026-03-02", activity="knitting", wearer="first")
    assert str(study.folder / "tables" / name) in str(fault.value)
    assert (csv_tables(study.folder), (study.folder / "report.html").read_bytes()) == before
    study.publish()
    assert b"knitting" in csv_tables(study.folder)["photos.csv"]


def test_reading_never_changes_the_database(study):
    with open_store(study.folder, write=True) as store:  # As after a kill, just after labelling.
        faces = store.faces.read(wearer := store.wearers.one("first"))
        store.faces.assign(faces.select("face", person=None, group=None, variation=None))
        store.photos.update(pl.DataFrame({"id": faces["photo_id"], "change": None}))
        store.wearers.touch(wearer)
    shutil.rmtree(study.folder / "cache")
    before = (study.folder / "study.sqlite").read_bytes()
    seen = study.table("faces")
    assert seen["person"].count() > 0
    study.wearers()
    study.people.likely_merges(wearer="first")
    study.search(like=seen["key"][0])
    study.preview(wearer="first", shifts=["2026-03-02=+1h"])
    assert (study.folder / "study.sqlite").read_bytes() == before
    study.run()
    assert study.table("faces").equals(seen)


def test_a_wearers_profile_is_ranked_among_all(demo):
    everyone = demo.table("profiles")
    last = everyone.filter(trait="people_per_day", rank=3)["wearer"].item()
    own = demo.table("profiles", wearer=last.upper())
    assert own.equals(everyone.filter(wearer=last))


def test_a_mistyped_keyword_is_named_as_the_callers(demo):
    with pytest.raises(TypeError, match=r"Study\.run\(\) got an unexpected keyword .*timezone"):
        demo.run(timezone="UTC")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX limit")
def test_a_full_export_disk_is_not_blamed_on_the_study(study, tmp_path):
    study.export(tmp_path / "first")
    full = """
import dayprint.sharing.export as e, resource as r
write = e._write_tables
e._write_tables = lambda *a: (r.setrlimit(r.RLIMIT_FSIZE, (999, 999)), write(*a))
"""
    said = dayprint("export", tmp_path / "out", "--study", study.folder, before=full, status=2)
    assert f"Cannot write {tmp_path / 'out'}" in said
    assert str(study.folder) not in said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "study"]


def test_wearers_who_name_each_other_are_not_exported_by_their_codes(tmp_path):
    (tmp_path / "t.csv").write_text(
        "wearer,start,end,people\n"
        "P017,2026-03-02 09:00,2026-03-02 10:00,P042|P001\n"
        "P042,2026-03-02 09:00,2026-03-02 10:00,P017\n"
    )
    study = Study(tmp_path / "study")
    study.run(tmp_path / "t.csv")
    study.export(tmp_path / "out")
    texts = [text for name, text in files_of(tmp_path / "out").items() if "parquet" not in name]
    named = [name for name in (b"P017", b"P042") if any(name in text for text in texts)]
    assert named == []
    people = pl.read_parquet(tmp_path / "out" / "tables" / "people.parquet")
    assert sorted(people["person"]) == ["C001", "C001", "C002"]


def test_models_that_labelled_nothing_are_chosen_afresh(intel, tmp_path, monkeypatch):
    def refuse(self, key, recorded=None):
        raise RefusedError("The hub refused it.")

    write_photos(tmp_path / "card", ["astronaut"])
    study = Study(tmp_path / "study")
    with monkeypatch.context() as patch, pytest.raises(RefusedError):
        patch.setattr(ModelFiles, "get", refuse)
        study.run(tmp_path / "card")
    assert study.run().face_models == "yunet+intel"


def published(study):
    return {
        path.relative_to(study.folder): path.read_bytes()
        for pattern in ("report.html", "tables/*", "figures/*")
        for path in study.folder.glob(pattern)
    }


def test_a_run_with_nothing_new_rewrites_nothing_but_mends_what_was_changed(study):
    first, report = study.run(), study.folder / "report.html"
    before, written = published(study), report.stat().st_mtime_ns
    assert study.run().wearers.equals(first.wearers)
    assert report.stat().st_mtime_ns == written
    figure = next((study.folder / "figures").iterdir())
    for spoil in (figure.unlink, lambda: (study.folder / "tables" / "days.csv").write_text("x")):
        spoil()
        assert not study.is_published()
        study.run()
        assert published(study) == before


def test_files_from_kept_pieces_are_those_of_a_fresh_start(intel_study, monkeypatch):
    study = intel_study
    study.publish()
    shown = re.search(
        r"thumbnails/[\w/-]+\.jpg", (study.folder / "report.html").read_text("utf-8")
    )[0]
    edits = [
        lambda: study.people.name("P001", "Ada", wearer="first"),
        lambda: study.correct("2026-03-02", "2026-03-02", activity="knitting", wearer="first"),
        lambda: [(study.folder / name).unlink() for name in (shown, "report.html")],
        lambda: study.forget(everything=True, wearer="first"),
    ]
    monkeypatch.setattr(pieces, "_FEWEST_ROWS", 1)
    for number, edit in enumerate(edits):
        (study.folder / "report.html").unlink()
        study.publish()
        assert list(study.folder.glob("cache/*/photos.*.csv"))
        edit()
        study.publish()
        fresh = Study(study.folder.with_name(f"fresh-{number}"))
        left_out = shutil.ignore_patterns("cache", "report.html")
        shutil.copytree(study.folder, fresh.folder, ignore=left_out)
        with monkeypatch.context() as patch:
            patch.setattr(pieces, "_FEWEST_ROWS", 10**9)
            fresh.publish()
        assert published(study) == published(fresh)
    assert not [name for name, content in files_of(study.folder).items() if b"knitting" in content]


def test_only_the_changed_wearers_section_is_drawn_again(tmp_path, monkeypatch):
    # All three names give one file name, and the first wearer's figures come and go.
    rows = [
        f"{name},2026-03-0{day} 09:00,2026-03-0{day} 18:00,reading"
        for name in "甲乙丙"
        for day in (2, 3)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["wearer,start,end,activity", *rows]), "utf-8")
    study, drawn, section = Study(tmp_path / "study"), [], page._section
    study.run(tmp_path / "t.csv")
    monkeypatch.setattr(
        page, "_section", lambda one, figures: drawn.append(one.name) or section(one, figures)
    )
    study.correct("2026-03-02", "2026-03-02", activity="knitting", wearer="乙")
    assert drawn == ["乙"]
    study.forget("2026-03-02", "2026-03-03", wearer="丙")
    from_kept = published(study)
    shutil.rmtree(study.folder / "cache")
    (study.folder / "report.html").unlink()
    study.publish()
    assert published(study) == from_kept


@pytest.mark.skipif(pl.thread_pool_size() < 2, reason="needs two cores")
def test_processes_give_the_files_that_threads_do(tmp_path, monkeypatch):
    rows = [
        f"{name},2026-03-0{day} 09:00,2026-03-0{day} 1{day}:00,reading,P{day % 2}"
        for name in "abc"
        for day in range(2, 7)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["wearer,start,end,activity,people", *rows]))
    study = Study(tmp_path / "study")
    study.run(tmp_path / "t.csv")
    by_threads = published(study)
    shutil.rmtree(study.folder / "cache")
    (study.folder / "report.html").unlink()
    monkeypatch.setattr(cores, "FEWEST_FOR_PROCESSES", 3)
    with mock.patch("loky.ProcessPoolExecutor", wraps=loky.ProcessPoolExecutor) as started:
        study.publish()
    assert started.call_count == 1
    assert published(study) == by_threads


@pytest.mark.skipif(pl.thread_pool_size() < 2, reason="needs two cores")
def test_no_process_outlives_a_run_that_is_killed():
    program = """
import os
from dayprint.stages.cores import in_processes
with in_processes(bytes, [10**7] * 100) as results:  # Each is more than a pipe holds.
    print(len(next(results)), flush=True)
    os._exit(9)
"""
    # The processes share its output, so that ends only with the last of them.
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (run.returncode, int(run.stdout)) == (9, 10**7)
