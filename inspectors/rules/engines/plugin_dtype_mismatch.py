"""A plugin's data type differs from the checkpoint's.

`--gemm_plugin` and `--gpt_attention_plugin` name the type that the plugin computes in. With float16 on a bfloat16
checkpoint, or the reverse, TensorRT finds no format that both take.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.engines import EngineSign

PLUGIN_TYPES = Message(
    "could not find any supported formats consistent with input/output", sign=EngineSign.PLUGIN_TYPES
)

_BUILD = "python convert_checkpoint.py --model_dir m --dtype bfloat16\ntrtllm-build --checkpoint_dir c --gemm_plugin "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_BUILD + "float16", expect="--gemm_plugin is float16, and the checkpoint is bfloat16"),
        Example(
            "[TRT] [E] PLUGIN_V2_Gemm_0: could not find any supported formats consistent with input/output data types",
            expect="A plugin is given tensors of another data type than it was set up for",
        ),
        Example(_BUILD + "auto", expect=None),
        Example(_BUILD + "bfloat16", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/582"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.PLUGIN_TYPES)):
        return
    name, own = found.detail("name"), found.detail("own")
    quoted = {symptom.evidence for symptom in found.seen}
    yield Problem(
        severity=ERROR if found.logged else WARNING,
        certainty=LIKELY,
        title=f"--{name} is {found.detail('plugin')}, and the checkpoint is {own}"
        if name
        else "A plugin is given tensors of another data type than it was set up for",
        explanation="TensorRT does not cast a plugin's inputs, so the build stops when the types differ.",
        fix=f"Set --gemm_plugin and --gpt_attention_plugin to {own or 'the --dtype of the conversion'}, or to auto.",
        evidence=[*found.seen, found.subject.facts.get(Key.DTYPE, Standing.REQUESTED)],
        patch=[edits.change(flag, own) for flag in subject.settings.of(Origin.BUILD) if flag.evidence in quoted],
    )
