"""`FORCE_CPU_ONLY_INPUT_TENSORS` is neither `yes` nor `no`.

The Python backend takes no other spelling, not even `true` or `false`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.fact import Evidence
from inspectors.runtimes.triton.model_config import PbtxtConfig

CPU_SWITCH_INVALID = Message(
    Wording("Incorrect value for FORCE_CPU_ONLY_INPUT_TENSORS: ", then=r"'?(?P<written>[^']*)"), runtime="triton"
)


def _respell(at: Evidence, written: str) -> Edit | None:
    if written.lower() in ("true", "yes", "1", "on"):
        meant = "yes"
    elif written.lower() in ("false", "no", "0", "off"):
        meant = "no"
    else:
        return None
    return Edit(at, r"""(string_value\s*:\s*["'])\w+""", rf"\g<1>{meant}")


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            pbtxt("python", FORCE_CPU_ONLY_INPUT_TENSORS="false"),
            expect='FORCE_CPU_ONLY_INPUT_TENSORS is "false" in tensorrt_llm',
        ),
        Example(
            refusal("Unsupported: Incorrect value for FORCE_CPU_ONLY_INPUT_TENSORS: No'"),
            expect='FORCE_CPU_ONLY_INPUT_TENSORS is "No" in ranker',
        ),
        Example(pbtxt("python", FORCE_CPU_ONLY_INPUT_TENSORS=""), expect="FORCE_CPU_ONLY_INPUT_TENSORS is empty"),
        Example(pbtxt("python", FORCE_CPU_ONLY_INPUT_TENSORS="no"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        node = file.python_parameter("FORCE_CPU_ONLY_INPUT_TENSORS")
        if node and node.value not in ("yes", "no"):
            at = file.quote(node)
            predicted.append(PredictedFault(file.name, at, patch=_respell(at, node.value), written=node.value))
    if fault := load_fault(subject, subject.symptoms(CPU_SWITCH_INVALID), predicted):
        value = f'"{fault["written"]}"' if fault["written"] else "empty"
        title = f"FORCE_CPU_ONLY_INPUT_TENSORS is {value} in {fault.model}"
        yield fault.error(
            title=title,
            explanation='The Python backend takes only "yes" or "no", and does not load the model.',
            fix='Set it to "no" to let inputs stay on the GPU, or to "yes".',
            certainty=CERTAIN,
        )
