"""FastDeploy: log-probabilities, speculative and guided decoding."""

from inspectors.diagnosis.context.setup import Setup, above, among, outside
from inspectors.facts.finding import Severity
from inspectors.facts.topics.features import FeatureNotice, FeatureSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_ROWS = (
    Row(
        FeatureSign.LEFT_OFF,
        "The request asks for log-probabilities, but the server was started without --enable-logprob",
        "They are off by default, and such a request is refused.",
        "Add --enable-logprob to the launch, or leave logprobs and top_logprobs out of the request.",
        ("Logprobs is disabled, please enable it", "is only supported if `enable_logprob` is set to true"),
        lambda s: {"asked": s.asked("logprobs top_logprobs prompt_logprobs"), "launch": s.lacks("enable_logprob")},
    ),
    Row(
        FeatureSign.LEFT_OFF,
        "The request asks for structured output, but the server has no guided decoding backend",
        "The backend is off by default, and such a request is refused.",
        "Add --guided-decoding-backend xgrammar to the launch.",
        "guided_backend is None, use --guided-decoding-backend",
        lambda s: {
            "asked": outside(s.asked("response_format.type guided_regex guided_choice guided_grammar"), "text"),
            "launch": s.lacks("guided_decoding_backend") or among(s.written("guided_decoding_backend"), "off"),
        },
    ),
    Row(
        FeatureSign.CONFLICT,
        "Guided decoding is combined with speculative decoding or a multimodal model",
        "This release supports it for plain text decoding alone.",
        "Set --guided-decoding-backend to off, or remove --speculative-config.",
        "currently do not support guided_decoding",
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "Guided decoding is turned off, because speculative decoding is on or the device is an XPU",
        "The server starts, and refuses requests for structured output.",
        "Remove --speculative-config to get guided decoding.",
        "currently do not support Guided decoding, set off",
        severity=Severity.WARNING,
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request uses prompt_logprobs or multimodal data, and prefix caching is on",
        "This release cannot serve either from cached blocks. Prefix caching is on by default from 2.3.",
        "Start the server with --no-enable-prefix-caching, which costs prefix reuse.",
        (
            "prompt_logprobs is not support{:text} prefix caching",
            "requests containing multimodal data when prefix cache is enabled",
        ),
    ),
    Row(
        FeatureSign.SPECULATION,
        "num_speculative_tokens is {tokens}, and FastDeploy takes 1 to 5",
        "It refuses to start with any other count.",
        "Set num_speculative_tokens in --speculative-config to 5 or less.",
        "num_speculative_tokens only support in range[1, 5], but get {tokens}",
        lambda s: {"tokens": above(s.given("speculative_config.num_speculative_tokens"), 5)},
        cure=("tokens", "5"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "FastDeploy has no speculative method {method}",
        "It refuses to start with a method that it does not know.",
        "Set method in --speculative-config to one that the quoted line lists, such as mtp.",
        "speculative method only support {:text} now, but get {method:word}",
    ),
)

TOPIC = topic_of(_ROWS, Setup)
