"""FastDeploy: requests and what comes back."""

from inspectors.facts.topics.requests import RequestKey, RequestTrait
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.openai_server import requests_topic

_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_per_prompt",
    RequestKey.QUEUE_LIMIT: "max_concurrency",
}


TOPIC = requests_topic(
    (),
    _FLAGS,
    {
        RequestTrait.REFUSES_OUTPUT_ABOVE_CONTEXT: Span(),
    },
)
