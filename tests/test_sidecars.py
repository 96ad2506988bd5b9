import os
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arrowoutd import sidecars
from arrowoutd.result import Failure, Input, Outcome, Result

FAILURE = Failure(code="faint", message="The contrast is 0.2; 0.6 is needed.", advice="Turn off the dimmer.")


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"pixels")
    return path


def outcome(status, data=b"pixels", **files):
    failure = FAILURE if status == "failed" else None
    return Outcome(Result(input=Input.of("a.png", data), status=status, failure=failure), **files)


def endings(source):
    return {path.name.removeprefix(source.name) for path in source.parent.iterdir()} - {""}


def test_the_answer_is_on_disk_before_the_rest_is_drawn_and_the_result_comes_last(source):
    seen = []
    sidecars.write(
        source, outcome("solved", answer=lambda: b"a", debug=lambda: seen.append(endings(source)) or b"d")
    )
    assert seen == [{sidecars.ANSWER}]
    assert endings(source) == {sidecars.ANSWER, sidecars.DEBUG, sidecars.RESULT}


def test_each_outcome_removes_what_the_last_one_left(source):
    sidecars.write(source, outcome("solved", answer=lambda: b"a", page=lambda: "p"))
    sidecars.write(source, outcome("failed", debug=lambda: b"d"))
    assert endings(source) == {sidecars.DEBUG, sidecars.REPORT, sidecars.RESULT}
    report = sidecars.path_of(source, sidecars.REPORT).read_text()
    assert all(part in report for part in (*FAILURE.model_dump().values(), "a.png.arrowout-debug.jpg"))
    sidecars.write(source, outcome("ignored"))
    assert not endings(source)


def test_an_answer_outlives_being_ignored_only_while_the_bytes_are_the_same(source):
    sidecars.write(source, outcome("solved", answer=lambda: b"a"))
    sidecars.write(source, outcome("ignored"))
    assert sidecars.ANSWER in endings(source)
    sidecars.write(source, outcome("ignored", b"other pixels"))
    assert not endings(source)


@pytest.mark.parametrize(
    ("given_mode", "mode"), [(0o600, 0o600), (0o640, 0o640), (0o755, 0o644), (0o400, 0o600)]
)
def test_outputs_are_no_more_readable_than_their_input(source, given_mode, mode):
    source.chmod(given_mode)
    written = sidecars.write(source, outcome("solved", answer=lambda: b"a"))
    assert [stat.S_IMODE(path.stat().st_mode) for path in written] == [mode, mode]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_outputs_belong_to_the_input_s_owner_and_group(source):
    os.chown(source, 12345, 12345)
    (written,) = sidecars.write(source, outcome("solved"))
    assert (written.stat().st_uid, written.stat().st_gid) == (12345, 12345)


def test_nothing_is_written_or_removed_through_a_symlink(source, tmp_path_factory):
    precious = tmp_path_factory.mktemp("elsewhere") / "precious"
    precious.write_text("kept")
    for ending in sidecars.ENDINGS:
        sidecars.path_of(source, ending).symlink_to(precious)
    written = sidecars.write(source, outcome("solved", answer=lambda: b"a"))
    assert precious.read_text() == "kept"
    assert not any(path.is_symlink() for path in written)


def test_a_write_that_fails_leaves_nothing_behind(source):
    sidecars.path_of(source, sidecars.ANSWER).mkdir()
    with pytest.raises(IsADirectoryError):
        sidecars.write(source, outcome("solved", answer=lambda: b"a"))
    assert endings(source) == {sidecars.ANSWER}


@given(st.text("aé图😀", min_size=55, max_size=250).filter(lambda stem: len(stem.encode()) <= 250))
def test_names_fit_and_stay_apart_and_are_cut_only_when_they_must_be(stem):
    for ending in sidecars.ENDINGS:
        one, other = (sidecars.path_of(Path(f"{stem}{last}.png"), ending).name for last in "12")
        whole = f"{stem}1.png{ending}"
        assert len(one.encode()) <= 255
        assert one != other
        assert sidecars.is_ours(one)
        assert (one == whole) == (len(whole.encode()) <= 255)
