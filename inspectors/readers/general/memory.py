"""Any runtime: failed allocations, and the frames and lines that say when they failed."""

from inspectors.facts.topics.memory import Reached
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SERVING = (
    Signature(anchor, sign=Reached.SERVING, broad=True)
    for anchor in ("Application startup complete", "Uvicorn running on ", "Started HTTPService at")
)

TOPIC = Topic((*_SERVING,))
