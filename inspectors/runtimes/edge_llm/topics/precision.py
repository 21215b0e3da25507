"""Edge-LLM: Orin runs float16, INT8 and INT4 only."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.runtimes.floors import Floor, predictor
from inspectors.runtimes.topic import Topic

_ORIN = 8.7
"""Checkpoints are quantised and exported on another machine, so a GPU that is not Orin's may be that one's."""

TOPIC = Topic(
    settings={Origin.BUILD: {Key.QUANTIZATION: "quantization"}},
    predict=predictor(
        Floor(PrecisionSign.NO_FP4, Key.QUANTIZATION, "fp4", 8.9, lowest=_ORIN),
        Floor(PrecisionSign.NO_FP8, Key.QUANTIZATION, "fp8", 8.9, lowest=_ORIN),
        Floor(PrecisionSign.NO_FP8_CACHE, Key.KV_DTYPE, "fp8", 8.9, lowest=_ORIN),
    ),
)
