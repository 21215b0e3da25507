"""Any runtime: chat templates that fail, output that cannot be parsed, and content that is refused."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.finding import Certainty
from inspectors.facts.topics.requests import RequestSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_ROWS = (
    Row(
        RequestSign.TEMPLATE_FAILED,
        "A message's content is a list of parts, and the chat template takes only a string",
        "The template was written for text alone, or a multimodal model's folder has its text model's template.",
        "Send content as a string, or start vLLM with --chat-template-content-format string. For images, pass the "
        "multimodal model's own template with --chat-template.",
        "can only concatenate str (not {:text}list{:text}) to str",
        certainty=Certainty.LIKELY,
        last_resort=True,
    ),
    Row(
        RequestSign.TEMPLATE_FAILED,
        "The chat template expects a mapping, and an earlier tool call's arguments are not one",
        "It loops over each call's arguments, which reached it as a string, as null or as a list.",
        'Send the arguments of past tool calls as one JSON object, encoded once, and "{{}}" where there are none.',
        "Can only get item pairs from a mapping",
        certainty=Certainty.LIKELY,
    ),
    Row(
        RequestSign.TEMPLATE_FAILED,
        "The chat template reads a field or a variable that the request does not have",
        "Messages with tool calls often lack content, and tools often lack a description or parameters.",
        'Add the field that the quoted line names, such as "content": "". Or pass a corrected template with '
        "--chat-template.",
        "jinja2.exceptions.UndefinedError",
    ),
    Row(
        RequestSign.TEMPLATE_FAILED,
        "The chat template is not valid for the installed Jinja and Transformers",
        "The file is damaged, or uses a tag such as break, continue or generation that older versions lack.",
        "Upgrade transformers and jinja2. If the template is your own, correct it where the quoted line says.",
        ("jinja2.exceptions.TemplateSyntaxError", "jinja2.exceptions.TemplateAssertionError"),
    ),
    Row(
        RequestSign.OUTPUT_NOT_PARSED,
        "gpt-oss went on past the end of its turn, and the Harmony parser refuses what follows",
        "The request has ignore_eos, or the model's generation_config.json is an early one that lacks the stop token "
        "<|call|> (200012).",
        "Remove ignore_eos, or use /v1/completions for load tests. Otherwise download the model's latest "
        "generation_config.json, whose eos_token_id has 200002, 199999 and 200012.",
        "Unexpected token {} while expecting start token",
        shows=lambda s: s.asked("ignore_eos"),
        certainty=Certainty.LIKELY,
    ),
    Row(
        RequestSign.OUTPUT_NOT_PARSED,
        "gpt-oss wrote a malformed message header, which the Harmony parser refuses",
        "The model sometimes samples one, mostly around tool calls. Only that request fails.",
        "Retry the request, and upgrade the runtime and openai-harmony. Keep the temperature at 1.0 or below.",
        "unexpected tokens remaining in message header",
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "A message has a part of the type {kind}, which the chat API does not take",
        "input_text and input_image belong to the Responses API, and image to Transformers' own format.",
        "Use the types text, image_url, video_url and input_audio. Images go in image_url.url.",
        (
            "Unknown part type: {kind:word}",
            "Unknown content part type: {kind:word}",
            "Unsupported chat content part type: '{kind:word}'",
        ),
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "An image is too small or too narrow for the model's vision encoder",
        "Qwen's vision models need at least 28 pixels on each side, and an aspect ratio below 200.",
        "Pad or resize the image before sending it.",
        ("must be larger than factor:", "absolute aspect ratio must be smaller than"),
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The request sets both continue_final_message and add_generation_prompt",
        "One continues the last message and the other begins a new one. add_generation_prompt is on by default.",
        'Send "add_generation_prompt": false with continue_final_message.',
        ("Cannot set both `continue_final_message` and", "Cannot set both `add_generation_prompt` and"),
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The request asks for embeddings of a given size, and the model is not marked as able to shorten them",
        "dimensions needs a Matryoshka model. Some clients send it by default.",
        "Leave dimensions out. If the model was trained for it, set is_matryoshka to true in its config, with "
        "--hf-overrides in vLLM or --json-model-override-args in SGLang.",
        "does not support matryoshka representation",
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "A tool call's id is not in the form that Mistral models require",
        "It must be exactly 9 letters and digits. The ids of other servers and of agent frameworks are longer.",
        "Send back the ids that this server gave, or cut each to 9 letters and digits.",
        ("but must be a-z, A-Z, 0-9, with a length of 9", "Tool call IDs should be alphanumeric strings with length 9"),
        last_resort=True,
    ),
    Row(
        RequestSign.CONTENT_REFUSED,
        "The OpenAI client has no argument named {name}",
        "It refuses the call before anything is sent. Options beyond OpenAI's own go in a separate argument.",
        'Pass it as extra_body={{"{name}": ...}}.',
        "Completions.create() got an unexpected keyword argument '{name:word}'",
    ),
)

TOPIC = topic_of(_ROWS, Setup)
