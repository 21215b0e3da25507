"""SGLang: requests and what comes back."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.launching import dashed
from inspectors.runtimes.topic import Topic

_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_data_per_request",
    RequestKey.DEFAULTS_FROM: "sampling_defaults",
    RequestKey.QUEUE_LIMIT: "max_queued_requests",
}

TOPIC = Topic(settings={Origin.LAUNCH: _FLAGS}, spellings=dashed(_FLAGS))
