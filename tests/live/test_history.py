import os
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from inspectors.facts.live.readings import DriverState, Episode, Gpu, GpuProcess, Link, LiveModel, Machine, Server
from inspectors.live.history import History, default_path, schema, store

DAY = 86400
T0 = 1_800_000_000.0
ALL = (0, 1e12, 10**9)
VERSION_1 = Path(__file__).with_name("history_v1.sql")
CONFIG = "".join(f'parameters {{ key: "{number * 7919:x}" }}\n' for number in range(400))
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and resource limits")


def server(at, status="ready", served=None, **rest):
    model = LiveModel("llm", "1", "READY", success_count=int(at) if served is None else served, config=CONFIG)
    return Server("http://a:8000", T0 + at, status, "triton", models=[model], **rest)


def machine(at):
    processes = (GpuProcess(7, "VLLM::EngineCore", 2**30, server=6),)
    gpu = Gpu(0, "ok", "GPU-0", processes=processes, throttled=("heat",), links=(Link(1, "NV4"),))
    return Machine(T0 + at, DriverState.OK, gpus=(gpu,))


def episode(began, ended, severity="warning", title="full", key="llm"):
    return Episode("cache-full", key, severity, title, T0 + began, T0 + ended)


def times(history, target="a", most=ALL[2]):
    return [reading.time - T0 for reading in history.readings(target, *ALL[:2], most)]


def fill(history, moments, target="a"):
    history.add([(target, server(at)) for at in moments])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "history.sqlite3"


@pytest.fixture
def opened(path, stack):
    return lambda **options: stack.enter_context(closing(History(path, **options)))


@pytest.fixture
def child(path, stack):
    """Runs a script with `history` open in a process of its own."""

    def start(script):
        prelude = "import sys\nfrom tests.live.test_history import *\nhistory = History(sys.argv[1])\n"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-u", "-c", prelude + script, path]
        process = stack.enter_context(subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes))
        stack.callback(process.kill)
        return process

    return start


def together(processes):
    """Each prints a line when it is ready, and waits for one."""
    assert all(process.stdout.readline() for process in processes)
    for process in processes:
        print(file=process.stdin, flush=True)
    outputs = [process.stdout.read() for process in processes]
    assert [process.wait() for process in processes] == [0] * len(processes)
    return outputs


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def test_readings_come_back_after_a_restart(opened, path):
    odd = server(4, problems=["\ud800\0" * 400], settings={"é": ""}, machine=machine(4))
    first = opened()
    first.add([("a", server(2)), ("gpus", machine(3)), ("a", odd), ("b\ud800", server(1)), ("a", server(0))])
    first.add([("a", replace(server(0), time=float("nan")))])
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600} or os.name == "nt"
    first.close()
    history = opened()
    assert history.readings("a", *ALL) == [server(0), server(2), odd]
    assert (history.readings("gpus", T0, T0 + 3), history.readings("a", T0 + 1, T0 + 2)) == ([machine(3)], [server(2)])
    assert history.targets() == [("a", T0, T0 + 4), ("b\\ud800", T0 + 1, T0 + 1), ("gpus", T0 + 3, T0 + 3)]
    assert (history.problem, times(history, "b\ud800"), times(first)) == (None, [1], [])


@pytest.mark.parametrize(
    ("platform", "state", "folder"),
    [
        ("linux", "relative", "home/.local/state"),
        ("linux", None, "xdg"),
        ("darwin", "", "home/Library/Application Support"),
        ("win32", "", "local"),
    ],
)
def test_default_path(monkeypatch, tmp_path, platform, state, folder):
    for name, value in {"HOME": "home", "USERPROFILE": "home", "LOCALAPPDATA": "local"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg") if state is None else state)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr("socket.gethostname", lambda: "gpu-1.example")
    assert default_path() == tmp_path / folder / "servescope/history-gpu-1.sqlite3"


def test_a_long_text_is_stored_once(opened, path):
    fill(opened(), range(1000))
    assert sql(path, "SELECT count(*) FROM texts") == [(2,)]
    assert sql(path, "SELECT max(length(body)) FROM readings")[0][0] < 80


def test_picking_is_even_and_keeps_changes(opened):
    history = opened()
    history.add([("a", server(at, "unreachable" if at == 333 else "ready")) for at in range(1000)])
    picked = times(history, most=50)
    assert len(picked) == 50 and {0, 332, 333, 334, 999} <= set(picked) and picked == sorted(picked)
    assert max(later - earlier for earlier, later in pairwise(picked)) < 25
    assert [times(history, most=most) for most in (0, 1, 3)] == [[], [999], [333, 334, 999]]


def test_episodes_are_extended_and_keep_their_worst_title(opened):
    history = opened()
    history.note("a", [episode(0, 10), episode(0, 10, key="other")])
    history.note("a", [episode(5, 20, "error", "first")])
    history.note("a", [episode(5, 30, "error", "second")])
    history.note("a", [episode(50, 59, "warning", "milder")])
    history.note("a", [episode(80, 89)])
    history.note("b", [episode(0, 95)])
    expected = [episode(0, 59, "error", "second"), episode(0, 10, key="other"), episode(80, 89)]
    assert history.episodes("a", *ALL[:2]) == expected
    assert history.episodes("a", T0 + 30, T0 + 40) == expected[:1]


def test_thinning_and_retention(opened):
    history = opened(keep_days=3)
    fill(history, range(0, 600, 2))
    history.note("a", [episode(0, 2)])
    history.tidy(T0 + 3600)
    assert len(times(history)) == 300
    history.tidy(T0 + 3600 + 300)
    assert times(history) == [*range(0, 300, 30), *range(300, 600, 2)]
    history.tidy(T0 + 2 * DAY)
    assert (times(history), len(history.episodes("a", *ALL[:2]))) == ([0, 300, 598], 1)
    history.tidy(T0 + 3 * DAY + 301)
    assert (history.readings("a", *ALL), history.episodes("a", *ALL[:2])) == ([server(598)], [])
    history.tidy(T0 + 4 * DAY)
    assert (history.targets(), sql(history.path, "SELECT count(*) FROM texts")) == ([], [(0,)])


@pytest.mark.parametrize(
    "after",
    [
        lambda at: server(at, "not ready", started=1.0),
        lambda at: server(at, started=T0),
        lambda at: server(at, served=at - 100),
        lambda at: replace(server(at), models=[LiveModel("llm", state="UNAVAILABLE")]),
    ],
)
def test_a_change_and_the_reading_before_it_outlast_thinning(opened, after):
    history = opened()
    history.add([("a", server(at, started=1.0 + at % 4 / 10)) for at in range(0, 102, 2)])
    history.tidy(T0 + 2 * DAY)
    opened().add([("a", after(at)) for at in range(102, 200, 2)])
    history.tidy(T0 + 2 * DAY)
    assert times(history) == [0, 100, 102, 198]


def test_the_size_limit_drops_the_oldest_and_shrinks_the_file(opened, path):
    history = opened(max_bytes=300_000)
    fill(history, (at / 2 for at in range(7000)))
    history.note("a", [episode(0, 1)])
    history.tidy(T0 + 3500)
    kept = times(history)
    assert len(kept) > 500 and kept == [at / 2 for at in range(7000 - len(kept), 7000)]
    assert history.episodes("a", *ALL[:2])
    history.close()
    assert path.stat().st_size < 330_000


def test_a_bad_row_is_skipped(opened, path):
    history = opened()
    history.add([("a", server(0)), ("a", server(1)), ("a", server(2, version=5)), ("a", server(3))])
    sql(path, f"UPDATE readings SET body = substr(body, 1, 9) WHERE time = {T0 + 1}")
    assert times(history) == [0, 3]


def test_format_version_1_is_read_and_written(opened, path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(VERSION_1.read_text())
    history = opened()
    fill(history, [9])
    assert history.readings("a", *ALL) == [server(0), server(2, "unreachable"), server(9)]
    assert (history.readings("gpus", *ALL), history.episodes("a", *ALL[:2])) == ([machine(0)], [episode(0, 2)])
    assert history.problem is None


def test_a_migration_is_whole_or_absent(opened, path, monkeypatch):
    older = opened()
    fill(older, [0])
    step = ("ALTER TABLE readings ADD COLUMN more TEXT",)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "STEPS", [*schema.STEPS, (*step, "not SQL")])
        assert opened().problem and sql(path, "PRAGMA user_version") == [(1,)]
        patch.setattr(schema, "STEPS", [*schema.STEPS[:-1], step])
        fill(newer := opened(), [5])
        assert (times(newer), newer.problem, sql(path, "PRAGMA user_version")) == ([0, 5], None, [(2,)])
    fill(older, [9])
    assert "newer version" in older.problem and sql(path, "SELECT count(*) FROM readings") == [(2,)]


@pytest.mark.parametrize(
    ("statement", "words"),
    [("PRAGMA user_version = 99", "newer version"), ("PRAGMA application_id = 0", "another program's")],
)
def test_what_is_not_ours_is_left_untouched(opened, path, statement, words):
    opened().close()
    sql(path, statement)
    before = path.read_bytes()
    fill(history := opened(), [0])
    history.tidy(T0)
    assert (times(history), history.targets(), words in history.problem) == ([], [], True)
    history.close()
    assert path.read_bytes() == before and not list(path.parent.glob("*damaged*"))


def test_a_folder_that_cannot_be_made(opened, path):
    path.parent.write_text("in the way")
    fill(history := opened(), [0])
    history.tidy(T0)
    assert (times(history), "not writable" in history.problem) == ([], True)
    path.parent.unlink()
    fill(history, [2])
    assert (times(history), history.problem) == ([0, 2], None)


def test_a_file_that_was_deleted_is_begun_again(opened, path):
    fill(history := opened(), [0])
    path.unlink()
    fill(history, [2])
    assert (times(opened()), history.problem) == ([2], None)


def test_the_backlog_is_bounded(opened, path, monkeypatch):
    monkeypatch.setattr(store, "BACKLOG_BYTES", 20_000)
    path.parent.write_text("in the way")
    history = opened()
    for at in range(100):
        fill(history, [at])
    path.parent.unlink()
    fill(history, [100])
    kept = times(history)
    assert 10 < len(kept) <= 21 and kept == list(range(101 - len(kept), 101))


def test_threads(opened):
    history = opened()

    def work(target):
        for at in range(50):
            fill(history, [at], target)
            history.readings(target, *ALL)
            history.tidy(T0)

    threads = [threading.Thread(target=work, args=(target,)) for target in "abcd"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert [times(history, target) for target in "abcd"] == [list(range(50))] * 4


@linux
def test_a_kill_loses_nothing_committed(child, opened, path):
    script = """
at = len(times(history))
while True:
    history.add([(target, server(at)) for target in "abcdefgh"])
    print(at)
    at += 1
"""
    for count in (1, 37, 400):
        writer = child(script)
        said = [writer.stdout.readline() for _ in range(count)]
        writer.kill()
        last = int((said + writer.stdout.readlines())[-1])
        with closing(History(path)) as history:
            kept = times(history)
            assert kept == times(history, "h") == list(range(len(kept))) and len(kept) > last
            assert history.problem is None
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


@linux
def test_a_full_disk_loses_nothing_and_writing_resumes(child, opened):
    writer = child("""
import resource
fill(history, range(10))
resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, resource.RLIM_INFINITY))
for at in range(10, 1500):
    fill(history, [at])
history.note("a", [episode(0, 1)])
history.tidy(T0)
print(len(times(history)), history.problem)
input()
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
fill(history, [1500])
print(history.problem)
""")
    stored, problem = writer.stdout.readline().split(maxsplit=1)
    history = opened()
    assert "is full" in problem and 10 < int(stored) < 1500 and times(history) == list(range(int(stored)))
    assert writer.communicate("\n")[0] == "None\n"
    assert (times(history), history.episodes("a", *ALL[:2])) == (list(range(1501)), [episode(0, 1)])


def test_two_processes_write_and_tidy_at_once(child, opened):
    script = """
print("ready"); input()
for at in range(0, 600, 2):
    history.add([("{own}", server(at)), ("both", server(at + {late})), ("old{own}", server(at - 2 * DAY))])
    history.note("both", [episode(0, at)])
    if at % 20 == 0:
        history.tidy(T0)
history.close()
"""
    together([child(script.format(own="a", late=0)), child(script.format(own="b", late=0.5))])
    history, every = opened(), list(range(0, 600, 2))
    history.tidy(T0)
    assert times(history, "a") == times(history, "b") == [int(at) for at in times(history, "both")] == every
    assert times(history, "olda") == times(history, "oldb") == [at - 2 * DAY for at in (0, 300, 598)]
    shared = history.episodes("both", *ALL[:2])
    assert shared == [episode(0, 598)]


def damage(path, how):
    """Of a file with 3000 readings."""
    data = bytearray(path.read_bytes())
    if how == "header":
        data[:200] = b"x" * 200
    elif how == "cut":
        del data[len(data) * 3 // 4 + 100 :]
    else:
        pages = [at for at in range(4096, len(data), 4096) if data[at] == 13]  # the leaves of tables
        at = pages[len(pages) // 2]
        data[at : at + 4096] = b"\xff" * 4096
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
    return bytes(data)


@pytest.fixture
def stored(path):
    with closing(History(path)) as history:
        history.note("a", [episode(0, 1)])
        fill(history, range(3000))


def set_aside(path):
    (aside,) = (each for each in path.parent.glob("*.damaged-*") if not each.name.endswith("-wal"))
    return aside


@pytest.mark.parametrize("how", ["header", "cut", "page"])
def test_a_damaged_file_is_set_aside_and_a_new_one_started(stored, opened, path, how):
    damaged = damage(path, how)
    history = opened()
    assert history.readings("a", *ALL) == []
    assert set_aside(path).read_bytes() == damaged and set_aside(path).name in history.problem
    fill(history, [5000])
    assert (times(history), history.episodes("a", *ALL[:2])) == ([5000], [])
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_files_that_were_set_aside_are_never_overwritten(path):
    path.parent.mkdir()
    for number in range(3):
        path.write_text(f"garbage {number}" * 99)
        History(path).close()
    assert sorted(each.read_text()[8:9] for each in path.parent.glob("*.damaged-*")) == ["0", "1", "2"]


@linux
def test_the_log_goes_aside_with_its_file(stored, child, opened, path):
    writer = child("fill(history, [4000]); print('written'); input()")
    assert writer.stdout.readline()
    writer.kill()
    writer.wait()
    damaged, log = damage(path, "page"), Path(f"{path}-wal").read_bytes()
    assert times(opened()) == []
    assert (set_aside(path).read_bytes(), Path(f"{set_aside(path)}-wal").read_bytes()) == (damaged, log)


@linux
@pytest.mark.parametrize("how", ["header", "page"])
def test_two_dashboards_meet_the_damage_at_once(stored, child, opened, path, how):
    script = """
print("ready"); input()
history = History(sys.argv[1])
for at in range(40):
    fill(history, [at], "{own}")
    times(history, most=3000 if at == 10 else 1)
history.close()
"""
    processes = [child("history.close()" + script.format(own=own)) for own in "bc"]
    for process in processes:
        process.stdout.buffer.peek(1)
    damage(path, how)
    together(processes)
    history = opened()
    for target in "bc":  # What was written before the damage was met went aside with the file.
        kept = times(history, target)
        assert kept == list(range(40 - len(kept), 40)) and len(kept) >= 29
    assert times(history) == [] and history.problem is None and set_aside(path)


@linux
def test_a_dashboard_that_never_met_the_damage_moves_to_the_new_file(stored, child, opened, path):
    damage(path, "page")
    other = child("fill(history, [0], 'b'); print('ready'); input(); fill(history, [2], 'b'); history.close()")
    other.stdout.buffer.peek(1)
    history = opened()
    assert times(history) == [] and "set aside" in history.problem
    fill(history, [0], "c")
    aside = set_aside(path).read_bytes()
    together([other])
    assert (times(history, "b"), times(opened(), "c"), set_aside(path).read_bytes()) == ([2], [0], aside)
