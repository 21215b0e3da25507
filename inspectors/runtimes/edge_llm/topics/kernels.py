"""Edge-LLM: the GPUs that its kernels are compiled for, which CMake decides."""

from collections.abc import Iterator

from inspectors.facts.topics.precision import CmakeRun
from inspectors.formats.listings import rows
from inspectors.formats.shell import Command
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.topic import Topic

_RUNTIMES = frozenset({"edge-llm"})


def _read_command(command: Command) -> Reading | None:
    words = " ".join(word for word, _ in command.words)
    if "TRT_PACKAGE_DIR=" not in words:
        return None
    has_toolchain = any(name in words.upper() for name in ("TOOLCHAIN", "AARCH64_BUILD", "PRESET", " $"))
    run = CmakeRun(command.evidence, has_toolchain=has_toolchain)
    return Reading(command.evidence.source, Kind.MENTION, hints=_RUNTIMES, records=[run])


def _read_output(text: Text) -> Iterator[Reading]:
    for found, evidence in rows(text, "XQA Kernels: generating cubins", r"SM architectures: (\d+(?:;\d+)*)"):
        yield Reading(text.name, Kind.BUILD, _RUNTIMES, records=[CmakeRun(evidence, tuple(found[1].split(";")))])


TOPIC = Topic(
    commands={"cmake": _read_command},
    read_text=_read_output,
)
