"""Which photos a quick run reads. Embeddings are simulated, from prompts of what each shows."""

from datetime import timedelta

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from photo_days import MORNING
from simulated_looks import DESK, STREET, embeddings_of

from dayprint.reading import read_day, skimming
from dayprint.timeline import build_timeline
from dayprint.vision.evidence import weigh


def skim(gaps):
    times = [MORNING + timedelta(seconds=int(one)) for one in np.cumsum(gaps)]
    sketches = np.random.default_rng(0).integers(0, 255, (len(gaps), 24, 24), np.uint8)
    return build_timeline(pl.DataFrame({"time": times})).with_columns(skimmed=True), sketches


def having_read(photos, ids):
    still_skimmed = pl.col("skimmed") & ~pl.col("id").is_in(ids.implode())
    return skimming.with_stand_ins(photos.with_columns(skimmed=still_skimmed))


@given(st.lists(st.sampled_from([0, 1, 30, 45, 70, 400, 1000]), min_size=1, max_size=60))
def test_every_photo_has_a_stand_in_within_a_window_and_none_is_chosen_twice(gaps):
    photos, sketches = skim(gaps)
    photos = having_read(photos, skimming.first_photos(photos, sketches))
    apart = photos["instant"] - photos["instant"].gather(photos["stand_in"])
    assert apart.null_count() == 0
    assert apart.abs().max() < timedelta(minutes=3)
    assert skimming.first_photos(photos, sketches).is_empty()


def test_a_camera_that_is_slower_than_one_a_minute_is_read_whole():
    assert len(skimming.first_photos(*skim([70] * 20))) == 20


def test_a_blank_sky_is_not_the_one_read():
    photos, sketches = skim([0] + [30] * 5)
    sketches[[0, 1, 2, 3, 5]] = 200
    assert skimming.first_photos(photos, sketches).to_list() == [4]


def test_more_are_read_at_a_boundary_until_it_is_exact_and_none_elsewhere():
    looks = [DESK] * 57 + [STREET] * 63
    photos, sketches = skim([0] + [30] * 119)
    sketches[np.arange(120) % 6 > 0] //= 2  # So each window's first is read, and no gap is long.
    embeddings = np.float32(embeddings_of(looks, np.random.default_rng(0)))
    photos, more = having_read(photos, skimming.first_photos(photos, sketches)), []
    for _ in range(skimming.ROUNDS + 1):
        seen = embeddings[photos["stand_in"].to_numpy()]
        read = read_day(photos, seen, sketches, weigh(seen))
        more += (ids := skimming.unsure_photos(photos, read, weigh(seen))).to_list()
        photos = having_read(photos, ids)
    assert read["activity"].to_list() == ["working"] * 57 + ["walking outdoor"] * 63
    assert 0 < len(more) <= 4
    assert all(abs(id_ - 57) < 12 for id_ in more)


def test_every_gap_in_an_event_of_little_confidence_is_halved():
    photos, sketches = skim([0] + [30] * 24)
    photos = having_read(photos, photos["id"].gather_every(6))
    seen = np.float32(embeddings_of([DESK] * 25, np.random.default_rng(0)))
    read = read_day(photos, seen, sketches, weigh(seen))
    for confidence, middles in ((0.9, []), (0.2, [3, 9, 15, 21])):
        as_sure = read.with_columns(confidence=confidence)
        assert skimming.unsure_photos(photos, as_sure, weigh(seen)).to_list() == middles
