"""Any runtime: the assertions in the model code that vLLM and SGLang share, which have no message of their own."""

from inspectors.runtimes.topic import Topic

TOPIC = Topic(signatures=())
