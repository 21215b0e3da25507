"""The answer begins with the prompt.

TensorRT-LLM's Triton backend returns the prompt's tokens before the new ones unless `exclude_input_in_output` is true.
Triton's vLLM backend takes the same name as a field of each request.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import completion, line
from inspectors.diagnosis.rule import INFO, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api

_ASK = line(text_input="Name the largest ocean.", max_tokens=20)
_ECHO = line(text_output="<s> Name the largest ocean.\nThe Pacific.")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            pbtxt(exclude_input_in_output="${exclude_input_in_output}") + _ASK + _ECHO,
            expect="The answer repeats the prompt",
        ),
        Example(_ASK + _ECHO, expect="The answer repeats the prompt"),
        Example(_ASK + line(text_output="The Pacific."), expect=None),
        Example(
            line(prompt="Name the largest ocean.", echo=True) + completion("Name the largest ocean. The Pacific."),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    echo = next((each for each in exchanges(subject) if each.echoed and each.reply.api is Api.GENERATE), None)
    if not echo or subject.facts.flag(Key.EXCLUDE_INPUT):
        return
    written = subject.settings.get("exclude_input_in_output", Origin.PARAMETER)
    if any(model.backend == "vllm" for model in subject.deployment.models):  # its config has no such parameter
        fix, edit = 'Send "exclude_input_in_output": true with each request.', None
    else:
        fix = "Set exclude_input_in_output to true in the tensorrt_llm model's config.pbtxt, and reload the model."
        edit = subject.set(Key.EXCLUDE_INPUT, True)
    yield Problem(
        severity=INFO if echo.rambles or echo.is_nan or echo.is_gibberish else WARNING,
        certainty=LIKELY,
        title="The answer repeats the prompt, because exclude_input_in_output is not true",
        explanation="By default the backend returns the input tokens in front of the generated ones.",
        fix=fix,
        evidence=[echo.reply.evidence, echo.request.evidence if echo.request else None, written],
        patch=edit,
    )
