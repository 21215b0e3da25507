"""An input's shape is outside the range that the engine was built for.

An engine takes batches, lengths and beams only up to the limits of its build. Settings at run time can lower those
limits, and never raise them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine, triton_log
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import listed

OUTSIDE_PROFILE = Message(
    Wording(
        "does not satisfy any optimization profile",
        pattern=r"(?:(?P<shape>\[[\d, ]{1,60}\]) for tensor (?P<tensor>\S{1,80}) )?does not satisfy any optimization "
        r"profile(?:s\. Valid range for profile \d+: \[[\d, ]{1,60}\]\.\.(?P<largest>\[[\d, ]{1,60}\]))?",
    )
)
_LIMITS = (Key.MAX_BATCH_SIZE, Key.MAX_INPUT_LEN, Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS, Key.MAX_BEAM_WIDTH)


@rule(
    confirmed_by=[OUTSIDE_PROFILE],
    examples=[
        Example(
            engine() + "[TRT] [E] Error Code 3: Runtime dimension does not satisfy any optimization profile.",
            expect="The batch size or the input length is beyond what the engine was",
        ),
        Example(
            triton_log(
                "Set dimension [9,128] for tensor ids does not satisfy any optimization profiles. Valid range for "
                "profile 0: [1,1]..[8,128]."
            ),
            expect="The input ids has shape [9,128], and the engine takes at most [8,128]",
        ),
        Example(engine(), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/1666"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    title = "The batch size or the input length is beyond what the engine was built for"
    if (shape := subject.field("shape")) and (largest := subject.field("largest")):
        title = f"The input {subject.field('tensor')} has shape {shape}, and the engine takes at most {largest}"
    explanation = "An engine's optimisation profile fixes the largest shapes that it takes."
    limits = [fact for key in _LIMITS if (fact := subject.facts.get(key, Standing.BUILT, Standing.REQUESTED))]
    if limits:
        values = [f"{(fact.name or fact.key).lstrip('-')} {fact}" for fact in limits]
        explanation += f" This one was built with {listed(values)}."
    flags = "limit (--maxShapes in trtexec)"
    if subject.runs("tensorrt-llm"):
        flags = "--max_batch_size, --max_input_len or --max_num_tokens"
    yield error(
        title=title,
        explanation=explanation,
        fix=f"Send smaller batches or shorter inputs, or rebuild with a higher {flags}.",
        evidence=limits,
    )
