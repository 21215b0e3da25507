"""The server's beam width is above the one that the engine was built for.

`max_beam_width` is set twice in TensorRT-LLM: when the engine is built, and when it is served. Both are 1 by default,
and the second may not exceed the first.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built(max_beam_width=1) + served(max_beam_width=4),
        "trtllm-build --checkpoint_dir c\n" + served(max_beam_width=4),
        failed("Runtime configured max beam width (4) must not exceed engine max beam width (1)"),
    ],
    silent=[
        built(max_beam_width=4) + served(max_beam_width=2),
        served(max_beam_width=4),
        built() + served(max_beam_width=4),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.BEAM_ABOVE_ENGINE)
