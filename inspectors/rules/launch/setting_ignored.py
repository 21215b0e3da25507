"""A setting is accepted and has no effect.

FastDeploy drops a YAML key that is written with dashes, and from 2.2 does not use `--kv-cache-ratio`. In TensorRT-LLM
before 1.1, a YAML's `kv_cache_config` discards the memory fraction that a flag gave.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import written
from inspectors.diagnosis.rule import INFO, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.launch import LaunchNotice

_FASTDEPLOY = "pip install fastdeploy-gpu==2.3.0\npython -m fastdeploy.entrypoints.openai.api_server --model m "
_TRT = "pip install tensorrt-llm==1.0.0\ntrtllm-serve a/b --kv_cache_free_gpu_memory_fraction 0.5 --config a.yaml\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            {"go.sh": _FASTDEPLOY + "--config a.yaml\n", "a.yaml": "max-model-len: 32768\nmax_num_seqs: 32\n"},
            expect="max-model-len is silently ignored",
        ),
        Example(_FASTDEPLOY + "--kv-cache-ratio 0.8", expect="--kv-cache-ratio is silently ignored"),
        Example(
            {"go.sh": _TRT, "a.yaml": "kv_cache_config:\n  dtype: fp8\n"},
            expect="--kv_cache_free_gpu_memory_fraction is silently ignored",
        ),
        Example({"go.sh": _FASTDEPLOY + "--config a.yaml\n", "a.yaml": "max_model_len: 32768\n"}, expect=None),
        Example({"go.sh": _TRT, "a.yaml": "kv_cache_config:\n  free_gpu_memory_fraction: 0.5\n"}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for symptom in subject.symptoms(LaunchNotice.SETTING_IGNORED)[:10]:
        details = symptom.details
        yield Problem(
            severity=INFO if "harmless" in details else WARNING,
            certainty=LIKELY,
            title=f"{details['name']} is silently ignored",
            explanation=details["why"],
            fix=details["fix"],
            evidence=[symptom],
            patch=edits.rename(written(subject, details["name"]), details["rename"]) if "rename" in details else None,
        )
