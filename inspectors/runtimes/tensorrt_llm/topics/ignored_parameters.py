"""TensorRT-LLM: what Triton's backend says of the parameters that it passes over."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    (
        harmless(
            "[WARNING] Cannot find parameter with name", "An optional parameter was left out, and its default applies."
        ),
        harmless("enable_trt_overlap is deprecated and will be ignored", "An old parameter is ignored."),
    )
)
