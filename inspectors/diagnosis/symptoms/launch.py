"""Messages that several rules read: launch."""

from inspectors.diagnosis.messages import Message, Wording

FLAG_UNKNOWN = Message(
    Wording(" was removed in SGLang ", pattern=r"(?P<words>--[\w-]+) was removed in", runtime="sglang"),
    Wording("error: unrecognized arguments:", then="(?P<words>.{0,400})"),
    Wording("Error: No such option", then=r":? '?(?P<words>-[\w-]+)"),
    Wording("Error: Got unexpected extra argument", then=r"s? \((?P<words>[^)]{1,400})"),
    Wording(": unrecognized option ", then=r"'(?P<words>--[\w-]+)"),
)
KEYWORD_UNKNOWN = Message(
    Wording("LLM got invalid argument: ", then=r"(?P<name>\w+)", runtime="tensorrt-llm"),
    Wording("cannot be used with PyTorch backend: ", then=r"\['(?P<name>\w+)", runtime="tensorrt-llm"),
    Wording(
        " got an unexpected keyword argument",
        pattern=r"(?:EngineArgs|ServerArgs|LlmArgs|LLM)\.__init__\(\) got an unexpected keyword argument "
        r"'(?P<name>\w+)",
    ),
)
# Pydantic prints the key on the line before, so only its value is known from this one.
EXTRA_INPUT = Message(
    Wording(
        "Extra inputs are not permitted [type=extra_forbidden, input_value=",
        pattern="input_value=(?P<value>.{0,200}?), input_type",
        generic=True,
    )
)
