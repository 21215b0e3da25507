"""SGLang: loading a model."""

from inspectors.facts.topics.model_files import FileTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    traits={
        FileTrait.LOADS_BY_HUB_ID: Span(),
    }
)
