"""Figures from samples alone, as a page or Prometheus gives them."""

from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.facts.live.readings import EXPORTER, Latency, LiveModel
from inspectors.formats.metrics import MetricsParser, Sample
from inspectors.live.servers.endpoints import allowed_calls
from inspectors.runtimes.live_interface import live_interfaces
from inspectors.runtimes.live_servers import server_from_samples, wanted_names
from tests.live.test_runtimes import BUSY, WORK
from tests.rigs.replies import KINDS, RECORDED, Card, Figures

RUNTIMES = {"trtllm": "tensorrt-llm", "dcgm": EXPORTER}


def samples_of(kind, **figures):
    main, other = KINDS[kind](Figures(**BUSY | WORK | {"latencies": {0.3: 20}, "gpus": [Card()]} | figures))
    page = (other or main).get("/prometheus/metrics") or (other or main)["/metrics"]
    return MetricsParser().parse(page if isinstance(page, str) else page.read_text())


def server_of(samples):
    return server_from_samples("here", 5.0, MetricsParser().parse(samples) if isinstance(samples, str) else samples)


def relabelled(samples, **labels):
    return [sample._replace(labels=sample.labels | labels) for sample in samples]


@pytest.mark.parametrize("kind", KINDS)
def test_prometheus_gives_what_the_page_does(kind):
    samples, family = samples_of(kind), kind.partition("-")[0]
    stored = relabelled(samples, job="llm", instance="h:1", pod="llama-0", namespace="prod")
    stored = [sample._replace(name=sample.name.replace(":", "_")) for sample in stored]
    server = server_of(samples)
    assert server.runtime == RUNTIMES.get(family, family)
    assert server_of(sample for sample in stored if sample.name in wanted_names()) == server


@pytest.mark.parametrize("kind", ["vllm", "sglang", "fastdeploy", "trtllm-serve", "triton"])
def test_a_renamed_gauge_is_unknown(kind):
    words = ("usage", "utilization", "block", "waiting", "queue", "nv_trt_llm")
    renamed = [s._replace(name=f"{s.name}_v2") if any(map(s.name.count, words)) else s for s in samples_of(kind)]
    model = server_of(renamed).models[-1]
    assert (model.kv_usage, model.waiting_requests, model.success_count, model.unused) == (None, None, 20, False)


def test_sglang_hits_are_0_until_the_first_but_unknown_under_another_name():
    assert server_of(samples_of("sglang", reused_tokens=0)).models[0].reuse_hits == 0
    model = server_of([sample for sample in samples_of("sglang") if "cached" not in sample.name]).models[0]
    assert (model.reuse_hits, model.reuse_rate) == (None, 0.2)


def test_sglang_0_5_6_has_a_capacity_but_still_counts_retractions_by_request():
    page = "sglang:max_total_num_tokens 9000\nsglang:num_retractions_sum 7\n"
    assert server_of(page).models[0].preemptions == 7


def test_sglang_counts_by_priority_are_not_added_to_their_total():
    page = "".join(f'sglang:num_queue_reqs{{priority="{p}"}} {count}\n' for p, count in (("", 5), (0, 2), (9, 3)))
    assert server_of(page).models[0].waiting_requests == 5


@pytest.mark.parametrize(("rate", "expected"), [({"reuse": False}, None), ({}, 0.2)])
def test_v0_writes_minus_one_for_no_hit_rate(rate, expected):
    assert server_of(samples_of("vllm-0.6", **rate)).models[0].reuse_rate == expected


@pytest.mark.parametrize(("answered_500", "expected"), [(0, 3), (3, 3), (8, 8)])
def test_a_vllm_error_that_was_answered_with_500_counts_once(answered_500, expected):
    samples = samples_of("vllm", dp=2, failures=answered_500, cancelled=0)
    errors = {"model_name": "org/llama", "engine": "1", "finished_reason": "error"}
    samples = [sample._replace(value=3) if sample.labels == errors else sample for sample in samples]
    assert server_of(samples).models[0].failure_count == expected


@pytest.mark.parametrize(
    ("labels", "tokens"),
    [({"kv_cache_size_tokens": "7100"}, 7100), ({"kv_cache_size_tokens": "None", "mamba_block_size": "4096"}, None)],
)
def test_a_hybrids_blocks_are_given_no_size(labels, tokens):
    model = server_of(relabelled(samples_of("vllm"), **labels)).models[0]
    assert (model.kv_max_blocks, model.kv_block_size, model.kv_max_tokens) == (1000, None, tokens)


def test_usage_as_a_percentage_is_not_taken_for_a_share():
    assert server_of(samples_of("vllm", kv_usage=75.0)).models[0].kv_usage is None


def test_other_programs_metrics_are_no_server():
    server = server_of('http_requests_total{status="200"} 4\nrequest_success_total 2\nprocess_start_time_seconds 1\n')
    assert (server.runtime, server.models, len(server.problems)) == (None, [], 1)


def test_mig_slices_blanks_and_gpus_that_pods_share():
    whole, sliced = 'gpu="0",UUID="GPU-z",modelName="A100"', 'gpu="1",UUID="GPU-a",modelName="A100"'
    lines = [f'DCGM_FI_DEV_FB_{part}{{{whole},pod="{pod}"}} 100' for part in ("USED", "FREE") for pod in "ab"]
    lines += [f"DCGM_FI_DEV_GPU_TEMP{{{whole}}} 2147483634", f"DCGM_FI_DEV_POWER_USAGE{{{whole}}} 140737488355328"]
    lines += [f"DCGM_FI_DEV_GPU_UTIL{{{whole}}} 9223372036854775794", f"DCGM_FI_DEV_GPU_TEMP{{{sliced}}} 60"]
    for instance, used in ((10, 2147483632), (2, 7)):
        labels = f'{sliced},GPU_I_PROFILE="3g.40gb",GPU_I_ID="{instance}"'
        lines += [f"DCGM_FI_DEV_FB_USED{{{labels}}} {used}", f"DCGM_FI_DEV_FB_FREE{{{labels}}} 3"]
        lines += [f"DCGM_FI_PROF_GR_ENGINE_ACTIVE{{{labels}}} 0.5"]
    first, second, third = server_of("\n".join(lines) + "\n").machine.gpus
    assert (first.total_bytes, first.temperature_c, first.power_w, first.utilization) == (200 << 20, None, None, None)
    assert (second.label, second.total_bytes) == ("GPU 1 slice 2: 3g.40gb", 10 << 20)
    assert (second.utilization, second.temperature_c) == (0.5, 60)
    assert (third.slice, third.status, third.used_bytes) == ("10: 3g.40gb", "partial", None)


def test_an_exporters_figures_mean_what_nvmls_do():
    fields = {"POWER_MGMT_LIMIT": 700, "ENFORCED_POWER_LIMIT": 500, "CLOCKS_EVENT_REASONS": 0x48, "FB_USED": 1}
    fields |= {"ROW_REMAP_PENDING": 1, "ROW_REMAP_FAILURE": 0}
    samples = [Sample(f"DCGM_FI_DEV_{name}", {"UUID": "GPU-a"}, value) for name, value in fields.items()]
    (gpu,) = server_of(samples).machine.gpus
    assert (gpu.power_limit_w, gpu.throttled, gpu.faults) == (500, ("heat",), ("a memory repair is pending",))


def test_the_zero_that_triton_writes_for_unknown_power():
    assert server_of(samples_of("triton", gpus=[Card(power=0)])).machine.gpus[0].power_w is None


def test_models_ranks_buckets_and_text_are_bounded():
    many = server_of([Sample("nv_inference_request_success", {"model": f"m{n}"}, 1) for n in range(1500)])
    assert (len(many.models), many.problems) == (1000, ["only the first 1,000 of its 1,500 models are read"])
    labels = {"model_name": "\x1b[31mhf_" + "a" * 30 + " " + "x" * 5000}
    samples = [Sample("vllm:num_requests_running", labels | {"engine": str(n)}, 1) for n in range(500)]
    for bound in (*range(999), "+Inf"):
        samples.append(Sample("vllm:e2e_request_latency_seconds_bucket", labels | {"le": str(bound)}, 1))
    (model,) = server_of(samples).models
    assert (model.active_requests, len(model.ranks), len(model.latencies[Latency.REQUEST].bounds)) == (500, 256, 100)
    assert (model.name[:6], len(model.name)) == ("*** xx", 200)


LABELS = "model model_name version engine dp_rank le quantile UUID gpu GPU_I_ID block_size num_gpu_blocks engine_type"
TEXTS = st.sampled_from(["", "0", "1", "+Inf", "nan", "None", "²", "9" * 5000, "-3"])


@given(
    st.sampled_from(list(KINDS)),
    st.lists(st.tuples(st.integers(0, 999), st.dictionaries(st.sampled_from(LABELS.split()), TEXTS), st.floats())),
)
def test_damaged_samples_give_figures_in_range(kind, damage):
    samples = samples_of(kind)
    for place, labels, value in damage:
        sample = samples[place % len(samples)]
        samples[place % len(samples)] = sample._replace(labels=sample.labels | labels, value=value)
    for model in server_of(samples).models:
        assert 0 <= (model.kv_usage or 0) <= 1
        numbers = [value for one in fields(model) if isinstance(value := getattr(model, one.name), int)]
        assert all(0 <= number < 2**63 for number in numbers)


@pytest.mark.parametrize("runtime", live_interfaces())
def test_an_interface_names_only_fields_that_exist_and_calls_that_are_allowed(runtime):
    live = live_interfaces()[runtime]
    assert replace(LiveModel("m"), **dict.fromkeys(live.measures)) == LiveModel("m")
    paths = [live.metrics_path, live.health_path, *(live.details.paths if live.details else ())]
    assert {f"GET {path}" for path in paths if path} <= allowed_calls(runtime)


def test_a_parser_that_remembers_series_gives_what_a_new_one_does():
    page, parser = RECORDED.read_text() + "vllm:num_requests_running\t4 17\n", MetricsParser(wanted_names())
    for text in (page, page, page.replace(" 7.0\n", " 8.0 1700000000\n"), page.replace(" 0.0\n", " x\n")):
        parser.next_page()
        assert parser.parse(text) == [sample for sample in MetricsParser().parse(text) if sample.name in wanted_names()]


@pytest.mark.parametrize(
    ("series", "what"),
    [
        ('vllm:num_requests_running{model_name="m",engine="NUMBER"} 1', "ranks"),
        ('DCGM_FI_DEV_FB_USED{gpu="NUMBER",UUID="GPU-NUMBER"} 1', "GPUs"),
    ],
)
def test_what_is_past_a_limit_is_a_problem(series, what):
    page = "".join(f"{series}\n".replace("NUMBER", str(number)) for number in range(257))
    assert server_of(page).problems == [f"it has more than 256 {what}, which is the limit"]
