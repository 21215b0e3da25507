"""FastDeploy's API server: reading its command, and writing it."""

import json
import re

from inspectors.calculators.job import Job
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div
from inspectors.formats.shell import Command
from inspectors.runtimes.launching import GPUS_IN_A_NODE, chosen_options, command, dashed, several
from inspectors.runtimes.reading import Reading
from inspectors.runtimes.server_commands import read_server

FLAGS = {
    Key.MODEL_PATH: "model",
    Key.TP: "tensor_parallel_size tp",
    Key.DP: "data_parallel_size dp",
    Key.EP_ON: "enable_expert_parallel",
    Key.MAX_SEQ_LEN: "max_model_len",
    Key.MAX_BATCH_SIZE: "max_num_seqs",
    Key.MAX_BATCHED_TOKENS: "max_num_batched_tokens",
    Key.FRACTION: "gpu_memory_utilization",
    Key.BLOCK_SIZE: "block_size",
    Key.FORCED_BLOCKS: "num_gpu_blocks_override",
    Key.PREFILL_RATIO: "kv_cache_ratio",
    Key.KV_REUSE: "enable_prefix_caching",
    Key.CHUNKED_CONTEXT: "enable_chunked_prefill",
    Key.SPLIT_ROLE: "splitwise_role",
    Key.QUANTIZATION: "quantization",
}
ENVIRONMENT = {Key.V1: "ENABLE_V1_KVCACHE_SCHEDULER"}
_SERVER, _SERVERS = (f"fastdeploy.entrypoints.openai.{name}" for name in ("api_server", "multi_api_server"))
_PASSED_ON = (Key.MAX_SEQ_LEN, Key.MAX_BATCH_SIZE, Key.FRACTION, Key.BLOCK_SIZE, Key.FORCED_BLOCKS, Key.PREFILL_RATIO)
_ONLINE = {"fp8": "block_wise_fp8", "fp8-block": "block_wise_fp8", "int8": "wint8", "int4": "wint4"}


def _read_launch(call: Command) -> Reading | None:
    is_server = call.program != "fastdeploy" or call.arguments[:1] == ("serve",)
    if not is_server or not (reading := read_server(call, "fastdeploy", FLAGS)):
        return None
    reading.add_environment(call, ENVIRONMENT)
    if (option := call.option("swap_space")) and option.value and "$" not in option.value:
        reading.add(Key.HOST_CACHE, f"{option.value} GiB", Standing.CONFIGURED, option.evidence, option.spelling)
    if (option := call.option("quantization")) and "{" in (option.value or ""):
        parts = dict(re.findall(r'"(\w+)_quant_type"\s*:\s*"(\w+)"', option.value or ""))
        reading.drop(Key.QUANTIZATION)
        if weights := parts.get("moe") or parts.get("dense"):
            reading.add(Key.QUANTIZATION, weights, Standing.CONFIGURED, option.evidence, option.spelling)
        if cache := parts.get("kv_cache"):  # every quantised type is budgeted at one byte
            reading.add(Key.KV_DTYPE, "int8" if "int" in cache else "fp8", Standing.CONFIGURED, option.evidence)
    return reading


COMMANDS = dict.fromkeys((_SERVER, _SERVERS, "fastdeploy"), _read_launch)


def _quantization(job: Job) -> str | None:
    asked, cache = job.facts.get(Key.QUANTIZATION, Standing.CHOSEN), job.facts.get(Key.KV_DTYPE, Standing.CHOSEN)
    weights = _ONLINE.get(str(asked), str(asked) if str(asked).startswith("wint") else None)
    if not cache or cache.value != "fp8":
        return weights
    parts = {"dense_quant_type": weights, "moe_quant_type": weights} if weights else {}
    return json.dumps({"quantization": "mix_quant", **parts, "kv_cache_quant_type": "block_wise_fp8"})


def launch(job: Job, model: str) -> str:
    facts, layout, flags, latent = job.facts, job.layout, dashed(FLAGS), job.geometry.latent
    nodes = ceil_div(layout.gpus, GPUS_IN_A_NODE)
    backend = f"FD_ATTENTION_BACKEND={'DSA' if latent.index_size else 'MLA'}_ATTN " if latent else ""
    # The default max batched tokens is refused when it is larger than all sequences together.
    step = facts.count(Key.MAX_BATCHED_TOKENS)
    limit = (facts.count(Key.MAX_SEQ_LEN) or 0) * (facts.count(Key.MAX_BATCH_SIZE) or 0)
    step = min(step, limit) if step and (step > limit or facts.stated(Key.MAX_BATCHED_TOKENS)) else None

    def ports(first: int, count: int) -> str:
        return ",".join(str(first + index) for index in range(count))

    local = ceil_div(layout.dp, nodes)
    servers = [("--num-servers", local), ("--ports", ports(8000, local)), ("--metrics-ports", ports(8100, local))]
    text = command(
        f"{backend}python -m {_SERVERS if layout.dp > 1 else _SERVER}",
        [*servers, ("--args", True), ("--engine-worker-queue-port", ports(8200, local))] if layout.dp > 1 else [],
        [(flags[Key.MODEL_PATH], model), (flags[Key.TP], layout.tp), (flags[Key.DP], several(layout.dp))],
        [(flags[Key.EP_ON], layout.ep > 1), (flags[Key.QUANTIZATION], _quantization(job))],
        chosen_options(facts, flags, *_PASSED_ON),
        [(flags[Key.MAX_BATCHED_TOKENS], step)],
    )
    if layout.tp > GPUS_IN_A_NODE:
        text += " \\\n  --no-enable-prefix-caching --disable-custom-all-reduce"
        text += """ \\\n  --graph-optimization-config '{"use_cudagraph": false}'"""
    if job.kv_dtype == "int8":
        text = f"# An INT8 cache cannot be asked for here: the checkpoint must have been quantised with one.\n{text}"
    return text if nodes == 1 else f'# On each of {nodes} nodes.\n{text} \\\n  --ips "$NODE_ADDRESSES"'
