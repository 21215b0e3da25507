"""Edge-LLM: the quantisation that an export asks for."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.runtimes.topic import Topic

TOPIC = Topic(settings={Origin.BUILD: {Key.QUANTIZATION: "quantization"}})
