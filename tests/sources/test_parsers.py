"""Properties of the parsers of names, sidecars and written times."""

import json
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.errors import InputError, UnreadablePhotoError
from dayprint.sources import Hints, parse_time, read_label_table, unify_labels
from dayprint.sources.cameras import recognise
from dayprint.sources.shots import Embedded, OpenFolder, Shot
from dayprint.sources.tables.times import at, read_times

moments = st.datetimes(datetime(2002, 1, 1), datetime(2032, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, fold=0)
)
json_values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3), st.lists, max_leaves=6
)


def captures(names, sidecars=()):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "meta").mkdir()
        for file, content in dict(sidecars).items():
            (folder / file).write_bytes(content)
        source = OpenFolder(folder, Hints())
        return [recognise(Shot(folder / name, Embedded(), source)) for name in names]


@pytest.mark.parametrize(
    ("spelling", "is_utc"),
    [
        ("%Y%m%d_%H%M%S_000", True),
        ("event_0a1b2c_123456_%Y%m%dT%H%M%SZ", True),
        ("B20200101_123456_%Y%m%d_%H%M%SE", False),
        ("IMG_%Y%m%d_%H%M%S_00_123", False),
        ("IMG_%Y%m%d_%H%M%S", False),
        ("PXL_%Y%m%d_%H%M%S999", True),
        ("%Y-%m-%d_%H-%M-%S", False),
    ],
)
@given(moment=moments)
def test_a_name_gives_back_its_time(spelling, is_utc, moment):
    [capture] = captures([f"{moment:{spelling}}.jpg"])
    assert (capture.stamp.time, capture.stamp.is_utc) == (moment, is_utc)


@given(st.from_regex(r"(IMG_|PXL_|B\d{8}_A_|event_a_|)\d{8}[_T]\d{6}(Z|_\d{3}|E|)", fullmatch=True))
def test_any_name_gives_a_plausible_time_or_a_reason(name):
    with suppress(UnreadablePhotoError):
        assert 1900 <= captures([f"{name}.jpg"])[0].stamp.time.year < 2100


@given(st.binary() | json_values.map(lambda v: json.dumps({"acc_data": {"samples": v}}).encode()))
def test_no_narrative_sidecar_costs_its_photo(content):
    name = "20260302_081530_000"
    [capture] = captures([f"{name}.jpg"], {f"meta/{name}.json": content})
    assert capture.orientation in (None, 1, 3, 6, 8)


@given(moments, st.lists(st.tuples(st.integers(1, 20 * 3600), st.binary()), max_size=20))
def test_a_sensecam_log_gives_back_its_times_whatever_lies_between(start, steps):
    times = list(accumulate((timedelta(seconds=gap) for gap, _ in steps), initial=start))[1:]
    lines = [f"RTC,{start:%Y,%m,%d,%H,%M,%S}".encode()]
    for number, (time, (_, garbage)) in enumerate(zip(times, steps, strict=True)):
        lines += [garbage, f"CAM,{time:%H,%M,%S},{number:08}.JPG,P".encode()]
    names = [f"{number:08}.JPG" for number in range(len(times))]
    read = captures(names, {"SENSOR.CSV": b"\n".join(lines)})
    assert [capture.stamp.time for capture in read] == times


@given(st.binary())
def test_no_autographer_table_costs_its_photo(garbage):
    name = "B00000003_21I88H_20180102_121239"
    table = garbage + f"\n2018-01-02T12:12:40+0100,{name},4014\n".encode()
    assert captures([f"{name}E.jpg"], {"image_table.txt": table})[0].stamp.offset == 3600


@pytest.mark.parametrize("order", ["dmy", "mdy"])
@given(moment=moments)
def test_usual_spellings_give_back_their_time(order, moment):
    day = "%d{0}%m{0}%Y" if order == "dmy" else "%m{0}%d{0}%Y"
    spellings = [
        *("%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.000", "%Y/%m/%d %H:%M:%S", "%Y:%m:%d %H:%M:%S"),
        *("%Y%m%d_%H%M%S", "%Y%m%d%H%M%S", "%Y-%m-%d %H:%M:%S +0530", "%Y-%m-%dT%H:%M:%SZ"),
        *("%d %b %Y %H:%M:%S", "%d-%b-%y %H:%M:%S", "%A, %B %d, %Y at %I:%M:%S\u202f%p"),
        *(day.format("/") + ", %I:%M:%S %p", day.format(".") + " %H.%M.%S"),
    ]
    texts = [moment.strftime(spelling) for spelling in spellings]
    unix = (moment - datetime(1970, 1, 1)).total_seconds()
    texts += [f"{unix:.0f}", f"{unix * 1000:.0f}", f"{unix / 86400 + 25569:.7f}"]
    read = read_times(pl.Series(texts), order).select(at(pl.col("day"), pl.col("clock")))
    assert dict(zip(texts, read.to_series(), strict=True)) == dict.fromkeys(texts, moment)


@given(st.lists(st.text('0123456789-/:. TZ+,"|;\n٣eé', max_size=22), max_size=4))
def test_any_table_gives_rows_or_a_message(cells):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        path = Path(folder, "table.csv")
        lines = ["start,end,people", *(f"{cell},{cell},{cell}" for cell in cells)]
        path.write_text("\n".join(lines), encoding="utf-8")
        assert read_label_table(path).rows["stamp"].null_count() == 0


@given(st.lists(st.text("aAbB _/é")))
def test_unified_labels_are_settled_whatever_their_order(names):
    unified = unify_labels(names)
    assert unified == unify_labels(reversed(names))
    assert all(old == new for old, new in unify_labels(unified.values()).items())


def test_typed_times():
    assert parse_time("2026-03-02") == datetime(2026, 3, 2)
    assert parse_time(" 2 March 2026 8:15pm") == datetime(2026, 3, 2, 20, 15)


@pytest.mark.parametrize(
    "text", ["", "08:15", "02/03/2026", "2026-03-02T08:15Z", "2026-03-02 25:00", "46083", "\udce9"]
)
def test_unclear_typed_times_are_refused(text):
    with pytest.raises(InputError, match="Write it like"):
        parse_time(text)
