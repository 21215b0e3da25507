"""The BLS model calls an LLM by a name that the repository does not have.

It calls `tensorrt_llm` unless `tensorrt_llm_model_name` says otherwise, so renaming the LLM's folder breaks it.
Triton checks an ensemble's steps when it loads them, but not a BLS model's calls.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            {
                "r/preprocessing/config.pbtxt": python_model("preprocessing"),
                "r/postprocessing/config.pbtxt": python_model("postprocessing"),
                "r/tensorrt_llm_bls/config.pbtxt": python_model(
                    "tensorrt_llm_bls", tensorrt_llm_model_name="tensorrt_llm"
                ),
                "r/chat/config.pbtxt": served().replace("tensorrt_llm", "chat"),
            },
            expect="The BLS model calls tensorrt_llm",
        ),
        Example(
            {
                "r/preprocessing/config.pbtxt": python_model("preprocessing"),
                "r/postprocessing/config.pbtxt": python_model("postprocessing"),
                "r/tensorrt_llm_bls/config.pbtxt": python_model("tensorrt_llm_bls", tensorrt_llm_model_name="chat"),
                "r/chat/config.pbtxt": served().replace("tensorrt_llm", "chat"),
            },
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.CALLEE_MISSING)
