"""The checkpoint's tensors are not those that the builder expects, by name or by shape.

The builder makes an empty model from the checkpoint's config.json and fills it. The finding reads the difference: a
whole multiple points to the tensor-parallel size, a few rows to the vocabulary, and scales to the quantisation.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import Fault, fault
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import TENSOR_SHAPE, TENSORS_ABSENT

_SHAPE = "AssertionError: The value updated is not the same shape as the original. Updated: {}, original: {}"
_AGAIN = "Convert again into an empty folder, with this model's own converter from the same version as trtllm-build"
_VOCABULARY = 20_000


def _shapes(found: Fault) -> tuple[str, str]:
    given, wanted = ([int(n) for n in re.findall(r"\d+", found.detail(name))] for name in ("given", "wanted"))
    pairs = [(max(a, b), min(a, b)) for a, b in zip(given, wanted, strict=False) if a != b]
    large, small = pairs[0] if pairs else (0, 0)
    if len(pairs) == 1 and small > _VOCABULARY and large < small * 1.5:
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
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _SHAPE.format((32016, 4096), (32000, 4096)), expect="A tensor has shape (32016, 4096) in the checkpoint"
        ),
        Example(_SHAPE.format((4608, 4096), (2304, 4096)), expect="A tensor has shape (4608, 4096) in the checkpoint"),
        Example(_SHAPE.format((6144, 2560), (3840, 2560)), expect="A tensor has shape (6144, 2560) in the checkpoint"),
        Example(
            "RuntimeError: Required but not provided tensors:{'transformer.layers.0.mlp.fc.weights_scaling_factor'}",
            expect="that the builder needs, such as",
        ),
        Example(
            "RuntimeError: Provided tensor names are different from those expected by the engine.",
            expect="that the builder needs",
        ),
        Example("[TRT-LLM] [W] Provided but not required tensors: {'rotary_inv_freq'}", expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (763, 1109, 1490)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := fault(subject, TENSOR_SHAPE):
        title = (
            f"{found.detail('tensor') or 'A tensor'} has shape ({found.detail('given')}) in the checkpoint, and the "
            f"builder expects ({found.detail('wanted')})"
        )
        explanation, fix = _shapes(found)
        yield error(title=title, explanation=explanation, fix=fix, evidence=found.seen, folds=found.lead_up)
    elif found := fault(subject, TENSORS_ABSENT):
        tensor = found.detail("tensor")
        yield error(
            title="The checkpoint lacks tensors that the builder needs" + f", such as {tensor}" * bool(tensor),
            explanation="Its config.json declares a quantisation whose scales the converter did not write."
            if re.search("scal|zero", tensor)
            else "It was converted by another release or another model's converter, or from incomplete weights.",
            fix=f"{_AGAIN}." + " For FP8 or AWQ, use quantize.py, which calibrates the scales." * ("scal" in tensor),
            evidence=found.seen,
            folds=found.lead_up,
        )
