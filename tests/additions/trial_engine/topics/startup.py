from inspectors.runtimes.signature import VERSION, Mark, after
from inspectors.runtimes.topic import Topic

TOPIC = Topic((after("Trial Engine starting, release ", rf"(?P<runtime_version>{VERSION})", Mark.ENGINE_LOADING),))
