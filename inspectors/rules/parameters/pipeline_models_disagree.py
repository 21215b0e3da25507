"""The models around the LLM differ in a setting that they must share.

The BLS model and the LLM must both be decoupled or both not. Preprocessing and postprocessing must use one tokenizer.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterNotice


@rule(
    Scope.DEPLOYMENT,
    fires=[
        {
            "tensorrt_llm/config.pbtxt": served(),
            "preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/m/llama"),
            "postprocessing/config.pbtxt": python_model("postprocessing", tokenizer_dir="/m/gpt2"),
        },
        {
            "tensorrt_llm/config.pbtxt": served(),
            "tensorrt_llm_bls/config.pbtxt": python_model(
                "tensorrt_llm_bls", "model_transaction_policy { decoupled: true }"
            ),
        },
    ],
    silent=[
        {
            "tensorrt_llm/config.pbtxt": served(),
            "preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/m/llama"),
            "postprocessing/config.pbtxt": python_model("postprocessing", tokenizer_dir="/other/llama/"),
        },
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterNotice.PIPELINE_DISAGREES)
