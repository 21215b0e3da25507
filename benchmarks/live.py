"""The live side's speed and steadiness, as ratios in one run.

    python -m benchmarks.live [gpu] [servers] [tabs] [fleet] [polls]

`gpu` needs nvitop, from an environment of its own, on PATH or in NVITOP. `fleet` needs Prometheus, as the tests do.
"""

import asyncio
import compileall
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import expect

import inspectors
from benchmarks import pages_server
from benchmarks.startup import SERVESCOPE
from inspectors.formats.moments import write_moment
from inspectors.live.prometheus.client import Prometheus
from inspectors.live.servers.address import Address
from inspectors.live.servers.reader import ServerReader
from tests.rigs import dashboard, nvml, prometheus, servers, stand_in
from tests.rigs.nvml import FakeGpu, Scenario
from tests.rigs.replies import KINDS, RECORDED, Card, Figures

VLLM = KINDS["vllm-recorded"](Figures())[0] | {"/metrics": RECORDED.read_bytes(), "/health": b""}


def timed(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def gpu(stack, folder):
    if not (nvitop := shutil.which(os.environ.get("NVITOP", "nvitop"))):
        sys.exit("nvitop is not on PATH; set NVITOP to its path")
    built, tree = nvml.build(folder), stack.enter_context(stand_in.vllm(folder, workers=8))
    busy = Scenario(built, folder, *(FakeGpu({pid: 20_000}) for pid in tree.workers)).env
    for name, env in (("2 GPUs and one process", built), ("8 GPUs and a vLLM on them", busy)):

        def run(*command, env=env):
            return timed(lambda: subprocess.run(command, env=os.environ | env, stdout=subprocess.DEVNULL, check=True))

        ours, theirs = zip(*((run(SERVESCOPE, "gpu"), run(nvitop, "--once")) for _ in range(31)), strict=True)
        yield median(ours) / median(theirs), 1.5, f"servescope gpu against nvitop --once, {name}"


def many_servers(stack, folder):
    urls = stack.enter_context(pages_server.serve(VLLM, 100, 0.2))

    async def polls(count):
        readers, times = [ServerReader(Address.parse(url), 30) for url in urls[:count]], []
        for _ in range(6):
            began, readings = time.perf_counter(), await asyncio.gather(*(reader.read() for reader in readers))
            times.append(time.perf_counter() - began)
            assert all(reading.models[0].kv_usage is not None for reading in readings)
        await asyncio.gather(*(reader.close() for reader in readers))
        return times[0], median(times[1:])

    one, hundred = zip(*((asyncio.run(polls(1)), asyncio.run(polls(100))) for _ in range(3)), strict=True)
    for index, name in enumerate(("the first poll", "a later poll")):
        ratio = median(each[index] for each in hundred) / median(each[index] for each in one)
        yield ratio, 4, f"100 servers against one, {name}"


def tabs(stack, folder):
    mock = stack.enter_context(servers.serve("vllm"))
    live = stack.enter_context(dashboard.serve(folder, mock.url, "--timeout", 30))
    context, scrapes = stack.enter_context(dashboard.chromium()).new_context(), []
    for count in (1, 20):
        while len(context.pages) < count:
            page = context.new_page()
            page.goto(f"{live.url}/", timeout=120_000)  # Diagnosis refreshes too, and spares the browser 80 charts
            expect(page.locator("h1")).to_be_visible(timeout=120_000)
        before = mock.calls.count("GET /metrics")
        page.wait_for_timeout(40_000)
        scrapes.append(mock.calls.count("GET /metrics") - before)
    yield scrapes[1] / scrapes[0], 1.06, "scrapes with 20 tabs against one ({1} and {0} in 40 s)".format(*scrapes)


def fleet(stack, folder):
    def host(number, count):
        cards = [Card(uuid=f"GPU-{number}-{index}") for index in range(count)]
        return KINDS["dcgm"](Figures(gpus=cards))[0]["/metrics"].replace("node-1", f"node-{number}").encode()

    sizes = {10: [8, 2], 1000: [8] * 125}
    pages = {f"/{gpus}/{n}": host(n, count) for gpus, hosts in sizes.items() for n, count in enumerate(hosts)}
    (url,) = stack.enter_context(pages_server.serve(pages | VLLM))
    running = {}
    for gpus, hosts in sizes.items():  # with a server for every four GPUs
        jobs = {"gpus": [f"{url}/{gpus}/{n}?node-{n}" for n in range(len(hosts))]}
        jobs["llm"] = [f"{url}/metrics?llm-{n}" for n in range(math.ceil(gpus / 4))]
        (own := folder / str(gpus)).mkdir()
        scraper = stack.enter_context(prometheus.serve(own, jobs, "15s"))
        live = stack.enter_context(dashboard.serve(own, "--prometheus", scraper.url, "--timeout", 30))
        running[gpus] = scraper, live, sum(map(len, jobs.values()))
    for scraper, _, targets in running.values():
        scraper.wait_for_scrapes(targets, 6)
    page, now = stack.enter_context(dashboard.chromium()).new_page(), time.time()

    def show(gpus, turn):
        """Each turn asks for another moment, so that none is answered from a cache."""
        page.goto(f"{running[gpus][1].url}/fleet?at={write_moment(now - turn)}")
        page.locator("table.fleet").nth(1).wait_for()
        assert page.locator(".chip").inner_text() == f"{gpus:,} GPUs"

    small, large = zip(*([timed(lambda g=g, t=t: show(g, t)) for g in sizes] for t in range(8)), strict=True)
    yield median(large[1:]) / median(small[1:]), 3, "the Fleet page in Chromium, 1,000 GPUs against 10"
    clients = [Prometheus(scraper.url, 30) for scraper, *_ in running.values()]
    small, large = zip(*([timed(lambda c=c: c.targets(now)) for c in clients] for _ in range(7)), strict=True)
    yield median(large) / median(small), None, "its queries alone"


def polls(stack, folder):
    """In a process of its own, which has the NVML double."""
    (url,) = stack.enter_context(pages_server.serve(VLLM))
    code = "import sys; from benchmarks.live import _poll; _poll(*sys.argv[1:])"
    command = [sys.executable, "-c", code, url, folder / "history"]
    looks = json.loads(
        subprocess.run(command, env=os.environ | nvml.build(folder), stdout=subprocess.PIPE, check=True).stdout
    )
    for name, values in zip(("memory", "threads", "descriptors"), zip(*looks, strict=True), strict=True):
        # A poll in progress holds a thread or two, so the least of each stretch is what is compared.
        fifth = len(values) // 5
        early, late = min(values[fifth : 2 * fifth]), min(values[-fifth:])
        counts = "" if name == "memory" else f" ({late} and {early})"
        yield late / early, 1.05 if name == "memory" else 1, f"{name} after 10,000 polls against after 2,000{counts}"


def _poll(url, history):
    """The dashboard's own monitor, on a clock that runs 200 times as fast, so that old readings are dropped."""
    from inspectors.live.history import History
    from inspectors.reports.monitor import Monitor

    real, began = time.time, time.time()
    time.time = lambda: began + (real() - began) * 200
    counts, looks, process = {}, [], psutil.Process()
    heard = Monitor._heard

    def count(monitor, target, reading):
        counts[target] = counts.get(target, 0) + 1
        heard(monitor, target, reading)

    Monitor._heard = count
    monitor = Monitor(30, History(history), interval=0.01)
    monitor.watch([Address.parse(url)])
    while len(counts) < 2 or min(counts.values()) < 10_000:
        time.sleep(0.25)
        looks.append((process.memory_info().rss, threading.active_count(), process.num_fds()))
    assert not monitor.history.problem
    monitor.stop()
    print(json.dumps(looks))


BENCHMARKS = {"gpu": gpu, "servers": many_servers, "tabs": tabs, "fleet": fleet, "polls": polls}


def main():
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"There is no benchmark {unknown.pop()}; name any of: {', '.join(BENCHMARKS)}")
    compileall.compile_dir(Path(inspectors.__file__).parent, quiet=1)
    over = False
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            for ratio, limit, what in BENCHMARKS[name](stack, Path(folder)):
                over |= bool(limit and ratio > limit)
                print(f"{ratio:5.2f} ×  {what}" + (f" (at most {limit})" if limit else ""), flush=True)
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
