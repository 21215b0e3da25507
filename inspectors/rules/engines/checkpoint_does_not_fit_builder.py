"""The checkpoint's tensors are not those that the builder expects, by name or by shape.

The builder makes an empty model from the checkpoint's config.json and fills it. The finding reads the difference: a
whole multiple points to the tensor-parallel size, a few rows to the vocabulary, and scales to the quantisation.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Problem, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import TENSOR_SHAPE, TENSORS_ABSENT

_SHAPE = "AssertionError: The value updated is not the same shape as the original. Updated: {}, original: {}"
_AGAIN = "Convert again into an empty folder, with this model's own converter from the same version as trtllm-build"
MIN_VOCABULARY = 20_000


def _explain_shapes(subject: Subject) -> tuple[str, str]:
    """The explanation and the fix."""
    given, wanted = ([int(n) for n in re.findall(r"\d+", subject.field(name) or "")] for name in ("given", "wanted"))
    pairs = [(max(a, b), min(a, b)) for a, b in zip(given, wanted, strict=False) if a != b]
    large, small = pairs[0] if pairs else (0, 0)
    if len(pairs) == 1 and small > MIN_VOCABULARY and large < small * 1.5:
        return (
            "The two vocabulary sizes differ: tokens were added to the model, or one side pads it.",
            f"Set vocab_size to {given[0]:,} in the checkpoint's config.json (--vocab_size for build.py). {_AGAIN}, if "
            "that fails.",
        )
    if small and large % small == 0:
        return (
            f"They differ by a factor of {large // small}: the checkpoint was split for another tensor-parallel size, "
            "has other KV heads, or is packed for another quantisation.",
            f"{_AGAIN}, with the --tp_size and quantisation that the engine is to have.",
        )
    return (
        "The builder works out another layer size, such as head_dim or the KV heads, than the model has.",
        f"{_AGAIN}. If that fails too, the model needs a newer release.",
    )


@rule(
    confirmed_by=[TENSOR_SHAPE, TENSORS_ABSENT],
    examples=[
        Example(_SHAPE.format((32016, 4096), (32000, 4096)), expect="Set vocab_size to 32,016"),
        Example(_SHAPE.format((4608, 4096), (2304, 4096)), expect="with the --tp_size and quantisation"),
        Example(_SHAPE.format((6144, 2560), (3840, 2560)), expect="the model needs a newer release"),
        Example(
            "RuntimeError: Required but not provided tensors:{'transformer.layers.0.mlp.fc.weights_scaling_factor'}",
            expect="use quantize.py, which calibrates the scales",
        ),
        Example(
            "RuntimeError: Provided tensor names are different from those expected by the engine.",
            expect="The checkpoint lacks tensors",
        ),
        Example("[TRT-LLM] [W] Provided but not required tensors: {'rotary_inv_freq'}", expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (763, 1109, 1490)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    tensor = subject.field("tensor") or ""
    if subject.symptoms(TENSOR_SHAPE):
        title = f"{tensor or 'A tensor'} has another shape in the checkpoint than the builder expects"
        if (given := subject.field("given")) and (wanted := subject.field("wanted")):
            title = f"{tensor or 'A tensor'} has shape ({given}) in the checkpoint, and the builder expects ({wanted})"
        explanation, fix = _explain_shapes(subject)
    else:
        title = "The checkpoint lacks tensors that the builder needs"
        explanation = "It was converted by another release or another model's converter, or from incomplete weights."
        fix = f"{_AGAIN}."
        if tensor:
            title += f", such as {tensor}"
        if "scal" in tensor or "zero" in tensor:
            explanation = "Its config.json declares a quantisation whose scales the converter did not write."
        if "scal" in tensor:
            fix += " For FP8 or AWQ, use quantize.py, which calibrates the scales."
    folds = earlier_errors(subject, subject.confirmed)
    yield error(title=title, explanation=explanation, fix=fix, evidence=[], folds=folds)
