"""PaddlePaddle FastDeploy 2.x."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.versions import Span, release
from inspectors.formats.shell import Command
from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.reading import Kind, Reading, read_launch
from inspectors.runtimes.runtime import Runtime, Trait
from inspectors.runtimes.signature import VERSION, Signature, after, mentions

_FLAGS = {
    Key.MODEL_PATH: "model",
    Key.TP: "tensor_parallel_size tp",
    Key.MAX_SEQ_LEN: "max_model_len",
    Key.MAX_BATCH_SIZE: "max_num_seqs",
    Key.MAX_BATCHED_TOKENS: "max_num_batched_tokens",
    Key.FRACTION: "gpu_memory_utilization",
    Key.BLOCK_SIZE: "block_size",
    Key.POOL_BLOCKS: "num_gpu_blocks_override",
    Key.KV_REUSE: "enable_prefix_caching",
    Key.CHUNKED_CONTEXT: "enable_chunked_prefill",
    Key.SPLIT_ROLE: "splitwise_role",
    Key.QUANTIZATION: "quantization",
}


def _read_launch(command: Command) -> Reading | None:
    is_server = command.program != "fastdeploy" or command.arguments[:1] == ("serve",)
    return read_launch(command, "fastdeploy", _FLAGS) if is_server else None


def _defaults(facts: Facts) -> Iterator[Fact]:
    values = {**USUAL, Key.BLOCK_SIZE: 64, Key.FRACTION: 0.9, Key.MAX_SEQ_LEN: 2048, Key.MAX_BATCH_SIZE: 8}
    if version := release(facts.version):
        values[Key.KV_REUSE] = version >= (2, 3, 0)
    return default_facts("FastDeploy", facts.version, values)


RUNTIME = Runtime(
    id="fastdeploy",
    title="FastDeploy",
    has_pipeline_stages=False,
    signatures=(
        *mentions("FastDeploy", "fastdeploy", packages=("fastdeploy-gpu", "fastdeploy_gpu")),
        Signature("/fastdeploy-cuda-", rf"/fastdeploy-cuda-[\d.]+:(?P<runtime_version>{VERSION})", proves=False),
        after("Launch cache transfer manager, command:", r".*--kv_num_head 0\b", sign=Sign.CACHE_MANAGER_HAS_NO_HEADS),
        after("Reset block num, the total_block_num:", r"(?P<pool_blocks>\d+)"),
        Signature("Failed to launch worker processes", sign=Sign.FOLLOW_ON),
    ),
    commands=dict.fromkeys(("fastdeploy.entrypoints.openai.api_server", "fastdeploy"), _read_launch),
    defaults=_defaults,
    spellings={key: "--" + names.split()[0].replace("_", "-") for key, names in _FLAGS.items()},
    traits={Trait.CACHE_MANAGER_FLOORS_KV_HEADS: Span(before="2.2.0")},
    wants={Kind.MODEL: "the model's config.json, for its shape", Kind.LAUNCH: "the launch command"},
)
