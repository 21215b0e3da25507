"""The server asks for a larger batch or attention window than the engine was built for, and gets the engine's.

A TensorRT-LLM engine's limits are fixed by its build. The backend starts with a larger value, and does not use it.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Subject, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

WINDOW_CUT = Message(
    "The value of maxAttentionWindow cannot exceed mMaxSequenceLen", runtime="tensorrt-llm", fails=False
)


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(built() + served(extra="max_batch_size: 64"), expect="max_batch_size is 64 in config.pbtxt"),
        Example(built() + served(max_attention_window_size=8192), expect="above the engine's longest sequence"),
        Example(
            trt_log("The value of maxAttentionWindow cannot exceed mMaxSequenceLen.", level="WARNING"),
            expect="above the engine's longest sequence",
        ),
        Example(built() + served(max_attention_window_size=4096), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    model, built_batch = backend.model, subject.facts.get(Key.MAX_BATCH_SIZE, Standing.BUILT)
    limit = whole(built_batch)
    if model and model.batch_evidence and limit is not None and (model.max_batch_size or 0) > limit:
        yield info(
            certainty=LIKELY,
            title=f"max_batch_size is {model.max_batch_size} in config.pbtxt, but the engine runs at most {limit} "
            "requests at once",
            explanation="The engine's own limit governs in-flight batching. Further requests wait, with no error.",
            fix="For more concurrency, rebuild the engine with a larger --max_batch_size.",
            evidence=[model.batch_evidence, built_batch],
        )
    seen, longest = subject.symptoms(WINDOW_CUT), subject.facts.get(Key.MAX_SEQ_LEN, Standing.BUILT)
    window = above(backend.parameter("max_attention_window_size"), longest)
    if seen or window:
        yield info(
            certainty=CERTAIN if seen else LIKELY,
            title="max_attention_window_size is above the engine's longest sequence",
            explanation="The window is cut to that length. It does not make longer sequences possible.",
            fix="Remove it. For longer sequences, rebuild the engine with a larger --max_seq_len.",
            evidence=[*seen, window, longest],
            patch=edits.remove(window),
        )
