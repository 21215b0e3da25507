"""FastDeploy: what its settings mean, how a fix spells them, and what follows from them."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.fastdeploy.commands import FLAGS
from inspectors.runtimes.launching import dashed
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.topic import Topic

_REQUEST_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_per_prompt",
    RequestKey.QUEUE_LIMIT: "max_concurrency",
}


def _old_scheduler(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """In 2.2 and 2.3, guided decoding brings the old scheduler back."""
    guided = settings.get("guided_decoding_backend", Origin.LAUNCH)
    if guided and guided.text != "off" and Span("2.2", "2.4").covers(facts.releases):
        yield Fact(Key.V1, False, Standing.DERIVED, guided.evidence)


TOPIC = Topic(
    settings={Origin.LAUNCH: {**LISTENING, **_REQUEST_FLAGS}},
    spellings={**SPELLINGS, **dashed(_REQUEST_FLAGS), MemoryKey.QUANTISE_ON_LOAD: "--quantization wint4"},
    derive=(listens_on("0.0.0.0", 8000), flags_win, _old_scheduler),
    read_text=options_reader("fastdeploy", FLAGS),
)
