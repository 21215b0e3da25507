"""SGLang: its warm-up, its scheduler, and what it demands of a model or a request."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.topics.features import FeatureSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]


_MODELS = (
    Row(
        FeatureSign.LEFT_OFF,
        "The request uses a feature that needs --enable-{feature}",
        "It is off by default, and such a request is refused.",
        "Add --enable-{feature} to the launch, or leave that field out of the request.",
        "Please set `--enable-{feature:word}` to enable this feature",
    ),
)

TOPIC = topic_of(
    (*_MODELS,),
    Setup,
)
