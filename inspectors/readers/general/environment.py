"""Any runtime: failed imports that are harmless, or that only follow from another."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature, harmless
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    (
        Signature("No module named 'common_ops'", sign=Sign.FOLLOW_ON),
        harmless(
            "Ops of fastdeploy.",
            "Operators for other hardware are not in this build.",
            r"ops\.(?!gpu)\w+ import failed",
        ),
        harmless("Failed to import Triton kernels", "Only optional MoE kernels are left out.", r"triton_kernels"),
        harmless("Ignore import error when loading", "A model that is not being served lacks an optional dependency."),
    )
)
