"""vLLM: requests and what comes back."""

from inspectors.facts.topics.requests import RequestKey, RequestNotice, RequestSign, RequestTrait
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.openai_server import requests_topic
from inspectors.runtimes.signature import Signature, after

_CONTEXT = "s maximum context length is "
_HOWEVER = r"(?P<limit>\d+) tokens\. However, "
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

_SIGNATURES = (
    after(
        _CONTEXT,
        _HOWEVER + r"you requested \d+ tokens \((?P<prompt>\d+) in the \w+, (?P<output>\d+) in the completion",
        sign=_OUTPUT,
    ),
    after(
        _CONTEXT,
        _HOWEVER + r"you requested (?P<output>\d+) output tokens and your prompt contains "
        r"(?:(?P<least>at least )?(?P<prompt>\d+) input tokens|\d+ characters)",
        sign=_OUTPUT,
    ),
    after(
        _CONTEXT,
        _HOWEVER + r"(?:you requested|your request has|your messages resulted in) (?P<prompt>\d+) "
        r"(?:tokens in the|input tokens|tokens\.)",
        sign=_PROMPT,
    ),
    after(
        _CONTEXT,
        _HOWEVER + r"your prompt contains (?:(?:at least )?(?P<prompt>\d+) input tokens|\d+ characters)",
        sign=_PROMPT,
    ),
    after(
        " is too large: ",
        r"(?P<output>\d+)\. This model\\*'s maximum context length is (?P<limit>\d+) tokens and your request has "
        r"(?P<prompt>\d+) input",
        sign=_OUTPUT,
    ),
    Signature(
        " input tokens and requested ",
        r"You passed (?P<prompt>\d+) input tokens and requested (?P<output>\d+) output tokens\. However, "
        r"the model\\*'s context length is only (?P<limit>\d+)",
        _OUTPUT,
    ),
    Signature(
        "cannot be greater than max_model_len=",
        r"tokens=(?P<output>\d+) ?cannot be greater than max_model_len=(?:max_total_tokens=)?(?P<limit>\d+)",
        _OUTPUT,
    ),
    after("max_tokens must be at least 1, got -", r"(?P<over>[2-9]|\d\d+)", sign=_PROMPT),
    Signature(
        "onger than the maximum model length of ",
        r"(?:\((?:total )?length |length of )(?P<prompt>\d+)\)?[^.]{0,80}? maximum model length of (?P<limit>\d+)",
        _PROMPT,
    ),
    Signature(
        "s maximum context length (",
        r"Input length \((?P<prompt>\d+)\) exceeds model\\*'s maximum context length \((?P<limit>\d+)",
        _PROMPT,
    ),
    Signature(
        " exceeds the max_model_len ",
        r"prompt length (?P<prompt>\d+) exceeds the max_model_len (?P<limit>\d+)",
        _PROMPT,
    ),
    Signature(
        " is too long and exceeds ",
        r"prompt \((?P<prompt>\d+) tokens\) is too long and exceeds (?:limit of (?P<limit>\d+)|the capacity)",
        RequestNotice.PROMPT_IGNORED,
    ),
    Signature(" tool choice requires --enable-auto-tool-choice", sign=RequestSign.TOOLS_NOT_ENABLED),
    Signature(" requires --tool-call-parser to be set", sign=RequestSign.TOOLS_NOT_ENABLED),
    after("The model `", r"(?P<asked>[^`{]{0,300})` does not exist", sign=RequestSign.UNKNOWN_MODEL),
    after("The model does not support ", r"(?P<api>[A-Z][\w ()]{1,40}) API", sign=RequestSign.TASK_NOT_SERVED),
    Signature(
        "(s) may be provided in one ",
        r"At most (?P<limit>\d+) (?P<kind>\w+)\(s\) may be provided",
        RequestSign.TOO_MUCH_MEDIA,
    ),
    Signature(
        " items in the same prompt",
        r"(?:You set (?P<kind>\w+)=(?P<limit>\d+).{0,80}|at most (?P<most>\d+) \w+ items, )"
        r"but (?:you )?(?:passed|found) (?P<count>\d+) ",
        RequestSign.TOO_MUCH_MEDIA,
    ),
    Signature(" is not a multimodal model", r"(?<!\}) is not a multimodal model", RequestSign.NOT_MULTIMODAL),
    Signature("Cannot load local files without", sign=RequestSign.LOCAL_MEDIA_REFUSED),
    Signature(
        "must be a subpath of `--allowed-local-media-path", "(?P<outside>subpath)", RequestSign.LOCAL_MEDIA_REFUSED
    ),
    Signature("The URL must be either a HTTP, data or file URL", "(?P<scheme>URL)", RequestSign.MEDIA_UNREADABLE),
    Signature("A valid 'image_url' must start with", "(?P<scheme>image_url)", RequestSign.MEDIA_UNREADABLE),
    Signature("in async_get_bytes", r'connections\.py", line \d+, in async_get_bytes', RequestNotice.FETCHING_MEDIA),
    Signature("in get_bytes", r'vllm/connections\.py", line \d+, in get_bytes', RequestNotice.FETCHING_MEDIA),
    Signature(
        "exceeds the pre-allocated encoder cache size ",
        r"(?P<kind>\w+) item with (?:length )?(?P<tokens>\d+)[a-z ]{0,20}, which exceeds the pre-allocated encoder "
        r"cache size (?P<limit>\d+)",
        RequestSign.MEDIA_ABOVE_ENCODER,
    ),
    Signature(
        " multimodal tokens to ",
        r"(?P<tokens>\d+) multimodal tokens to (?P<places>\d+) placeholders",
        RequestSign.PLACEHOLDERS_DIFFER,
    ),
    Signature(
        "Expected there to be ",
        r"Expected there to be (?P<items>\d+) prompt \w+ corresponding to \d+ \w+ items, but (?:instead|only) found "
        r"(?P<found>\d+)",
        RequestSign.PLACEHOLDERS_DIFFER,
    ),
    Signature("Failed to apply prompt replacement for mm_items[", sign=RequestSign.PLACEHOLDERS_DIFFER),
    Signature(
        " must be 1 when using greedy sampling",
        r"\b(?P<field>n|best_of) must be (?P<allowed>1 when using greedy sampling)(?:, got (?P<value>\d+))?",
        RequestSign.VALUE_REFUSED,
    ),
    Signature(
        ", which is greater than max allowed: ",
        r"(?P<field>logprobs) of (?P<value>\d+), which is greater than max allowed: (?P<most>\d+)",
        RequestSign.VALUE_REFUSED,
    ),
    Signature("Cannot request more than ", r"more than (?P<most>\d+) (?P<field>logprobs)", RequestSign.VALUE_REFUSED),
    Signature(" is out of vocabulary", r"Token id (?P<token>-?\d+) is out of", RequestSign.TOKEN_UNKNOWN),
    Signature("Aborted request", r"Aborted request(?:\(s\))? [\w-]", RequestNotice.ABORTED),
    Signature("sampling parameters have been overridden by", sign=RequestNotice.MODEL_SAMPLING_USED),
)


TOPIC = requests_topic(
    _SIGNATURES,
    _FLAGS,
    {
        RequestTrait.CHECKS_MODEL_NAME: Span(),
        RequestTrait.CHECKS_API_KEY: Span(),
        RequestTrait.THINKING_PARSER_NEEDS_SWITCH: Span("0.7.1", "0.9"),
        RequestTrait.NEEDS_JSON_HEADER: Span(),
        RequestTrait.REFUSES_OUTPUT_ABOVE_CONTEXT: Span(),
        RequestTrait.SHORTENS_OUTPUT_TO_FIT: Span(since="0.32"),
        RequestTrait.REFUSES_TOOLS_WITHOUT_PARSER: Span(),
        RequestTrait.REFUSES_SAMPLING_OUT_OF_RANGE: Span(),
        RequestTrait.REFUSES_TOP_K_ZERO: Span(before="0.9"),
        RequestTrait.REFUSES_TEMPERATURE_ABOVE_TWO: Span(since="0.24"),
        RequestTrait.REFUSES_GREEDY_CHOICES: Span(),
        RequestTrait.ONE_IMAGE_BY_DEFAULT: Span(before="0.8"),
        RequestTrait.NEEDS_MEDIA_FOLDER: Span(),
        RequestTrait.HAS_DEFAULT_TEMPLATE: Span(before="0.5.5"),
        RequestTrait.STRIPS_CALL_MARKERS: Span(before="0.11"),
        RequestTrait.COMPLETIONS_STOP_AT_16: Span(),
        RequestTrait.COMPLETIONS_ADD_BOS: Span(),
        RequestTrait.MODEL_FILE_CAPS_OUTPUT: Span("0.8", "0.17"),
        RequestTrait.APPLIES_MODEL_SAMPLING: Span(since="0.8"),
    },
)
