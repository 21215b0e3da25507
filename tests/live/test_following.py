import pytest

from inspectors.live import following
from inspectors.live.following import Follower


@pytest.fixture
def log(tmp_path):
    (tmp_path / "server.log").write_text("old\n")
    return tmp_path / "server.log"


@pytest.fixture
def news(log):
    """The lines since it was last called."""
    follower, seen = Follower(log), 0

    def poll():
        nonlocal seen
        follower.poll()
        lines, seen = follower.lines[seen:], len(follower.lines)
        return [line.text for line in lines]

    poll.follower = follower
    assert poll() == ["old"]
    yield poll
    follower.close()


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def test_a_line_is_shown_once_whole_and_safe(log, news):
    append(log, "\x1b[31m错".encode()[:-1])
    assert news() == []
    append(log, "错".encode()[-1:] + b" --api-key abc\r\n10%\r90%\n")
    assert news() == ["错 --api-key ***", "90%"]
    assert [bool(line.time) for line in news.follower.lines] == [False, True, True]


def test_polls_are_left_out_unless_they_fail(log, news):
    append(log, b'a - "GET /metrics HTTP/1.1" 200 OK\na - "GET /health HTTP/1.1" 503\n')
    assert news() == ['a - "GET /health HTTP/1.1" 503']


def test_rotation_by_renaming_loses_no_line(log, news):
    moved = log.rename(log.with_suffix(".1"))
    append(moved, b"late\n")
    assert (news(), news.follower.problem) == (["late"], "no such file or directory")
    append(moved, b"later")
    log.write_text("new\n")
    assert (news(), news.follower.problem) == (["later", "The log was rotated.", "new"], None)


@pytest.mark.parametrize("text", ["a", "already longer than it was"])
def test_rotation_by_truncation(log, news, text):
    log.write_text(f"{text}\n")
    assert news() == ["The log was truncated.", text]
    assert news() == []


def test_a_flood_is_skipped_and_its_end_is_kept(log, news):
    append(log, b"".join(b"line %d\n" % number for number in range(400_000)))
    news()
    assert [line.text for line in news.follower.lines] == [
        f"line {n}" for n in range(400_000 - following.MAX_LINES, 400_000)
    ]
