"""The server is launched with another number of processes than the engine has ranks.

In leader mode each rank is one MPI process, so the world size must be TP × PP × CP. Several engines on one server,
and orchestrator mode, have other layouts, and are judged only by the runtime's own error.
"""

import math
import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.engines import BuildStep, EngineNotice
from inspectors.facts.units import plural

WORLD_SIZE_REFUSED = Message(
    "MPI worldSize is expected to be equal to tp*pp",
    Wording(
        " != TP size ", pattern=r"MPI size (?P<processes>\d{1,5}) != (?P<ranks>TP size \d+(?: \* [A-Z]P size \d+){0,2})"
    ),
    Wording(
        ") != Runtime world size (",
        pattern=r"Engine world size \((?P<ranks>\d[\d *]{0,20})\) != Runtime world size \((?P<processes>\d{1,5})\)",
    ),
    "Assertion failed: mpiSize == tp * pp",
    runtime="tensorrt-llm",
)

_LAUNCH = "python3 scripts/launch_triton_server.py --model_repo=/repo --world_size "
_BUILD = "python convert_checkpoint.py --model_dir m --output_dir c --tp_size "

_WHOLE = "python convert_checkpoint.py --model_dir m --output_dir c\ntrtllm-build --checkpoint_dir c --tp_size 4"


def _has_own_recipe(subject: Subject, launched: Fact, tp: Fact, ranks: int) -> bool:
    """One text holds this launch and this build, and another that fits one of them: they are not a pair."""
    source = launched.evidence.source
    everywhere = (subject.facts, *(peer.facts for peer in subject.deployment.peers))
    launches = [each for facts in everywhere for each in facts.all(Key.WORLD_SIZE)]
    fitting = [each for each in launches if each.value == ranks and each.standing is launched.standing]
    fitting += [each for each in subject.facts.all(Key.TP) if each.value == launched.value != tp.value]
    steps = [step for step in subject.records(BuildStep) if step.evidence.source == source]
    layouts = {(step.program, step.value("tp_size"), step.value("pp_size")) for step in steps}
    has_several = len(layouts) > len({step.program for step in steps})
    return tp.evidence.source == source and (
        has_several or any(each.evidence.source == source and each.standing.stated for each in fitting)
    )


def _never_split(ignored: Symptom, seen: list[Symptom], launched: Fact | None) -> Problem:
    flags = ignored.details["flags"]
    return error(
        certainty=CERTAIN if seen and not ignored.details["doubt"] else LIKELY,
        title=f"The engine is not split as the launch expects, because its builder ignores {flags}",
        explanation="The converted checkpoint decides the number of ranks, and has one unless the converter is told "
        "otherwise.",
        fix=f"Give {flags} to convert_checkpoint.py or quantize.py, build the engine again, and launch one process for "
        "each rank.",
        evidence=[*seen, ignored, launched],
    )


@rule(
    Scope.ENGINE,
    examples=[
        Example(f"{_BUILD}2\n{_LAUNCH}4", expect="The engine has 2 ranks (TP × PP), but the MPI world size is 4"),
        Example(f"{_WHOLE}\n{_LAUNCH}4", expect="The engine is not split as the launch expects"),
        Example(engine(tp=2) + _LAUNCH + "1", expect="The engine has 2 ranks (TP × PP), but the MPI world size is 1"),
        Example(
            engine(tp=2) + "tritonserver --model-repository=/repo",
            expect="The engine has 2 ranks (TP × PP), but it is started as one process",
        ),
        Example(
            engine(tp=4) + "mpirun -n 2 tritonserver --model-repository=/repo",
            expect="The engine has 4 ranks (TP × PP), but the MPI world size is 2",
        ),
        Example(
            trt_log("MPI worldSize is expected to be equal to tp*pp", level="ERROR"),
            expect="The MPI world size is not the engine's number of ranks (TP × PP)",
        ),
        Example(
            trt_log("Assertion failed: MPI size 1 != TP size 2 * PP size 2", level="ERROR"),
            expect="The engine has 4 ranks (TP × PP), but the MPI world size is 1",
        ),
        Example(
            "AssertionError: Engine world size (1) != Runtime world size (8)",
            expect="The engine has 1 rank (TP × PP), but the MPI world size is 8",
        ),
        Example(f"tritonserver --model-repository=/small &\n\nOn two GPUs:\n{_BUILD}2\n{_LAUNCH}2", expect=None),
        Example(f"{_BUILD}1\n{_LAUNCH}1\n\nFor four GPUs, convert it so:\n{_BUILD}4", expect=None),
        Example(f"{_BUILD}2\n{_BUILD}8\npython run.py --engine_dir small", expect=None),
        Example(f"{_WHOLE}\n{_LAUNCH}1", expect=None),
        Example(engine(tp=2) + _LAUNCH + "2", expect=None),
        Example(engine(tp=2) + _LAUNCH + "1 --multi-model", expect=None),
        Example(engine(tp=2) + "TRTLLM_ORCHESTRATOR=1 tritonserver --model-repository=/repo", expect=None),
        Example(
            {
                "go.sh": "tritonserver --model-repository=/repo",
                "model.yaml": "model: a/b\nbackend: pytorch\ntensor_parallel_size: 2\ntriton_config:\n  decoupled: "
                "true",
            },
            expect=None,
        ),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1992",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/753",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(WORLD_SIZE_REFUSED)
    launched, tp = facts.get(Key.WORLD_SIZE, Standing.CONFIGURED), facts.stated(Key.TP)
    ranks = tp and (facts.count(Key.TP) or 1) * (facts.count(Key.PP) or 1) * (facts.count(Key.CP) or 1)
    world = launched.value if launched and isinstance(launched.value, int) else None
    # The LLM API starts its own ranks, and a server that came up had what it needed.
    is_fixed = facts.text(Key.BACKEND) != "pytorch" and not subject.started
    differs = ranks and world not in (None, ranks) and len(subject.deployment.engines) == 1 and is_fixed
    differs = differs and launched and tp and ranks and not _has_own_recipe(subject, launched, tp, ranks)
    if told := next((each.details for each in seen if "processes" in each.details), None):
        ranks, world = math.prod(map(int, re.findall(r"\d{1,5}", told["ranks"]))), int(told["processes"])
    for ignored in subject.symptoms(EngineNotice.LAYOUT_GIVEN_TO_BUILDER)[:1]:
        foreseen = not ignored.details["doubt"] and (world or 1) > 1
        if ranks == 1 if told else foreseen or (seen and world != 1):
            yield _never_split(ignored, seen, launched)
            return
        differs = differs and bool(ignored.details["doubt"])
    if not (seen or differs):
        return
    is_plain = launched and not launched.name
    count = ranks if ranks and ranks != world else "N"
    start = f"`mpirun -n {count}`" + f", or launch_triton_server.py --world_size {count}" * bool(
        subject.deployment.host
    )
    start = f"{launched.name} {count}" if launched and launched.name else start
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The engine has {plural(ranks, 'rank')} (TP × PP), but "
        + ("it is started as one process, with no mpirun" if is_plain else f"the MPI world size is {world}")
        if ranks and world and ranks != world
        else "The MPI world size is not the engine's number of ranks (TP × PP)",
        explanation="Each rank runs in an MPI process of its own, and the runtime stops when the two counts differ.",
        fix=f"Launch with {start}{', where N is TP × PP' * (count == 'N')}. Or convert and build the engine again with "
        "--tp_size set for the GPUs that you have.",
        evidence=[*seen, launched or facts.get(Key.WORLD_SIZE), tp],
        patch=edits.change(launched, ranks) if differs else None,
    )
