"""The adapter that a launch or a request names is not there.

Its path is wrong, or it was never loaded under that name. TensorRT-LLM's cache starts empty: the first request for a
task id must carry the adapter's weights.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: Loading lora a failed: No adapter found for /adapters/a",
            expect="vLLM found no adapter at /adapters/a",
        ),
        Example(
            "ValueError: The following requested LoRA adapters are not loaded: ['a']",
            expect="The request names a LoRA adapter that is not loaded",
        ),
        Example(vllm("--enable-lora") + '\n    f"No adapter found for {request.path}"', expect=None),
        Example(vllm("--enable-lora --lora-modules a=/adapters/a"), expect=None),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/issues/30690",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.NOT_FOUND)
