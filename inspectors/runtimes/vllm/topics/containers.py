"""vLLM: the container."""

from inspectors.facts.topics.containers import ContainerNotice, ContainerSign, ContainerTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_FEW = ContainerSign.TOO_FEW_GPUS
_SIZES = r"\((?P<needed>\d+)\) [a-z ]{1,80}\((?P<visible>\d+)\)"
_RAY = "The number of required GPUs exceeds the total number of available GPUs in the "

TOPIC = Topic(
    signatures=(
        Signature("larger than the number of available GPUs (", _SIZES.replace("a-z", "A-Za-z"), _FEW),
        Signature("less than or equal to the number of visible devices (", _SIZES, _FEW),
        Signature(
            "max local gpu count (", r"\((?P<needed>\d+)\) (?:to|is) less [a-z ]{1,40}\((?P<visible>\d+)\)", _FEW
        ),
        Signature("AssertionError: please set tensor_parallel_size to less than max local gpu count", sign=_FEW),
        Signature("DP adjusted local rank ", r"rank \d+ is out of bounds", _FEW),
        Signature(f"ValueError: {_RAY}", sign=_FEW),
        Signature("which is required for multi-node inference, please install Ray", sign=_FEW),
        Signature(_RAY, sign=ContainerNotice.TOO_FEW_GPUS),
        Signature(") exceeds available GPUs (", _SIZES.replace("a-z", "A-Za-z"), ContainerNotice.TOO_FEW_GPUS),
    ),
    settings=LISTENING,
    spellings=SPELLINGS,
    traits={
        ContainerTrait.CHECKS_SHARED_MEMORY: Span("0.27.0"),
        ContainerTrait.NEEDS_A_GPU: Span(),
        ContainerTrait.READS_PORT_VARIABLE: Span(),
        ContainerTrait.SPREADS_ONLY_WHEN_TOLD: Span("0.12.0"),
    },
    derive=listens_on("0.0.0.0", 8000),
)
