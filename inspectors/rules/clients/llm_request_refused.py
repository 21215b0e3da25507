"""TensorRT-LLM or Edge-LLM refuses a request for what it holds or lacks.

Examples are a missing output length, several prompts in one request, and an input file of another form.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            failed("request_output_len is not present in the request"),
            expect="The request does not say how many tokens to generate",
        ),
        Example(
            "[15:34:05.597] [ERROR] [llm_inference.cpp:740:main] No valid requests found in input file.",
            expect="The input file is not in the form that llm_inference reads",
        ),
        Example(failed("Invalid gpt_model_type"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/45",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1137",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ClientSign.LLM_REQUEST_REFUSED)
