"""The host has GPUs of different models, and the server may not get those that were meant.

CUDA numbers GPUs fastest first, and `nvidia-smi` by bus, unless `CUDA_DEVICE_ORDER=PCI_BUS_ID` is set. A model that is
split over unlike GPUs is held to the smallest memory and the oldest generation among them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import (
    INFO,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    info,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.units import listed

MIXED_GPUS = Message(
    Wording("Detected different devices in the system: ", then=r"(?P<cards>.*?)(?:\. Please|$)"),
    runtime="vllm",
    fails=False,
)

_MIXED = smi("NVIDIA A10", "Tesla T4")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_MIXED + "vllm serve a/b -tp 2\n", expect="Tensor parallelism spans GPUs of different models"),
        Example(
            _MIXED + "CUDA_VISIBLE_DEVICES=1 vllm serve a/b\n",
            expect="CUDA may number this host's different GPUs (NVIDIA A10 and Tesla T4)",
        ),
        Example(
            "WARNING Detected different devices in the system: NVIDIA A10, Tesla T4. Please make sure to set",
            expect="different GPUs (NVIDIA A10, Tesla T4) in another order than nvidia-smi",
        ),
        Example(_MIXED + "CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=1 vllm serve a/b\n", expect=None),
        Example(smi("Tesla T4", "Tesla T4") + "vllm serve a/b -tp 2\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.with_only_engine().facts
    cards, seen = listed_gpus(subject), subject.symptoms(MIXED_GPUS)
    kinds = {gpu.name: gpu for gpu in cards if gpu.name}
    names = listed(list(kinds)[:4]) if len(kinds) > 1 else detail(seen, "cards")
    quotes = [gpu.evidence for gpu in kinds.values()]
    visible = subject.settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT)
    if len(kinds) > 1 and facts.count(Key.TP) == len(cards):
        yield Problem(
            severity=INFO if subject.started else WARNING,
            certainty=LIKELY,
            title=f"Tensor parallelism spans GPUs of different models: {names}",
            explanation="Every rank holds an equal share, so the smallest memory limits them all, the slowest sets the "
            "pace, and the data type and kernels must suit the oldest.",
            fix="Choose identical GPUs with CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER=PCI_BUS_ID, or use pipeline "
            "parallelism, whose stages can differ in size.",
            evidence=[facts.get(Key.TP), *quotes],
        )
    elif names and (seen or visible) and not subject.settings.get("CUDA_DEVICE_ORDER", Origin.ENVIRONMENT):
        yield info(
            certainty=POSSIBLE,
            title=f"CUDA may number this host's different GPUs ({names}) in another order than nvidia-smi",
            explanation="It puts the fastest first, so CUDA_VISIBLE_DEVICES can select a GPU that was not meant.",
            fix="Set CUDA_DEVICE_ORDER=PCI_BUS_ID.",
            evidence=[*seen, visible, *quotes],
        )
