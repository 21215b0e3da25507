"""The server gave up waiting for its model to load.

A large model on a network volume, a first download or a first compilation can take longer than the time that the front
end, or the other ranks, allow.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

LOADING_TIMED_OUT = Message(
    Wording(
        "could finish the model loading, but there are other ranks",
        pattern=r"(?P<one_rank>)TP rank \d+ could finish",
        runtime="sglang",
    ),
    Wording(
        "Error: Timed out waiting for engine",
        pattern="Timed out waiting for engines?(?: core processes to start| to send)",
        runtime="vllm",
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "TimeoutError: Timed out waiting for engine core processes to start. Waited 600s",
            expect="Start-up timed out while the engine was still loading the model",
        ),
        Example(
            "ValueError: TP rank 0 could finish the model loading, but there are other ranks that didn't finish "
            "loading.",
            expect="Some ranks loaded the weights, and timed out waiting for the others",
        ),
        Example("vllm serve org/model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if not (seen := fatal(subject, LOADING_TIMED_OUT)):
        return
    is_rank = detail(seen, "one_rank") is not None
    yield error(
        certainty=LIKELY,
        title="Some ranks loaded the weights, and timed out waiting for the others"
        if is_rank
        else "Start-up timed out while the engine was still loading the model",
        explanation="Slow storage or a download is the usual reason. A rank that crashed or hangs looks the same from "
        "here.",
        fix=(
            "Look in the other nodes' logs for an error. "
            if is_rank
            else "Raise VLLM_ENGINE_READY_TIMEOUT_S, to 1800 say. "
        )
        + "Download the weights to a local disk beforehand.",
        evidence=seen,
    )
