"""vLLM: parsers, chat templates, and what a request may hold."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.topics.features import FeatureSign
from inspectors.facts.topics.requests import RequestSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Setup]


def _reasoning_without_parser(s: Setup) -> Found | None:
    """It holds for an unknown release too: 0.9 alone ignores the flag, and later ones do not have it."""
    if Span("0.7.1", "0.9").covers(s.facts.releases) is False:
        return None
    return {"thinking": s.given("enable_reasoning"), "launch": s.lacks("reasoning_parser")}


_PARSERS = (
    Row(
        RequestSign.PARSER_UNUSABLE,
        "This release has no tool-call parser named {name}",
        "The parser is newer than the release, or the name is SGLang's. The server refuses to start.",
        "Upgrade vLLM, or set --tool-call-parser to one that the quoted line lists: hermes for Qwen2.5 and Qwen3, "
        "llama3_json for Llama 3. A parser of your own needs --tool-parser-plugin.",
        ("invalid tool call parser: {name:word} (chose from", "Tool parser '{name:word}' not found"),
        shows=lambda s: s.given("tool_call_parser"),
    ),
    Row(
        RequestSign.PARSER_UNUSABLE,
        "This release has no reasoning parser named {name}",
        "The parser is newer than the release, or the name is SGLang's. The server refuses to start.",
        "Upgrade vLLM, or set --reasoning-parser to one that the quoted line lists. deepseek_r1 reads any model "
        "that ends its thinking with </think>.",
        ("invalid reasoning parser: {name:word} (chose from", "Reasoning parser '{name:word}' not found"),
        shows=lambda s: s.given("reasoning_parser"),
    ),
    Row(
        RequestSign.PARSER_UNUSABLE,
        "The reasoning parser looks for think tokens that this model's tokenizer does not have",
        "The model is not a reasoning model, or marks its thinking in another way.",
        "Remove --reasoning-parser (and --enable-reasoning), or set it to the one that the model's card names.",
        "parser could not locate think",
        shows=lambda s: s.given("reasoning_parser"),
    ),
    Row(
        RequestSign.PARSER_UNUSABLE,
        "The tool-call parser looks for tokens that this model's tokenizer does not have",
        "The parser is for another family of models.",
        "Set --tool-call-parser to the one that the model's card names, such as llama3_json for Llama 3.",
        ("arser could not locate tool call", "arser could not locate the tool call", "could not locate the bot token"),
        shows=lambda s: s.given("tool_call_parser"),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "--enable-auto-tool-choice is set without --tool-call-parser",
        "vLLM needs to know the format of the model's tool calls, and refuses to start without it.",
        "Add --tool-call-parser with the model's format, such as hermes for Qwen or llama3_json for Llama 3.",
        "Error: --enable-auto-tool-choice requires",
        lambda s: {"tools": s.given("enable_auto_tool_choice"), "launch": s.lacks("tool_call_parser tool_call")},
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "--enable-reasoning is set without --reasoning-parser",
        "vLLM needs to know how the model marks its thinking, and refuses to start without it.",
        "Add --reasoning-parser deepseek_r1, or remove --enable-reasoning.",
        "Error: --enable-reasoning requires",
        _reasoning_without_parser,
    ),
    Row(
        FeatureSign.CONFLICT,
        "--enable-reasoning is combined with --enable-auto-tool-choice",
        "This release parses either thinking or tool calls, and refuses to start with both.",
        "Remove one of them, or upgrade to 0.8.3 or later.",
        "--enable-reasoning cannot be enabled at the same time",
        lambda s: {"thinking": s.given("enable_reasoning"), "tools": s.given("enable_auto_tool_choice")},
        Span("0.7.1", "0.8.1"),
    ),
    Row(
        RequestSign.OUTPUT_NOT_PARSED,
        "The tool-call parser could not read a call that the model wrote",
        "The call was cut off by max_tokens, is not valid JSON, or is in another parser's format. The server goes on, "
        "and returns the call as text.",
        'Check that --tool-call-parser is the model\'s own, and raise max_tokens. tool_choice set to "required" or to '
        "a function forces valid JSON.",
        ("Error in extracting tool call from response", "Error trying to handle streaming tool call"),
        severity=Severity.WARNING,
        shows=lambda s: s.given("tool_call_parser"),
        folds=("JSONDecodeError", "MalformedJSON", "partial_json_parser"),
    ),
    Row(
        RequestSign.TEMPLATE_FAILED,
        "The file that --chat-template names does not exist where the server runs",
        "A path such as examples/… is relative to vLLM's source tree, which the installed package does not hold.",
        "Download the template and give its absolute path; in a container, mount it. Or remove --chat-template to use "
        "the model's own.",
        (
            "appears path-like, but doesn't exist",
            "looks like a file path, but it failed to be opened",
            "the supplied chat template path doesn't exist",
        ),
        shows=lambda s: s.given("chat_template"),
        folds=("No such file or directory",),
    ),
)

_REQUESTS = (
    Row(
        FeatureSign.LEFT_OFF,
        "The request brings a chat template of its own, and the server does not trust it",
        "A template is code, so vLLM refuses it by default.",
        "Leave chat_template out of the request, and pass it with --chat-template. Or, if all clients are trusted, "
        "add --trust-request-chat-template.",
        "but --trust-request-chat-template is not set",
    ),
    Row(
        FeatureSign.LEFT_OFF,
        "The request sends embeddings, and the server was started without --enable-{kind}-embeds",
        "They are off by default.",
        "Add --enable-{kind}-embeds, if all clients are trusted: a malformed tensor can stop the engine.",
        "You must set `--enable-{kind:word}-embeds`",
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request sends text, and the server was started with --skip-tokenizer-init",
        "Without a tokenizer it takes and returns token ids only.",
        "Remove --skip-tokenizer-init, or send token ids.",
        ("cannot pass text prompts when `skip_tokenizer_init", "Unable to get tokenizer because {:text}skip_tokenizer"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request sets a chat template or keeps special tokens, which the Mistral tokenizer does not allow",
        "mistral_common builds the prompt and decodes by itself.",
        "Leave chat_template, chat_template_kwargs and skip_special_tokens out of the request, or start with "
        "--tokenizer-mode hf (auto in older releases).",
        "is not supported for Mistral tokenizers",
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The request's prompt is empty",
        "There is no token to continue from. A template that drops every message has the same effect.",
        "Filter out empty prompts and inputs in the client.",
        ("prompt cannot be empty", "Prompt cannot be empty"),
        shared=True,
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The request has tool_choice and no tools",
        "vLLM refuses a choice among nothing.",
        "Send tools, or leave tool_choice out.",
        "When using `tool_choice`, `tools` must be set",
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The request's truncate_prompt_tokens is above the server's context",
        "A prompt cannot be cut to a length that the model does not take.",
        "Set it to --max-model-len or less, or to -1, which means the whole context.",
        (
            "truncate_prompt_tokens value {:text}is greater than max_model_len",
            "truncate_prompt_tokens={} cannot be greater than max_model_len =",
        ),
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The audio file is larger than the server allows",
        "The limit is 25 MB by default.",
        "Raise VLLM_MAX_AUDIO_CLIP_FILESIZE_MB where the server runs, or compress or split the recording.",
        "Maximum file size exceeded",
        shared=True,
    ),
    Row(
        RequestSign.OUTPUT_NOT_PARSED,
        "The model produced a token id that its tokenizer does not have",
        "The embedding has more rows than the tokenizer has tokens, and a high temperature or bad logits chose one.",
        "Use the tokenizer that was saved with the weights, and a top_p below 1. If it persists, run in bfloat16 or "
        "upgrade.",
        ("IndexError: piece id is out of range", "argument 'tokens': 'NoneType' object cannot be converted to"),
        certainty=Certainty.LIKELY,
        shared=True,
    ),
    Row(
        FeatureSign.CONFLICT,
        "--limit-mm-per-prompt is set for a model that this release reads as text only",
        "Older releases refuse it then. A multimodal model whose architecture they do not know counts as text only.",
        "Remove --limit-mm-per-prompt. If the model does take images, upgrade vLLM.",
        "`limit_mm_per_prompt` is only supported for multimodal",
        shows=lambda s: s.given("limit_mm_per_prompt"),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "One image or video takes up to {item} tokens, and a step holds only {step}",
        "This model's media cannot be split between steps.",
        "Set --max-num-batched-tokens to {item} or more. The trial run then takes more memory from the KV cache.",
        "max_tokens_per_mm_item ({item}) is larger than max_num_batched_tokens ({step})",
        shows=lambda s: s.given("max_num_batched_tokens"),
    ),
)

TOPIC = topic_of(
    (
        *_PARSERS,
        *_REQUESTS,
    ),
    Setup,
)
