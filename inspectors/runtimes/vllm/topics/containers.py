"""vLLM: the container."""

from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.topic import Topic

TOPIC = Topic(settings=LISTENING, spellings=SPELLINGS, derive=listens_on("0.0.0.0", 8000))
