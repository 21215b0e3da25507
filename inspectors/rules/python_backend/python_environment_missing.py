"""`EXECUTION_ENV_PATH` of a Python model names a file that the server does not find.

The path is resolved inside the container. The variable for the model's folder is written with two dollar signs.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.runtimes.triton.model_config import PbtxtConfig

ENVIRONMENT_ABSENT = Message(
    Wording("Failed to get the canonical path for ", then=r"(?P<path>[^\s\"]*[^\s\".])"), runtime="triton"
)


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            pbtxt("python", EXECUTION_ENV_PATH="$TRITON_MODEL_DIRECTORY/env.tar.gz"),
            expect="The EXECUTION_ENV_PATH of tensorrt_llm has one dollar sign where it",
        ),
        Example(
            refusal("Internal: Failed to get the canonical path for /models/ranker/env.tar.gz."),
            expect="The EXECUTION_ENV_PATH of ranker does not exist",
        ),
        Example(pbtxt("python", EXECUTION_ENV_PATH="$$TRITON_MODEL_DIRECTORY/env.tar.gz"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        node = file.python_parameter("EXECUTION_ENV_PATH")
        if node and node.value.startswith("$TRITON_MODEL_DIRECTORY"):
            patch = Edit(file.quote(node), r"\$(?=TRITON_MODEL)", "$$")
            predicted.append(PredictedFault(file.name, file.quote(node), patch=patch, written=node.value))
    if fault := load_fault(subject, subject.symptoms(ENVIRONMENT_ABSENT), predicted):
        title = f"The EXECUTION_ENV_PATH of {fault.model} does not exist: {fault['path']}"
        if fault["written"]:
            title = (
                f"The EXECUTION_ENV_PATH of {fault.model} has one dollar sign where it needs two: {fault['written']}"
            )
        yield fault.error(
            title=title,
            explanation="Triton resolves it inside the container. $$TRITON_MODEL_DIRECTORY is the folder with "
            "config.pbtxt.",
            fix="Put the packed environment beside config.pbtxt, and set EXECUTION_ENV_PATH to "
            "$$TRITON_MODEL_DIRECTORY/NAME.tar.gz.",
            certainty=CERTAIN,
        )
