"""FastDeploy: launch settings."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign
from inspectors.facts.versions import Span
from inspectors.runtimes.fastdeploy.commands import FLAGS
from inspectors.runtimes.fastdeploy.defaults import shares_all_blocks
from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.topic import Topic, foretold


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """In 2.2 and 2.3, guided decoding brings the old scheduler back."""
    yield from flags_win(facts, settings)
    guided = settings.get("guided_decoding_backend", Origin.LAUNCH)
    if guided and guided.text != "off" and Span("2.2", "2.4").covers(facts.releases):
        yield Fact(Key.V1, False, Standing.DERIVED, guided.evidence)


def _limits(facts: Facts) -> Iterator[Symptom]:
    written = facts.get(Key.MAX_BATCHED_TOKENS, Standing.CONFIGURED)
    step, length = facts.count(Key.MAX_BATCHED_TOKENS), facts.count(Key.MAX_SEQ_LEN)
    unchunked = not shares_all_blocks(facts) and not facts.flag(Key.CHUNKED_CONTEXT) and Key.SETTINGS_FILE in facts
    if unchunked and written and step and length and step < length:
        yield foretold(LaunchSign.STEP_BELOW_LENGTH, written.evidence, step=str(step), length=str(length))


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    for engine in deployment.engines:
        yield from _limits(engine.facts)


TOPIC = Topic(
    derive=_derive,
    predict=_predict,
    read_text=options_reader("fastdeploy", FLAGS),
)
