"""TensorRT-LLM: requests and what comes back."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.topic import Topic

_FLAGS: dict[AnyKey, str] = {
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_parser",
    RequestKey.THINKING_PARSER: "reasoning_parser",
}

TOPIC = Topic(settings={Origin.LAUNCH: _FLAGS}, spellings={key: f"--{name}" for key, name in _FLAGS.items()})
