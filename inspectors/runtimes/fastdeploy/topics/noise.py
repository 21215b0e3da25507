"""FastDeploy: lines that look alarming and are harmless."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        harmless(
            "import failed, it may be not compiled",
            "FastDeploy tries the operators of every kind of device, and needs only its own.",
            r"ops\.(?:cpu|xpu|npu|gcu|iluvatar|intel_hpu) import failed",
        ),
    )
)
