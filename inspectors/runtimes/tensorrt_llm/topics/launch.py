"""TensorRT-LLM: the flags of `trtllm-serve`, and its YAML."""

import re
from collections.abc import Iterable, Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Fact, Facts
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign, OptionsFile
from inspectors.facts.versions import Span
from inspectors.runtimes.options_files import file_wins, flags_win
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.tensorrt_llm.option_keys import misplaced_keys, misspelt_keys, misspelt_top_keys
from inspectors.runtimes.topic import Topic, foretold

_GONE_IN_1_0 = (
    *("use_cuda_graph", "cuda_graph_padding_enabled", "cuda_graph_batch_sizes", "cuda_graph_max_batch_size"),
    *("kv_cache_dtype", "moe_backend", "enable_overlap_scheduler"),
)
_OF_OTHER_RUNTIMES = "max_model_len gpu_memory_utilization max_num_seqs max_num_batched_tokens"
_EARLY_1_3 = re.compile(r"1\.3\.0rc(?:1[0-6]|\d)(?!\d)")
"""The candidates that came out before a flag was made to win over the YAML."""

_SIGNATURES = (Signature("Usage: trtllm-serve "),)


def _derive(facts: Facts, settings: Settings) -> Iterable[Fact]:
    is_late = Span(since="1.3").covers(facts.releases) and not _EARLY_1_3.match(facts.version or "")
    return flags_win(facts, settings) if is_late else file_wins(facts)


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    version, settings = deployment.version or "", deployment.settings
    releases = Span.of(version)
    gone = ["pytorch_backend_config"] if Span(since="1.0").covers(releases) else []
    gone += _GONE_IN_1_0 if gone and not version.startswith("1.0.0rc") else ()
    for entry in (entry for file in deployment.records_of(OptionsFile) for entry in file.entries):
        if entry.name in gone:
            yield foretold(LaunchSign.KEYWORD_UNKNOWN, entry.evidence, name=entry.name)
    if Span(since="1.0").covers(releases) is not False:
        yield from misspelt_keys(deployment)
        yield from misspelt_top_keys(deployment)
        yield from misplaced_keys(deployment)
    for flag in settings.all(_OF_OTHER_RUNTIMES, Origin.LAUNCH):
        if flag.spelling.startswith("--"):
            yield foretold(LaunchSign.FLAG_UNKNOWN, flag.evidence, words=flag.spelling)


TOPIC = Topic(_SIGNATURES, derive=_derive, predict=_predict)
