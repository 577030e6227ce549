import pytest

from benchmarks import reading

PRECISION = "int8-merged"


@pytest.mark.parametrize("name", ["narrative-day", "ut-ego"])
def test_a_real_stream_is_read_rightly(data, name):
    photos = reading.read(reading.load_stream(data / name, PRECISION))
    activities, places = reading.rightness(photos)
    right, episodes = reading.episodes_right(photos)
    assert activities >= 0.88
    assert places >= 0.85
    assert right >= 0.9 * episodes
    assert reading.worst_minutes(photos)[1] <= 0.05


def test_single_photos_are_no_worse_than_read_alone(data):
    stills = reading.load_stills(data / "autographer-stills", PRECISION)
    as_events, alone = reading.read(stills), reading.read_alone(stills)
    for scored in (True, reading.AT_WORK):
        right = [one.filter(scored, reading.ACTIVITY_RIGHT).height for one in (as_events, alone)]
        assert right[0] >= right[1] > 0
