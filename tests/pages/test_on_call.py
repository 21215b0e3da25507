"""The GPUs, Servers and Fleet pages against running stand-ins, the NVML double and a real Prometheus."""

import re
import time

from playwright.sync_api import expect

from inspectors.diagnosis.examples.common import model_config
from inspectors.formats.moments import write_moment
from inspectors.live.history import History
from tests.helpers import write
from tests.live.test_watching import FULL, until
from tests.pages.test_pages import go
from tests.rigs import dashboard, prometheus, servers, stand_in
from tests.rigs.dashboard import settle, visit
from tests.rigs.nvml import FakeGpu, Scenario
from tests.rigs.replies import Card
from tests.rigs.servers import BUSY

PATIENT = ("--timeout", 20)


def test_from_a_full_gpu_to_a_verdict_in_one_click(page, stack, gpus, tmp_path):
    model = write(tmp_path / "model", {"config.json": model_config()})
    mock = stack.enter_context(servers.serve("vllm", model=str(model), blocks=25_600, kv_usage=0.2, running=3))
    stack.enter_context(servers.working((mock, BUSY)))
    process = stack.enter_context(stand_in.vllm(tmp_path, model, mock=mock))
    env = Scenario(gpus, tmp_path, FakeGpu({process.workers[0]: 76_000}, total=81_559)).env
    live = stack.enter_context(dashboard.serve(tmp_path, *PATIENT, env=env))

    expect(visit(page, f"{live.url}/gpus").locator("h1")).to_contain_text("GPU 0 is 93% used: vLLM holds")
    assert not mock.calls
    page.get_by_role("button", name="Watch this server").click()
    expect(page.locator("h1")).to_contain_text("GPU 0 is 93% used, of which 40 GiB is idle KV cache: normal")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Weights (estimated)")
    mock.set(**FULL)
    expect(page.locator("h1")).to_contain_text("GPU 0 is 93% used, and vLLM is drowning")
    assert "Traceback" not in live.log.read_text()


def test_a_healthy_and_a_drowning_server_get_their_verdicts_in_one_click(page, stack, gpus, tmp_path):
    model = write(tmp_path / "model", {"config.json": model_config()})
    loads = {"kv_usage": 0.2, "running": 3}, FULL
    mocks = [stack.enter_context(servers.serve("vllm", model=str(model), blocks=25_600, **load)) for load in loads]
    stack.enter_context(servers.working(*((mock, BUSY) for mock in mocks)))
    processes = [
        stack.enter_context(stand_in.vllm(write(tmp_path / str(n), {"a": ""}), model, mock=mock))
        for n, mock in enumerate(mocks)
    ]
    env = Scenario(gpus, tmp_path, *(FakeGpu({each.workers[0]: 77_500}, total=81_559) for each in processes)).env
    live = stack.enter_context(dashboard.serve(tmp_path, *PATIENT, env=env))

    expect(visit(page, f"{live.url}/gpus").get_by_text("on GPU 1")).to_be_visible()
    page.get_by_role("button", name="Watch these 2 servers").click()
    expect(page.locator("h1")).to_contain_text("GPU 1 is 95% used, and vLLM is drowning")
    expect(page.locator(".brief").filter(has_text="GPU 0 is 95% used")).to_contain_text("normal")
    expect(visit(page, f"{live.url}/compare").locator("h1")).not_to_contain_text("Sequence length")

    page.get_by_role("button", name="Remove").nth(2).click()  # the second server's address
    expect(page.locator(".entry")).to_have_count(3)
    expect(visit(page, f"{live.url}/gpus").locator("h1")).to_contain_text("the server on GPU 1 is not watched")
    expect(page.locator("h1 .badge.unknown")).to_be_visible()


def test_a_dead_server_keeps_its_tile_and_a_log_is_followed(page, stack, tmp_path):
    good, bad = (stack.enter_context(servers.serve(kind, kv_usage=0.25)) for kind in ("sglang", "vllm"))
    log = write(tmp_path, {"server.log": "INFO vLLM API server version 0.32.0\n"}) / "server.log"
    live = stack.enter_context(dashboard.serve(tmp_path, good.url, bad.url, log, *PATIENT))
    expect(visit(page, f"{live.url}/servers").locator(".tail")).to_contain_text("API server version")

    log.rename(tmp_path / "server.log.1")
    log.write_text("<b>ERROR</b> torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n")
    bad.down()
    expect(page.locator("h1")).to_contain_text(f"{bad.url} is down")
    expect(page.locator("a.tile")).to_have_text([re.compile(r"down.*25% used, as it was \d.* ago"), re.compile("idle")])
    expect(page.locator(".tail")).to_contain_text(re.compile("rotated.*<b>ERROR</b>"))
    expect(page.get_by_text("In the new lines")).to_contain_text("memory")
    page.locator("a.tile").last.click()
    expect(page.locator("h1")).to_contain_text("SGLang is idle")


def test_history_is_kept_with_no_tab_open_and_outlives_a_kill(page, stack, tmp_path):
    mock = stack.enter_context(servers.serve("vllm", **FULL))
    stack.enter_context(servers.working((mock, BUSY)))
    flags = (mock.url, "--history", tmp_path / "kept.db", *PATIENT)
    with dashboard.serve(tmp_path, *flags) as first:
        history = History(tmp_path / "kept.db")
        stack.callback(history.close)
        (episode,) = until(lambda: history.episodes(mock.url, 0, time.time()))
        first.process.kill()
    mock.set(kv_usage=0.1, waiting=0)

    second = stack.enter_context(dashboard.serve(tmp_path, *flags))
    expect(visit(page, f"{second.url}/servers?span=1h").locator("h1")).to_contain_text("vLLM is serving")
    expect(page.get_by_role("row").filter(has_text="cache-full-with-queue")).to_contain_text("9 waiting")
    page.get_by_role("textbox", name="Moment").fill(write_moment(episode.ended + 1)[-8:])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("vLLM is drowning")
    expect(page.get_by_text("As recorded")).to_be_visible()
    settle(page).get_by_role("link", name="Back to now").click()
    expect(page.locator("h1")).to_contain_text("vLLM is serving")
    expect(visit(page, f"{second.url}/gpus?at=soon").locator(".notice")).to_contain_text("'soon' is not a time")
    assert "Traceback" not in second.log.read_text()


def test_the_fleet_is_ranked_and_each_one_opens(page, stack, tmp_path):
    well, full = (stack.enter_context(servers.serve("vllm", **load)) for load in ({"kv_usage": 0.1}, FULL))
    host = stack.enter_context(servers.serve("dcgm", gpus=[Card(ecc_uncorrected=3)]))
    stack.enter_context(servers.working((well, BUSY), (full, BUSY)))
    jobs = {"llm": [f"{well.url}?a", f"{full.url}?<b>b"], "gpus": [host.url]}
    running = stack.enter_context(prometheus.serve(tmp_path, jobs))
    live = stack.enter_context(dashboard.serve(tmp_path, "--prometheus", running.url, *PATIENT))
    running.wait_for_scrapes(3, 13)

    expect(visit(page, f"{live.url}/fleet").locator("h1")).to_contain_text("1 of 2 servers and 1 of 1 host need you")
    page.locator("table.fleet").first.get_by_role("link", name="<b>b").click()
    expect(page.locator("h1")).to_contain_text("vLLM is drowning")
    expect(page.locator(".brief").first).to_contain_text("cache-full-with-queue")
    go(settle(page), "Fleet").get_by_role("link", name="node-1").click()
    expect(page.locator("h1")).to_contain_text("3 uncorrected ECC errors")
    expect(visit(page, f"{page.url}&span=1h").locator(".js-plotly-plot")).to_have_count(3)
    assert "Traceback" not in live.log.read_text()
