"""An engine file, or the engine's config.json, is not in the folder that the server loads.

Each rank loads its own `rankN.engine`. A folder with no engine files at all says nothing, since people leave them out
of what they hand over; one with only some of them gives a warning.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Problem, Subject, rule
from inspectors.diagnosis.symptoms.engines import FILE_ABSENT
from inspectors.facts.keys import Key
from inspectors.facts.symptom import detail
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.units import listed

_OPENING = "Assertion failed: Error opening engine file: /engine/rank1.engine (fileUtils.cpp:30)"


@rule(
    confirmed_by=[FILE_ABSENT],
    examples=[
        Example(trt_log(_OPENING, level="ERROR"), expect="/engine/rank1.engine cannot be opened"),
        Example(
            trt_log("Assertion failed: File does not exist: /engine/config.json", level="ERROR"),
            expect="/engine/config.json cannot be opened",
        ),
        Example(engine(tp=2), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    absent = subject.facts.get(EngineKey.ABSENT_RANKS)
    if not subject.engine or not (subject.confirmed or (absent and not subject.started)):
        return
    path, setting = detail(subject.confirmed, "path") or "", subject.facts.get(Key.ENGINE_PATH)
    names = [f"rank{rank}.engine" for rank in subject.facts.counts(EngineKey.ABSENT_RANKS)]
    if names or re.search(r"rank[1-9]\d*\.engine", path):
        explanation = "Each rank loads its own file, and one config.json serves them all."
        fix = (
            "Copy every rank's file into the folder. If the build did not write them all, it failed part of the way: "
            "run it again. If the engine has fewer ranks, lower the world size to match."
        )
    else:
        explanation = (
            "The path is read inside the container. It must be the folder that the build wrote, not a file in it."
        )
        fix = (
            f"Point {setting.name if setting and setting.name else 'the engine path'} at the --output_dir of the "
            "build, which holds config.json and rank0.engine, and mount that folder into the container."
        )
    yield Problem(
        severity=ERROR if subject.confirmed else WARNING,
        certainty=LIKELY,
        title=f"The engine's folder lacks {listed(names)}"
        if names
        else f"{path or 'The engine file'} cannot be opened",
        explanation=explanation,
        fix=fix,
        evidence=[absent, setting],
    )
