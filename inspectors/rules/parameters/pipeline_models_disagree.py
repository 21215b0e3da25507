"""The models around the LLM differ in a setting that they must share.

The BLS model and the LLM must both be decoupled or both not. Preprocessing and postprocessing must use one tokenizer.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterNotice


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            {
                "tensorrt_llm/config.pbtxt": served(),
                "preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/m/llama"),
                "postprocessing/config.pbtxt": python_model("postprocessing", tokenizer_dir="/m/gpt2"),
            },
            expect="preprocessing uses the tokenizer in /m/llama",
        ),
        Example(
            {
                "tensorrt_llm/config.pbtxt": served(),
                "tensorrt_llm_bls/config.pbtxt": python_model(
                    "tensorrt_llm_bls", "model_transaction_policy { decoupled: true }"
                ),
            },
            expect="decoupled is true in the BLS model and false in the LLM that it calls",
        ),
        Example(
            {
                "tensorrt_llm/config.pbtxt": served(),
                "preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/m/llama"),
                "postprocessing/config.pbtxt": python_model("postprocessing", tokenizer_dir="/other/llama/"),
            },
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterNotice.PIPELINE_DISAGREES)
