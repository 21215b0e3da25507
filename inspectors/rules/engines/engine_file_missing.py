"""An engine file, or the engine's config.json, is not in the folder that the server loads.

Each rank loads its own `rankN.engine`. A folder with no engine files at all says nothing, since people leave them out
of what they hand over; one with only some of them gives a warning.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey, EngineSign
from inspectors.facts.units import listed

_OPENING = "Assertion failed: Error opening engine file: /engine/rank1.engine (fileUtils.cpp:30)"


@rule(
    Scope.ENGINE,
    fires=[
        trt_log(_OPENING, level="ERROR"),
        trt_log("Assertion failed: File does not exist: /engine/config.json", level="ERROR"),
    ],
    silent=[engine(tp=2)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    found, absent = fault(subject, EngineSign.FILE_ABSENT), subject.facts.get(EngineKey.ABSENT_RANKS)
    if subject.symptoms(EngineSign.WRONG_FOLDER) or not (found or (absent and subject.deployment.outcome != "started")):
        return
    path = found.detail("path") if found else ""
    names = [f"rank{rank}.engine" for rank in subject.facts.counts(EngineKey.ABSENT_RANKS)]
    setting = subject.facts.get(Key.ENGINE_PATH)
    if names or re.search(r"rank[1-9]\d*\.engine", path):
        why = "Each rank loads its own file, and one config.json serves them all."
        fix = (
            "Copy every rank's file into the folder. If the build did not write them all, it failed part of the way: "
            "run it again. If the engine has fewer ranks, lower the world size to match."
        )
    else:
        why = "The path is read inside the container. It must be the folder that the build wrote, not a file in it."
        fix = (
            f"Point {setting.name if setting and setting.name else 'the engine path'} at the --output_dir of the "
            "build, which holds config.json and rank0.engine, and mount that folder into the container."
        )
    yield Alarm(
        ERROR if found else WARNING,
        CERTAIN if found else LIKELY,
        f"The engine's folder lacks {listed(names)}" if names else f"{path or 'The engine file'} cannot be opened",
        why,
        fix,
        [*(found.seen if found else ()), absent, setting],
    )
