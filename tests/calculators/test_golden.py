"""Block counts and parameter counts against vLLM's own code. record_vllm.py records vllm.json."""

import json
from itertools import groupby
from pathlib import Path

import pytest

import inspectors

HERE = Path(__file__).with_name("golden")
CONFIGS = json.loads((HERE / "architectures.json").read_text())
GOLDEN = json.loads((HERE / "vllm.json").read_text())
RUNS = {name: list(runs) for name, runs in groupby(GOLDEN["runs"], lambda run: run["model"])}


def settings(run):
    own = {
        "enable_prefix_caching": run["prefix_caching"],
        "async_scheduling": run["async_scheduling"],
        "disable_hybrid_kv_cache_manager": not run["hybrid_manager"],
    }
    same = {name: run[name] for name in ("max_len", "max_batched_tokens", "max_seqs", "tp", "pp", "kv_dtype")}
    version = {"runtime": "vllm", "runtime_version": GOLDEN["vllm"]}
    return {**version, **same, "block_size": run["requested_block_size"], "set": own}


@pytest.fixture
def config(name, tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(CONFIGS[name]))
    return tmp_path / "model.json"


def test_many_architectures_are_recorded():
    assert len({CONFIGS[name]["architectures"][0] for name in RUNS}) >= 50
    assert sum(map(len, RUNS.values())) == len(GOLDEN["runs"])


@pytest.mark.parametrize("name", RUNS)
def test_blocks_tokens_and_concurrency_are_vllms(name, config):
    for run in RUNS[name]:
        budget = inspectors.kv(config, kv_memory=run["kv_memory"], **settings(run))
        assert (budget.block_size, budget.blocks, budget.tokens) == (run["block_size"], run["blocks"], run["tokens"])
        assert budget.max_concurrency == pytest.approx(run["max_concurrency"])


# vLLM runs StarCoder through the Transformers back end, which barely splits it.
@pytest.mark.parametrize("name", sorted(RUNS.keys() - {"starcoder"}))
def test_weights_on_a_rank_are_close_to_vllms(name, config):
    for run in RUNS[name]:
        if run["pp"] == 1:
            weights = inspectors.shard(config, **settings(run)).ranks[0].weights_bytes
            assert weights == pytest.approx(
                2 * run["parameters"], rel=0.01 if run["tp"] == 1 and not run["encoder_parameters"] else 0.03
            )
