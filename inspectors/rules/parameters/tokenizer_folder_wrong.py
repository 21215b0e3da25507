"""Preprocessing or postprocessing lacks its tokenizer's folder, or a parameter that it reads.

A folder can be missed before launch only where its path leads into the repository that is at hand.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign

_REPOSITORY = {
    "repo/tensorrt_llm/config.pbtxt": served(),
    "repo/tensorrt_llm/1/.gitkeep": "",
    "repo/preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/repo/preprocessing/1/tokenizer"),
    "repo/preprocessing/1/model.py": "class TritonPythonModel: ...",
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_REPOSITORY, expect="tokenizer_dir is /repo/preprocessing/1/tokenizer"),
        Example(
            refusal("Internal: KeyError: 'tokenizer_type'\\n\\nAt:\\n  /repo/preprocessing/1/model.py(58): initialize"),
            expect="The config of preprocessing or postprocessing lacks a parameter that",
        ),
        Example(_REPOSITORY | {"repo/preprocessing/1/tokenizer/tokenizer.json": "{}"}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.TOKENIZER_PATH)
