"""vLLM: lines that look alarming and are harmless."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        harmless(
            "Using default LoRA kernel configs", "No tuned kernel settings exist for this GPU, and the defaults work."
        ),
    )
)
