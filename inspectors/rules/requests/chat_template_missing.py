"""A chat request reaches a model that has no chat template.

The chat API needs a template to turn messages into a prompt. Base models ship none, and Transformers has had no
default since 4.44. Newer models keep theirs in `chat_template.jinja`, which a partial copy or an older Transformers
misses.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import (
    is_named_for_chat,
    is_unset,
    openai_requests,
    spell_or,
    tokenizers,
)
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, chat, line, serve, tokenizer
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Stage, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api, Reply, RequestKey
from inspectors.facts.versions import Span

NO_CHAT_TEMPLATE = Message("tokenizer.chat_template is not set", "default chat template is no longer allowed")
HAS_DEFAULT_TEMPLATE = {"vllm": Span(before="0.5.5")}

_BARE = tokenizer(template=None)


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: As of transformers v4.44, default chat template is no longer allowed, so you must provide a "
            "chat template if the tokenizer does not define one.\n" + serve(),
            expect="Chat requests fail because the model's tokenizer has no chat template",
        ),
        Example(
            LAUNCH_SGLANG + "ValueError: Cannot use chat template functions because tokenizer.chat_template is not set",
            expect="Chat requests fail because the model's tokenizer has no chat template",
        ),
        Example(
            serve() + _BARE + chat(), expect="Chat requests fail because the model's tokenizer has no chat template"
        ),
        Example(serve() + tokenizer() + chat(), expect=None),
        Example(serve() + _BARE + line(prompt="Once", max_tokens=9), expect=None),
        Example(serve("--chat-template chatml.jinja") + _BARE + chat(), expect=None),
        Example(serve() + tokenizer(template=None, extra_special_tokens={}) + chat(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    seen, found = subject.symptoms(NO_CHAT_TEMPLATE), tokenizers(subject)
    bare = next((each for each in found if each.template == ""), None) if found and not found[0].template else None
    sent = next((each for each in openai_requests(subject) if each.api is Api.CHAT), None)
    predicted = (
        bare
        and sent
        and not bare.may_have_template_file
        and is_unset(subject, RequestKey.TEMPLATE)
        and not subject.has(HAS_DEFAULT_TEMPLATE)
        and not subject.facts.count(Key.ENCODER_PARAMETERS)
        and not subject.settings.get("tokenizer tokenizer_path tokenizer_mode", Origin.LAUNCH)
        and not any(reply.api is Api.CHAT for reply in subject.records(Reply))
    )
    if not (seen or predicted):
        return
    explanation = "The chat API needs one to turn messages into a prompt, and Transformers no longer has a default. "
    if is_named_for_chat(subject) or (bare and bare.may_have_template_file):
        explanation += "This model may keep it in chat_template.jinja, which a copy or an old Transformers can miss."
    else:
        explanation += "A base model usually ships none."
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title="Chat requests fail because the model's tokenizer has no chat template",
        explanation=explanation,
        fix=f"Start the server with {spell_or(subject, RequestKey.TEMPLATE, '--chat-template')} and the model's Jinja "
        "file, or add chat_template to its tokenizer_config.json. For a base model, serve the instruct release "
        "instead, or send plain prompts to /v1/completions.",
        evidence=[*seen, bare.evidence if bare else None, sent.evidence if sent else None],
    )
