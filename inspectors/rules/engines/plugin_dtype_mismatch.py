"""A plugin's data type differs from the checkpoint's.

`--gemm_plugin` and `--gpt_attention_plugin` name the type that the plugin computes in. With float16 on a bfloat16
checkpoint, or the reverse, TensorRT finds no format that both take.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.builds import BUILDER, for_builds, pending_steps
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Message, Problem, Subject, rule
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.values import Unit, coerce

PLUGIN_TYPES = Message("could not find any supported formats consistent with input/output", certainty=LIKELY)

_BUILD = "python convert_checkpoint.py --model_dir m --dtype bfloat16\ntrtllm-build --checkpoint_dir c --gemm_plugin "


def _plugins_of_another_type(subject: Subject, dtype: Fact | None) -> list[Setting]:
    steps = pending_steps(subject)
    builds = [step for step in steps if step.program == BUILDER]
    # With several conversions, it is not known which one a build reads.
    if not dtype or len(steps) - len(builds) > 1:
        return []
    return [
        step.flags[name]
        for step in builds
        for name in ("gpt_attention_plugin", "gemm_plugin")
        if {coerce(Unit.DTYPE, step.value(name)), dtype.value} == {"float16", "bfloat16"}
    ]


@rule(
    confirmed_by=[PLUGIN_TYPES],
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
    dtype = for_builds(subject).facts.get(Key.DTYPE, Standing.REQUESTED)
    plugins = _plugins_of_another_type(subject, dtype)
    if plugins:
        title = f"--{plugins[0].name} is {coerce(Unit.DTYPE, plugins[0].text)}, and the checkpoint is {dtype}"
        wanted = str(dtype)
    elif subject.confirmed:
        title = "A plugin is given tensors of another data type than it was set up for"
        wanted = "the --dtype of the conversion"
    else:
        return
    yield Problem(
        severity=ERROR if subject.confirmed else WARNING,
        certainty=LIKELY,
        title=title,
        explanation="TensorRT does not cast a plugin's inputs, so the build stops when the types differ.",
        fix=f"Set --gemm_plugin and --gpt_attention_plugin to {wanted}, or to auto.",
        evidence=[*plugins, dtype],
        patch=[edits.change(plugin, wanted) for plugin in plugins],
    )
