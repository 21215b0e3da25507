"""FastDeploy: the container."""

from inspectors.facts.topics.containers import ContainerSign, ContainerTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature(
            " is already in use.",
            r"arameter `(?P<setting>\w+)`:(?P<port>\d+) is already in use",
            ContainerSign.PORT_IN_USE,
        ),
        Signature(
            "invalid CUDA_VISIBLE_DEVICES, should be equal to ",
            r"should be equal to (?P<needed>\d+)",
            ContainerSign.TOO_FEW_GPUS,
        ),
    ),
    settings=LISTENING,
    spellings=SPELLINGS,
    traits={ContainerTrait.NEEDS_A_GPU: Span(), ContainerTrait.SPREADS_ONLY_WHEN_TOLD: Span()},
    derive=listens_on("0.0.0.0", 8000),
)
