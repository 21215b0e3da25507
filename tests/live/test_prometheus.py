"""A real Prometheus scrapes stand-in servers and exporters, and the real Triton."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from inspectors.facts.live.window import Window
from inspectors.live.prometheus.client import Prometheus
from inspectors.live.servers.errors import ServerError
from inspectors.reports.building import build_report
from inspectors.reports.fleet import fleet_line, rank
from inspectors.sources.inputs import Inputs
from tests.helpers import rule_ids, run
from tests.rigs import free_port, prometheus, servers
from tests.rigs.replies import Card
from tests.rigs.servers import BUSY

WINDOW = 8
LIGHT, FULL = {"kv_usage": 0.2, "running": 4}, {"kv_usage": 0.98, "running": 20, "waiting": 9}
# By name: the kind of server, its gauges, what its counters gain, and the state and rule that should follow.
SERVERS = {
    **{f"{kind} serving": (kind, LIGHT, BUSY, "serving", None) for kind in ("vllm", "sglang", "fastdeploy", "triton")},
    **{
        f"{kind} drowning": (kind, FULL, BUSY, "drowning", "cache-full-with-queue")
        for kind in ("vllm", "vllm-0.6", "sglang-0.5", "fastdeploy", "trtllm-serve", "triton-old")
    },
    "idle": ("vllm", {}, {}, "idle", None),
    "frozen": ("triton", {"kv_usage": 0.98, "running": 3, "requests": 5, "iterations": 9}, {}, "idle", None),
    "preempting": ("vllm", LIGHT, BUSY | {"preemptions": 1}, "strained", "preemptions-rising"),
    "failing": ("vllm", LIGHT, BUSY | {"failures": 2}, "failing", "requests-failing"),
    "cancelling": ("vllm", LIGHT, BUSY | {"cancelled": 2}, "serving", None),
    "no gauges": ("trtllm-serve-1.1", LIGHT, BUSY, "unknown", None),
    'odd "name" (.*)\\': ("vllm", {"dp": 2, "kv_usage": (0.1, 0.3), "running": 4}, BUSY, "serving", None),
}
HOSTS = {
    "cool": (Card(utilization=80), "serving", None),
    "capped": (Card(utilization=80, throttle_bits=4), "serving", None),
    "hot": (Card(utilization=80, throttle_bits=0x24), "strained", "gpu-throttled"),
    "damaged": (Card(ecc_uncorrected=2, slices=3), "strained", "gpu-ecc-errors"),
    "worn": (Card(remap_failed=1), "strained", "gpu-row-remapping-failed"),
}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory, server):
    with ExitStack() as stack:

        def start(kind, **figures):
            return stack.enter_context(servers.serve(kind, **figures))

        def page(name, mock):
            path = "/prometheus/metrics" if mock.kind.startswith("trtllm") else "/metrics"
            return f"{mock.metrics or mock.url + path}?{name}"

        mocks = {name: start(kind, **gauges) for name, (kind, gauges, *_) in SERVERS.items()}
        stack.enter_context(servers.working(*((mocks[name], row[2]) for name, row in SERVERS.items())))
        mocks |= {"stalled": start("vllm", **LIGHT), "dead": start("vllm"), "renamed": start("vllm")}
        mocks["renamed"].overrides["/metrics"] = "llm_cache_share 1\n"
        stranger = start("vllm")
        stranger.overrides["/metrics"] = "node_load1 1\n"
        jobs = {
            "llm": [*(page(name, mock) for name, mock in mocks.items()), f"{server.metrics}?real"],
            "gpus": [page(name, start("dcgm", gpus=[row[0]])) for name, row in HOSTS.items()],
            "node": [page("node", stranger), f"http://127.0.0.1:{free_port()}/metrics"],
        }
        running = stack.enter_context(prometheus.serve(tmp_path_factory.mktemp("prometheus"), jobs))
        count = sum(map(len, jobs.values()))
        running.wait_for_scrapes(count, 3)
        mocks["dead"].down()
        running.wait_for_scrapes(count, WINDOW + 5)
        client, now = Prometheus(running.url, 60), time.time()
        ranked = rank(client.targets(now, WINDOW), now)
        standings = {each.target.instance: each for each in (*ranked.servers, *ranked.hosts)}
        yield SimpleNamespace(client=client, now=now, ranked=ranked, standings=standings)


def opened(fleet, job, instance):
    return build_report(Inputs(), [Window(fleet.client.readings(job, instance, fleet.now).readings, WINDOW)])


@pytest.mark.parametrize("name", SERVERS)
def test_a_server_has_the_same_state_in_the_ranking_and_opened(fleet, name):
    *_, state, rule = SERVERS[name]
    report = opened(fleet, "llm", name)
    assert (fleet.standings[name].state, report.healths[0].state) == (state, state)
    assert [found.rule for found in report.findings if found.severity != "info"] == [rule] * bool(rule)


@pytest.mark.parametrize("name", HOSTS)
def test_a_host_has_the_same_findings_opened(fleet, name):
    _, state, rule = HOSTS[name]
    report, standing = opened(fleet, "gpus", name), fleet.standings[name]
    assert (standing.state, rule_ids(report)) == (state, [rule] * bool(rule))
    assert standing.target.figures["memory"] == pytest.approx(report.gpus[0].used_share)
    assert (standing.target.name, standing.target.figures["gpus"]) == ("node-1", 1)


def test_the_slices_of_a_gpu_count_once(fleet):
    assert fleet.standings["damaged"].target.figures["ecc"] == 1


def test_the_worst_come_first_and_other_jobs_are_left_out(fleet):
    assert [each.target.instance for each in fleet.ranked.servers[:3]] == ["dead", "stalled", "failing"]
    assert fleet_line(fleet.ranked) == f"10 of {len(SERVERS) + 4} servers and 3 of 5 hosts need you"
    assert (fleet.standings["renamed"].state, "node" in fleet.standings) == ("unknown", False)
    assert rule_ids(opened(fleet, "llm", "dead"))[0] == "server-down"
    assert rule_ids(opened(fleet, "llm", "stalled"))[0] == "server-stalled"


def test_ranks_are_summed_and_the_fullest_counts(fleet):
    figures = fleet.standings['odd "name" (.*)\\'].target.figures
    assert (figures["running"], figures["kv_usage"]) == (8, pytest.approx(0.3, abs=0.01))


def test_the_real_triton_is_recognised_and_has_a_trend(fleet):
    assert fleet.standings["real"].target.runtime == "triton"
    trend = fleet.client.trend("llm", "real", fleet.now - 300, fleet.now)
    assert len(trend) > 3 and "echo" in [model.name for model in trend[-1].models]


def test_a_target_that_it_lacks_is_unreadable(fleet):
    (reading,) = fleet.client.readings("llm", '"} or vector(1) #', fleet.now).readings
    assert (reading.runtime, reading.problems) == (None, ["Prometheus has no scrape of it at that time"])


@pytest.mark.parametrize(
    ("reply", "message"),
    [("<html>", "not that of Prometheus"), (401, "SERVESCOPE_TOKEN"), (servers.silent, "no answer within 0.5 s")],
)
def test_a_prometheus_that_fails_gives_a_message(reply, message):
    with servers.serve("vllm") as mock:
        mock.overrides["*"] = reply
        with pytest.raises(ServerError, match=message):
            Prometheus(mock.url, 0.5 if callable(reply) else 30).targets(0)
        assert set(mock.calls) <= {"POST /api/v1/query"}


def test_a_wrong_address_is_refused_at_the_start():
    done = run("ui", "--no-browser", "--prometheus", "ftp://host")
    assert (done.returncode, "--prometheus" in done.stderr) == (2, True)
