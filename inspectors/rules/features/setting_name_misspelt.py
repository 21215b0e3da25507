"""A setting's name is a near miss of a real one, and the runtime drops it without a message.

Triton's TensorRT-LLM backend ignores a parameter that it does not know. One that resembles no real parameter is normal,
and is not reported. FastDeploy drops a YAML key that is written with dashes.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import fastdeploy, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, rule, warning
from inspectors.facts.topics.launch import OptionsFile
from inspectors.runtimes.releases import releases_of
from inspectors.runtimes.spelling import closest_name
from inspectors.runtimes.triton.parameters import READ_IN

MIN_SIMILARITY = 0.88
MAX_FINDINGS = 10
# The names that the template's variables, other runtimes and the LLM API give to the same settings.
PARAMETER_FOR = {
    "batching_strategy": "gpt_model_type",
    "engine_dir": "gpt_model_path",
    "enable_block_reuse": "enable_kv_cache_reuse",
    "enable_prefix_caching": "enable_kv_cache_reuse",
    "enable_chunked_prefill": "enable_chunked_context",
    "free_gpu_memory_fraction": "kv_cache_free_gpu_mem_fraction",
    "gpu_memory_utilization": "kv_cache_free_gpu_mem_fraction",
    "exclude_input_from_output": "exclude_input_in_output",
}


@rule(
    examples=[
        Example(served(kv_cache_free_gpu_memory_fraction=0.5), expect="Rename it to kv_cache_free_gpu_mem_fraction"),
        Example(
            {"go.sh": fastdeploy("--config a.yaml"), "a.yaml": "max-model-len: 32768\nmax_num_seqs: 32\n"},
            expect="max-model-len is silently ignored",
        ),
        Example({"go.sh": fastdeploy("--config a.yaml"), "a.yaml": "max_model_len: 32768\n"}, expect=None),
        Example(served(team="search", FORCE_CPU_ONLY_INPUT_TENSORS="no"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if subject.runs("tensorrt-llm"):
        yield from _first_misspelt_parameter(Backend.of(subject))
    if subject.runs("fastdeploy"):
        yield from _keys_with_dashes(subject)


def _first_misspelt_parameter(backend: Backend) -> Iterator[Problem]:
    for name, given in backend.parameters.items():
        if name in READ_IN or name == "FORCE_CPU_ONLY_INPUT_TENSORS":
            continue
        meant = PARAMETER_FOR.get(name) or closest_name(name.lower(), READ_IN, MIN_SIMILARITY)
        if meant and meant not in backend.parameters:
            yield warning(
                certainty=LIKELY,
                title=f"The backend has no parameter {name}, and ignores it",
                explanation=f"An unknown key gives no message, so {meant} keeps its default.",
                fix=f"Rename it to {meant}.",
                evidence=[given],
            )
            return


def _keys_with_dashes(subject: Subject) -> Iterator[Problem]:
    flags = releases_of("fastdeploy").flags
    entries = [entry for file in subject.records(OptionsFile) for entry in file.entries]
    dropped = [entry for entry in entries if "-" in entry.spelling and f"--{entry.spelling}" in flags]
    for entry in dropped[:MAX_FINDINGS]:
        yield warning(
            certainty=LIKELY,
            title=f"{entry.spelling} is silently ignored",
            explanation="FastDeploy reads its YAML's keys with underscores, and drops any other without a message.",
            fix=f"Rename it to {entry.name}.",
            evidence=[entry],
            patch=edits.rename(entry, entry.name),
        )
