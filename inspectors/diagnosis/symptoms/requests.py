"""Messages that several rules read: requests."""

from inspectors.diagnosis.messages import Message, Wording

_QUOTE = r"""\\*['"]"""
_BODY_FIELD = rf"loc{_QUOTE}: ?[(\[]{_QUOTE}body{_QUOTE}, ?{_QUOTE}(?P<field>\w+)"
_ACCESS_LINE = r'"(?:POST|GET) (?P<path>/\S{0,200}?(?:completions?|chat|generate(?:_stream)?)/?) HTTP/[\d.]+" '

# A port scan causes a 404 or a 405 as well, so neither is a failure.
NO_ROUTE = Message(
    Wording('" 404', pattern=_ACCESS_LINE + "(?P<status>404)"),
    Wording('" 405', pattern=_ACCESS_LINE + "(?P<status>405)"),
    '{{"detail":"Not Found"}}',
    fails=False,
)
PROMPT_IGNORED = Message(
    Wording(
        " is too long and exceeds ",
        pattern=r"prompt \((?P<prompt>\d+) tokens\) is too long and exceeds (?:limit of (?P<limit>\d+)|the capacity)",
    ),
    runtime="vllm",
    fails=False,
    refuses_request=True,
)
PROMPT_ABOVE_CONTEXT = Message(
    Wording(
        "Input text is too long, ",
        then=r"[a-z_ ]{1,40}\((?P<prompt>\d+)\)(?:.{0,60}?max_model_len ?\((?P<limit>\d+))?",
        runtime="fastdeploy",
    ),
    Wording(
        "Length of input token(",
        then=r"(?P<prompt>\d+)\) exceeds the limit max_model_len\((?P<limit>\d+)",
        runtime="fastdeploy",
    ),
    Wording(
        " tokens) is longer than the model",
        pattern=r"input \((?P<prompt>\d+) tokens\) is longer than the model\\*'s context length \((?P<limit>\d+) "
        r"tokens\)(?!\. Truncating)",
        runtime="sglang",
    ),
    Wording(
        "Multimodal prompt is too long after expanding",
        then=r".{0,120}? => (?P<prompt>\d+) >= (?P<limit>\d+)",
        runtime="sglang",
    ),
    Wording(
        "`default_max_tokens` (",
        pattern=r"`default_max_tokens` \(-?\d+\) (?:must|should) be greater than 0.{0,80}?max_seq_len "
        r"\((?P<limit>\d+)\) - `?splited_prompt_len`? \((?P<prompt>\d+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "s maximum context length is ",
        then=r"(?P<limit>\d+) tokens\. However, (?:you requested|your request has|your messages resulted in) "
        r"(?P<prompt>\d+) (?:tokens in the|input tokens|tokens\.)",
        runtime="vllm",
    ),
    Wording(
        "s maximum context length is ",
        then=r"(?P<limit>\d+) tokens\. However, your prompt contains (?:(?:at least )?(?P<prompt>\d+) input tokens|\d+ "
        r"characters)",
        runtime="vllm",
    ),
    Wording("max_tokens must be at least 1, got -", then=r"(?P<over>[2-9]|\d\d+)", runtime="vllm"),
    Wording(
        "onger than the maximum model length of ",
        pattern=r"(?:\((?:total )?length |length of )(?P<prompt>\d+)\)?[^.]{0,80}? maximum model length of "
        r"(?P<limit>\d+)",
        runtime="vllm",
    ),
    Wording(
        "s maximum context length (",
        pattern=r"Input length \((?P<prompt>\d+)\) exceeds model\\*'s maximum context length \((?P<limit>\d+)",
        runtime="vllm",
    ),
    Wording(
        " exceeds the max_model_len ",
        pattern=r"prompt length (?P<prompt>\d+) exceeds the max_model_len (?P<limit>\d+)",
        runtime="vllm",
    ),
    refuses_request=True,
)
OUTPUT_ABOVE_CONTEXT = Message(
    Wording(
        "max_tokens can be defined [1, ",
        then=r"(?P<limit>\d+)\)(?:, but now it\\*'s (?P<output>\d+))?",
        runtime="fastdeploy",
    ),
    Wording(
        "Requested token count exceeds the model",
        then=r"\\*'s maximum context length(?: of|\. This model\\*'s maximum context length is) (?P<limit>\d+) "
        r"tokens(?: on this server)?\. You requested a total of \d+ tokens: (?P<prompt>\d+) tokens from the input "
        r"messages and (?P<output>\d+) tokens",
        runtime="sglang",
    ),
    Wording(
        "max_completion_tokens is too large: ",
        then=r"(?P<output>\d+)\. ?This model supports at most (?P<limit>\d+)",
        runtime="sglang",
    ),
    Wording(
        "should not exceed max_seq_len (",
        pattern=r"prompt length \((?P<prompt>\d+).*?max_tokens \((?P<output>\d+)\) should not exceed max_seq_len "
        r"\((?P<limit>\d+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "must be less than max sequence length (",
        pattern=r"Input length \((?P<prompt>\d+)\) \+ max new tokens \((?P<output>\d+)\).{0,40}? must be less than max "
        r"sequence length \((?P<limit>\d+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "Maximum new tokens (",
        then=r"(?P<output>\d+)\) exceeds the engine or specified limit \((?P<limit>\d+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "s maximum context length is ",
        then=r"(?P<limit>\d+) tokens\. However, you requested \d+ tokens \((?P<prompt>\d+) in the \w+, (?P<output>\d+) "
        r"in the completion",
        runtime="vllm",
    ),
    Wording(
        "s maximum context length is ",
        then=r"(?P<limit>\d+) tokens\. However, you requested (?P<output>\d+) output tokens and your prompt contains "
        r"(?:(?:at least )?(?P<prompt>\d+) input tokens|\d+ characters)",
        runtime="vllm",
    ),
    Wording(
        " is too large: ",
        then=r"(?P<output>\d+)\. This model\\*'s maximum context length is (?P<limit>\d+) tokens and your request has "
        r"(?P<prompt>\d+) input",
        runtime="vllm",
    ),
    Wording(
        " input tokens and requested ",
        pattern=r"You passed (?P<prompt>\d+) input tokens and requested (?P<output>\d+) output tokens\. However, the "
        r"model\\*'s context length is only (?P<limit>\d+)",
        runtime="vllm",
    ),
    Wording(
        "cannot be greater than max_model_len=",
        pattern=r"tokens=(?P<output>\d+) ?cannot be greater than max_model_len=(?:max_total_tokens=)?(?P<limit>\d+)",
        runtime="vllm",
    ),
    refuses_request=True,
)
FIELD_MISSING = Message(
    Wording(
        "Field required",
        pattern=rf"type{_QUOTE}: ?{_QUOTE}missing{_QUOTE}, ?{_QUOTE}{_BODY_FIELD}{_QUOTE}[)\]]",
    )
)
FIELD_UNKNOWN = Message(Wording("extra_forbidden", then=".{1,12}" + _BODY_FIELD))
PROMPT_TOO_LONG = Message(
    Wording(
        " exceeds the max supported input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds the max supported input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording(
        " exceeds max supported input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds max supported input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording(
        " exceeds engine max input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds engine max input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording("EDGELLM_INPUT_TOO_LONG: input length ", then=r"(?P<prompt>\d+)\D{1,60}(?P<limit>\d+)", runtime="edge-llm"),
    Wording(
        ") exceeds maximum ",
        pattern=r"Prompt length \((?P<prompt>\d+)\) exceeds maximum (?:input|sequence) length \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "exceeds the engine or specified limit (",
        pattern=r"Maximum input length \((?P<prompt>\d+)\) exceeds the engine or specified limit \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording("Assertion failed: max_context_len <= mMaxContextLength", runtime="tensorrt-llm"),
)
