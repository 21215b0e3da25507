"""A base model is served for chat.

Some base models ship a chat template, so the chat endpoint takes their requests. They were never trained to end a turn,
and go on with invented turns or loops. The rule goes by the model's name.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import openai_requests
from inspectors.diagnosis.context.requests.sampling import exchanges, is_base_model
from inspectors.diagnosis.examples.requests import answer, chat, serve
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api

_RAMBLE = answer("Paris.\nHuman: And of Spain?\nAssistant: Madrid.", "length")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            serve(model="Qwen/Qwen2.5-7B") + chat() + _RAMBLE,
            expect="The model is a base model by its name, and it is used for chat",
        ),
        Example(
            serve(model="Qwen/Qwen3-8B-Base") + chat(),
            expect="The model is a base model by its name, and it is used for chat",
        ),
        Example(serve(model="Qwen/Qwen2.5-7B-Instruct") + chat(), expect=None),
        Example(serve(model="Qwen/Qwen3-8B") + chat(), expect=None),
        Example(serve(model="Qwen/Qwen2.5-7B") + chat() + answer("Paris."), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    answered = [each for each in exchanges(subject) if each.reply.api is Api.CHAT]
    seen = next((each for each in answered if each.rambles), None)
    sent = next((each for each in openai_requests(subject) if each.api is Api.CHAT), None)
    has_adapter = subject.settings.get("enable_lora lora_paths", Origin.LAUNCH)
    if is_base_model(subject) and not has_adapter and (seen or (sent and not answered)):
        yield warning(
            certainty=LIKELY if seen else POSSIBLE,
            title="The model is a base model by its name, and it is used for chat",
            explanation="A base model was not trained to follow a chat template or to end a turn, so it runs on or "
            "repeats itself.",
            fix="Serve its instruct or chat release, or send plain text with stop strings to /v1/completions.",
            evidence=[
                seen.reply.evidence if seen else None,
                subject.facts.get(Key.MODEL_PATH),
                sent.evidence if sent else None,
            ],
        )
