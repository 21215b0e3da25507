"""vLLM: the container."""

from inspectors.facts.topics.containers import ContainerTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings=LISTENING,
    spellings=SPELLINGS,
    traits={
        ContainerTrait.NEEDS_A_GPU: Span(),
    },
    derive=listens_on("0.0.0.0", 8000),
)
