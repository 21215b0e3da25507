"""SGLang: the container."""

from inspectors.facts.topics.containers import ContainerSign, ContainerTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature(
            " is not available in ",
            r"(?P<setting>\w+) at (?P<port>\d+) is not available in \d+ seconds",
            ContainerSign.PORT_IN_USE,
            proves=False,
        ),
    ),
    settings=LISTENING,
    spellings=SPELLINGS,
    traits={
        ContainerTrait.NEEDS_A_GPU: Span(),
        ContainerTrait.READS_PORT_VARIABLE: Span(),
        ContainerTrait.SPREADS_ONLY_WHEN_TOLD: Span(),
    },
    derive=listens_on("127.0.0.1", 30000),
)
