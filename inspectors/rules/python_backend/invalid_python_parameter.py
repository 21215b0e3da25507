"""`FORCE_CPU_ONLY_INPUT_TENSORS` is neither `yes` nor `no`.

The Python backend takes no other spelling, not even `true` or `false`.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

CPU_SWITCH_INVALID = Message(
    Wording("Incorrect value for FORCE_CPU_ONLY_INPUT_TENSORS: ", then="'?(?P<written>[^']*)"),
    runtime="triton",
    sign=ConfigSign.CPU_SWITCH_INVALID,
)


def _respell(symptom: Symptom) -> edits.Edit | None:
    words = {"yes": ("true", "yes", "1", "on"), "no": ("false", "no", "0", "off")}
    meant = next((word for word, slips in words.items() if symptom.details["written"].lower() in slips), None)
    return edits.Edit(symptom.evidence, r"""(string_value\s*:\s*["'])\w+""", rf"\g<1>{meant}") if meant else None


_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.CPU_SWITCH_INVALID: Advice(
        ('FORCE_CPU_ONLY_INPUT_TENSORS is "{written}" in {model}', "FORCE_CPU_ONLY_INPUT_TENSORS is empty in {model}"),
        'The Python backend takes only "yes" or "no", and does not load the model.',
        'Set it to "no" to let inputs stay on the GPU, or to "yes".',
        _respell,
        sure=True,
    )
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            pbtxt("python", FORCE_CPU_ONLY_INPUT_TENSORS="false"),
            expect='FORCE_CPU_ONLY_INPUT_TENSORS is "false" in tensorrt_llm',
        ),
        Example(
            refusal("Unsupported: Incorrect value for FORCE_CPU_ONLY_INPUT_TENSORS: No'"),
            expect='FORCE_CPU_ONLY_INPUT_TENSORS is "No" in ranker',
        ),
        Example(pbtxt("python", FORCE_CPU_ONLY_INPUT_TENSORS="no"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
