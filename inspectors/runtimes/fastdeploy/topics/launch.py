"""FastDeploy: launch settings."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.versions import Span
from inspectors.runtimes.fastdeploy.commands import FLAGS
from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.topic import Topic


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """In 2.2 and 2.3, guided decoding brings the old scheduler back."""
    yield from flags_win(facts, settings)
    guided = settings.get("guided_decoding_backend", Origin.LAUNCH)
    if guided and guided.text != "off" and Span("2.2", "2.4").covers(facts.releases):
        yield Fact(Key.V1, False, Standing.DERIVED, guided.evidence)


TOPIC = Topic(derive=_derive, read_text=options_reader("fastdeploy", FLAGS))
