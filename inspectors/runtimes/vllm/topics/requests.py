"""vLLM: requests and what comes back."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.launching import dashed
from inspectors.runtimes.topic import Topic

_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.AUTO_TOOLS: "enable_auto_tool_choice",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_per_prompt",
    RequestKey.MEDIA_FOLDER: "allowed_local_media_path",
    RequestKey.MAX_LOGPROBS: "max_logprobs",
    RequestKey.DEFAULTS_FROM: "generation_config",
}

TOPIC = Topic(settings={Origin.LAUNCH: _FLAGS}, spellings=dashed(_FLAGS))
