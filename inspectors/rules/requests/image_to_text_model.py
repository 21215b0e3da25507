"""A request sends an image, a video or audio to a model that reads only text.

A family's text and vision releases have similar names, and some quantised copies drop the vision encoder. Chat pages
send the earlier images of a conversation again, even after the user has changed the model.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import openai_requests
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.requests import chat, pictures, serve
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin

NOT_MULTIMODAL = Message(
    Wording(" is not a multimodal model", pattern=r"(?<!\}) is not a multimodal model"), runtime="vllm"
)

_TEXT_TYPES = (
    *("llama", "mistral", "mixtral", "qwen2", "qwen2_moe", "qwen3", "qwen3_moe"),
    *("gemma2", "gemma3_text", "gpt_oss", "deepseek_v3"),
)
_TEXT = model_config(model_type="qwen2", architectures=["Qwen2ForCausalLM"])


@rule(
    confirmed_by=[NOT_MULTIMODAL],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: org/model is not a multimodal model",
            expect="A request has image or audio input, and the model reads only text",
        ),
        Example(serve() + _TEXT + pictures(1), expect="A request has image input, and the model reads only text"),
        Example(serve() + _TEXT + chat(), expect=None),
        Example(serve() + model_config(model_type="qwen2_vl") + pictures(1), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    family = subject.facts.stated(Key.MODEL_TYPE)
    item = next((each for request in openai_requests(subject) for each in request.media), None)
    # A vision model's config names its language model's type in a section of its own.
    outer = subject.settings.get("model_type", Origin.MODEL)
    is_text = (
        outer
        and outer.value in _TEXT_TYPES
        and not any(re.match("vis|audio|mm_|image", each.name) for each in subject.settings.of(Origin.MODEL))
    )
    if subject.confirmed or (item and is_text):
        yield error(
            certainty=LIKELY,
            title=f"A request has {item.kind if item else 'image or audio'} input, and the model reads only text",
            explanation="The model that is loaded is not multimodal: it has no encoder for that input.",
            fix="Serve the vision or audio release of the model (often named VL or Vision), or send only text.",
            evidence=[item.evidence if item else None, family],
        )
