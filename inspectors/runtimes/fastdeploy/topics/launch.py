"""FastDeploy: launch settings."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchNotice, LaunchSign, OptionsFile
from inspectors.facts.versions import Span
from inspectors.runtimes.fastdeploy.commands import FLAGS
from inspectors.runtimes.fastdeploy.defaults import shares_all_blocks
from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.releases import releases_of
from inspectors.runtimes.topic import Topic, foretold


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """In 2.2 and 2.3, guided decoding brings the old scheduler back."""
    yield from flags_win(facts, settings)
    guided = settings.get("guided_decoding_backend", Origin.LAUNCH)
    if guided and guided.text != "off" and Span("2.2", "2.4").covers(facts.releases):
        yield Fact(Key.V1, False, Standing.DERIVED, guided.evidence)


def _limits(facts: Facts) -> Iterator[Symptom]:
    written, ratio = (facts.get(key, Standing.CONFIGURED) for key in (Key.MAX_BATCHED_TOKENS, Key.PREFILL_RATIO))
    step, length = facts.count(Key.MAX_BATCHED_TOKENS), facts.count(Key.MAX_SEQ_LEN)
    unchunked = not shares_all_blocks(facts) and not facts.flag(Key.CHUNKED_CONTEXT) and Key.SETTINGS_FILE in facts
    if unchunked and written and step and length and step < length:
        yield foretold(LaunchSign.STEP_BELOW_LENGTH, written.evidence, step=str(step), length=str(length))
    if ratio and facts.version and shares_all_blocks(facts):
        why = "From 2.2 the scheduler shares all blocks between prefill and decoding."
        name = ratio.name or ""
        yield foretold(LaunchNotice.SETTING_IGNORED, ratio.evidence, name=name, why=why, fix="Remove it.", harmless="1")


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    for engine in deployment.engines:
        yield from _limits(engine.facts)
    flags = releases_of("fastdeploy").flags
    for entry in (entry for file in deployment.records_of(OptionsFile) for entry in file.entries):
        if "-" in entry.spelling and f"--{entry.spelling}" in flags:
            yield foretold(
                LaunchNotice.SETTING_IGNORED,
                entry.evidence,
                name=entry.spelling,
                why="FastDeploy reads its YAML's keys with underscores, and drops any other without a message.",
                fix=f"Rename it to {entry.name}.",
                rename=entry.name,
            )


TOPIC = Topic(
    derive=_derive,
    predict=_predict,
    read_text=options_reader("fastdeploy", FLAGS),
)
