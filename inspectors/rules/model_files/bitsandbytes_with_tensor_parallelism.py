"""A bitsandbytes checkpoint is split with tensor parallelism.

Weights that are already packed cannot be cut between GPUs.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import bitsandbytes_config
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

BITSANDBYTES_NOT_SPLIT = Message(
    "Prequant BitsAndBytes models with ", "BitAndBytes quantization with TP or PP is not supported", runtime="vllm"
)
_PACKED = model_config(quantization_config={"quant_method": "bitsandbytes", "load_in_4bit": True})
_SERVE = "pip install vllm==0.11.0\nvllm serve ./model "


@rule(
    runtimes=["vllm"],
    versions=Span(before="0.28"),
    confirmed_by=[BITSANDBYTES_NOT_SPLIT],
    examples=[
        Example(_PACKED + _SERVE + "-tp 2", expect="Set -tp to 1 and use --pipeline-parallel-size 2"),
        Example(
            "ValueError: Prequant BitsAndBytes models with tensor parallelism is not supported.",
            expect="does not support tensor parallelism",
        ),
        Example(_PACKED + _SERVE + "-pp 2", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    config, tp = bitsandbytes_config(subject), subject.facts.count(Key.TP) or 1
    if not (subject.confirmed or (config and tp > 1)):
        return
    stages = f"{subject.spell(Key.PP)} {tp}" if tp > 1 else subject.spell(Key.PP)
    yield error(
        certainty=LIKELY,
        title="A pre-quantised bitsandbytes checkpoint does not support tensor parallelism",
        explanation="Its packed weights cannot be cut between GPUs.",
        fix=f"Set {subject.spell(Key.TP)} to 1 and use {stages} for pipeline parallelism, or serve an AWQ, GPTQ or FP8 "
        "checkpoint.",
        evidence=[config, subject.facts.stated(Key.TP)],
    )
