"""vLLM: parsers, chat templates, and what a request may hold."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.topics.features import FeatureSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]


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
)

TOPIC = topic_of(
    (*_REQUESTS,),
    Setup,
)
