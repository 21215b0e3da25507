"""The models around the LLM differ in a setting that they must share.

The BLS model and the LLM must both be decoupled or both not. Preprocessing and postprocessing must use one tokenizer.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, rule, warning


def _decoupled_differs(backend: Backend) -> Iterator[Problem]:
    caller, callee = backend.bls, backend.model
    if caller and callee and {caller.decoupled, callee.decoupled} == {True, False}:
        bls, llm = str(caller.decoupled).lower(), str(callee.decoupled).lower()
        yield warning(
            title=f"decoupled is {bls} in the BLS model and {llm} in the LLM that it calls",
            explanation="The BLS model chooses how to call the LLM from its own setting, so streaming or all of its "
            "requests fail.",
            fix="Give model_transaction_policy the same decoupled value in both: true, if any client streams.",
            evidence=[model.decoupled_evidence or model.evidence for model in (caller, callee)],
            certainty=LIKELY,
        )


def _tokenizers_differ(backend: Backend) -> Iterator[Problem]:
    folders = {each.model: each for each in backend.in_other_models("tokenizer_dir")}
    pre, post = folders.get("preprocessing"), folders.get("postprocessing")
    if not (pre and post and backend.name) or backend.parameter("encoder_model_path"):
        return
    first, last = pre.text, post.text
    # A copy inside each model's own folder is usual.
    is_own_copy = "preprocessing" in first or "postprocessing" in last
    if not is_own_copy and PurePosixPath(first).name.lower() != PurePosixPath(last).name.lower():
        yield warning(
            title=f"preprocessing uses the tokenizer in {first}, and postprocessing the one in {last}",
            explanation="Unless the two are copies, the model's tokens are decoded with another vocabulary and the "
            "text is garbled.",
            fix="Set tokenizer_dir to the served model's own tokenizer in both.",
            evidence=[pre, post],
            certainty=LIKELY,
        )


@rule(
    runtimes=["tensorrt-llm"],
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
    backend = Backend.of(subject)
    yield from _decoupled_differs(backend)
    yield from _tokenizers_differ(backend)
