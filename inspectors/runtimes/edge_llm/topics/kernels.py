"""Edge-LLM: the GPUs that its kernels are compiled for, which CMake decides."""

from collections.abc import Iterator
from typing import NamedTuple

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.formats.shell import Command
from inspectors.formats.text import Text
from inspectors.readers.listings.lines import rows
from inspectors.runtimes.floors import named_gpu
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.topic import Topic, foretold

_SIGN, _RUNTIMES = PrecisionSign.BUILT_FOR_OTHER_GPU, frozenset({"edge-llm"})
_BOARDS = {8.7: ("jetson-orin", {"87"}), 11.0: ("jetson-thor", {"101", "110"}), 12.1: ("gb10", {"121"})}


class Configured(NamedTuple):
    """A run of CMake."""

    evidence: Evidence
    architectures: tuple[str, ...] = ()
    """As its output lists them."""
    has_toolchain: bool = False


def _read_command(command: Command) -> Reading | None:
    words = " ".join(word for word, _ in command.words)
    if "TRT_PACKAGE_DIR=" not in words:
        return None
    has_toolchain = any(name in words.upper() for name in ("TOOLCHAIN", "AARCH64_BUILD", "PRESET", " $"))
    run = Configured(command.evidence, has_toolchain=has_toolchain)
    return Reading(command.evidence.source, Kind.MENTION, hints=_RUNTIMES, records=[run])


def _read_output(text: Text) -> Iterator[Reading]:
    for found, evidence in rows(text, "XQA Kernels: generating cubins", r"SM architectures: (\d+(?:;\d+)*)"):
        yield Reading(text.name, Kind.BUILD, _RUNTIMES, records=[Configured(evidence, tuple(found[1].split(";")))])


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    facts = deployment.engines[0].facts if deployment.engines else deployment.facts
    named, runs = named_gpu(facts), deployment.records_of(Configured)
    gpu, capability = named or (facts.get(Key.GPU_NAME), facts.number(Key.CAPABILITY))
    if not gpu or capability not in _BOARDS:
        return
    target, needed = _BOARDS[capability]
    details = {"gpu": str(gpu), "has": str(capability), "target": target, "doubt": "gpu" if named else ""}
    if printed := [run for run in runs if run.architectures]:
        if all(needed.isdisjoint(run.architectures) for run in printed):
            yield foretold(_SIGN, printed[-1].evidence, built=", ".join(printed[-1].architectures), **details)
    elif runs and not any(run.has_toolchain for run in runs):
        yield foretold(_SIGN, runs[-1].evidence, **details)
    if logged := next((each for each in deployment.symptoms if each.sign is _SIGN), None):
        yield foretold(_SIGN, logged.evidence, **details)


TOPIC = Topic(
    predict=_predict,
    commands={"cmake": _read_command},
    read_text=_read_output,
)
