"""vLLM: requests and what comes back."""

from inspectors.facts.topics.requests import RequestKey, RequestSign, RequestTrait
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.openai_server import requests_topic

_PROMPT, _OUTPUT = RequestSign.PROMPT_ABOVE_CONTEXT, RequestSign.OUTPUT_ABOVE_CONTEXT

_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.AUTO_TOOLS: "enable_auto_tool_choice",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_per_prompt",
    RequestKey.MEDIA_FOLDER: "allowed_local_media_path",
    RequestKey.MOST_LOGPROBS: "max_logprobs",
    RequestKey.DEFAULTS_FROM: "generation_config",
}


TOPIC = requests_topic(
    (),
    _FLAGS,
    {
        RequestTrait.REFUSES_OUTPUT_ABOVE_CONTEXT: Span(),
    },
)
