"""The BLS model streams with `accumulate_tokens` off, so it decodes each token alone.

This is advice. Whether the text suffers depends on the tokenizer.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import outside
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, info, rule


def _repository(accumulate: str) -> dict[str, str]:
    bls = python_model("tensorrt_llm_bls", "model_transaction_policy { decoupled: true }", accumulate_tokens=accumulate)
    return {"tensorrt_llm/config.pbtxt": served(), "tensorrt_llm_bls/config.pbtxt": bls}


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(_repository("False"), expect="The BLS model streams with accumulate_tokens off"),
        Example(_repository("True"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    off = outside(next(iter(backend.in_other_models("accumulate_tokens")), None), "true yes 1 t")
    if off and backend.bls and backend.bls.decoupled:
        yield info(
            title="The BLS model streams with accumulate_tokens off",
            explanation="Each token is decoded alone. Some tokenizers then lose the spaces between words, or split "
            "characters.",
            fix='If streamed text looks like that, set accumulate_tokens to "true". Each response then holds all text '
            "so far.",
            evidence=[off],
            certainty=LIKELY,
            patch=edits.change(off, "true"),
        )
