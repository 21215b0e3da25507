"""Only a file that does not exist is absent. Any other failure of the Hub must not give a size."""

import json

import pytest

import inspectors
from inspectors.formats.safetensors import INDEX
from tests.calculators.test_weights import CONFIG, MIB, TENSORS, safetensors
from tests.helpers import run_json, write
from tests.rigs import hub as rig

QUANT = "hf_quant_config.json"
FP8 = json.dumps({"producer": {"name": "modelopt"}, "quantization": {"quant_algo": "FP8"}}).encode()
HEAD = {"lm_head.weight": 8 * MIB}
WEIGHTS = 2 * 15216 + 64010 + 8 * MIB
SHARDS = {
    INDEX: json.dumps({"weight_map": {"x": "a.safetensors", "y": "b.safetensors"}}).encode(),
    "a.safetensors": safetensors({name: size for name, size in TENSORS.items() if name not in HEAD}),
    "b.safetensors": safetensors(HEAD),
}


@pytest.fixture
def hub(tmp_path):
    with rig.serve({"config.json": CONFIG.encode()}, tmp_path) as running:
        yield running


def kv(hub, *words):
    return run_json("kv", "hf://org/tiny", "--gpu", "L4", *words, env=hub.env)


@pytest.mark.parametrize(
    "files",
    [
        {"model.safetensors": safetensors(TENSORS | HEAD)},
        {"model.safetensors": safetensors(TENSORS | HEAD | {"x" * 200_000: 0})},
        SHARDS,
    ],
    ids=["one file", "a long header", "shards"],
)
def test_only_configs_and_headers_are_fetched_and_nothing_is_cached(hub, files, tmp_path):
    hub.files |= files
    budget = kv(hub)[1]
    assert (budget["weights_bytes"], budget["weights_from"]) == (WEIGHTS, "the safetensors headers")
    assert hub.sent < MIB
    assert not [path for path in tmp_path.rglob("*") if "tiny" in str(path)]


def test_a_model_that_does_not_exist(hub):
    status, refusal = run_json("kv", "hf://org/absent", env=hub.env)
    assert (status, "hf://org/absent: the Hub has no such model" in refusal["error"]) == (2, True)


def test_files_that_do_not_exist_are_absent(hub):
    status, plain = kv(hub)
    hub.files[QUANT] = FP8
    assert status == 0 and kv(hub)[1]["weights_bytes"] < plain["weights_bytes"]


@pytest.mark.parametrize(
    ("name", "status"),
    [
        *((QUANT, status) for status in (401, 403, 429, 500, 503)),
        *((name, 403) for name in ("config.json", "generation_config.json", INDEX, "b.safetensors")),
        ("model.safetensors", 401),
    ],
)
def test_a_refused_file_gives_no_size(hub, name, status):
    hub.files |= SHARDS | {QUANT: FP8}
    hub.overrides[name] = lambda handler: handler.reply(status)
    code, budget = kv(hub)
    assert (code, budget["weights_bytes"]) == (2, None)
    assert f"the Hub answered {status} for its {name}" in budget["error"]


def test_a_redirect_is_followed_and_a_file_that_its_storage_lacks_is_not_absent(hub):
    hub.overrides["model.safetensors"] = lambda handler: handler.reply(302, Location="/org/tiny/resolve/main/stored")
    hub.files["stored"] = safetensors(TENSORS | HEAD)
    assert kv(hub)[1]["weights_bytes"] == WEIGHTS
    hub.overrides["stored"] = lambda handler: handler.reply(404)
    assert "answered 404 for its model.safetensors" in kv(hub)[1]["error"]


def test_a_refused_file_fails_the_source(hub):
    hub.overrides[QUANT] = lambda handler: handler.reply(403)
    status, report = run_json("check", "hf://org/tiny", env=hub.env)
    assert (status, [source["status"] for source in report["sources"]]) == (2, ["failed"])


@pytest.mark.parametrize("name", [QUANT, INDEX, "model.safetensors"])
def test_a_damaged_file_gives_no_size(hub, name):
    hub.files[name] = FP8[:30]
    status, budget = kv(hub)
    assert (status, name in budget["error"]) == (2, True)


@pytest.mark.parametrize("model", ["", "config.json"], ids=["folder", "config"])
def test_a_damaged_quantisation_config_on_disk_gives_no_size(tmp_path, model):
    write(tmp_path, {"config.json": CONFIG, QUANT: FP8[:30]})
    with pytest.raises(inspectors.InputError, match=QUANT):
        inspectors.kv(tmp_path / model, gpu="L4")


def test_a_passing_failure_is_tried_again(hub):
    def fail_once(handler):
        del hub.overrides["config.json"]
        handler.reply(503, **{"Retry-After": "0"})

    hub.overrides["config.json"] = fail_once
    assert kv(hub)[0] == 0


def test_a_rate_limit_that_would_outlast_the_timeout_is_not_waited_for(hub):
    hub.overrides[QUANT] = lambda handler: handler.reply(429, **{"Retry-After": "3000"})
    status, budget = kv(hub, "--timeout", "2000")
    assert (status, "answered 429" in budget["error"]) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        "check hf://org/tiny",
        "share hf://org/tiny -o report.md",
        "diff hf://org/tiny hf://org/tiny",
        "kv hf://org/tiny",
        "kv Qwen3-8B --runtime vllm --gpu L4 --beside hf://org/tiny",
        "shard hf://org/tiny",
        "plan hf://org/tiny --gpu L4",
    ],
)
def test_a_reply_that_never_ends_is_given_up_on(hub, command, tmp_path):
    def drip(handler):
        handler.reply(b"", length=10**9)
        while not hub.port.closing.wait(0.05):
            handler.wfile.write(b" ")

    hub.files |= SHARDS
    hub.overrides["b.safetensors"] = drip
    status, answer = run_json(*command.split(), "--timeout", "1", env=hub.env, cwd=tmp_path)
    assert (status, "did not give all its files within 1 s" in json.dumps(answer)) == (2, True)
