"""TensorRT-LLM: the container."""

from inspectors.facts.topics.containers import ContainerSign, ContainerTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature(
            " GPUs are available, but ",
            r"Only (?P<visible>\d+) GPUs are available, but (?P<needed>\d+) are required",
            ContainerSign.TOO_FEW_GPUS,
        ),
    ),
    settings=LISTENING,
    spellings=SPELLINGS,
    traits={ContainerTrait.NEEDS_A_GPU: Span(), ContainerTrait.SPREADS_ONLY_WHEN_TOLD: Span()},
    derive=listens_on("localhost", 8000),
)
