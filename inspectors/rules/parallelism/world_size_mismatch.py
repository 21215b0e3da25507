"""The server is launched with another number of processes than the engine has ranks.

In leader mode each rank is one MPI process, so the world size must be TP × PP × CP. Several engines on one server,
and orchestrator mode, have other layouts, and are judged only by the runtime's own error.
"""

import math
import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.builds import BUILDER, for_builds, pending_steps
from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.topics.engines import BuildStep
from inspectors.facts.units import plural
from inspectors.facts.versions import Span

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


def _sizes_the_builder_ignores(subject: Subject) -> list[Setting]:
    """Before 0.12 trtllm-build accepts parallel sizes, and uses them for Phi alone."""
    steps = pending_steps(subject)
    converters = [step for step in steps if step.program != BUILDER]
    is_split = any(name in step.flags for step in converters for name in ("tp_size", "pp_size", "world_size"))
    is_phi = any(re.search(r"(?i)(?<![a-z])phi(?![a-z])", each.text) for step in steps for each in step.flags.values())
    if is_split or is_phi or Span(before="0.12").covers(for_builds(subject).facts.releases) is False:
        return []
    for step in steps:
        sizes = [step.flags[name] for name in ("tp_size", "pp_size") if (step.whole(name) or 1) > 1]
        if step.program == BUILDER and sizes and "checkpoint_dir" in step.flags:
            return sizes
    return []


def _never_split(ignored: list[Setting], launched: Fact | None) -> Problem:
    flags = " ".join(f"--{size.name} {size.text}" for size in ignored)
    return error(
        certainty=LIKELY,
        title=f"The engine is not split as the launch expects, because its builder ignores {flags}",
        explanation="The converted checkpoint decides the number of ranks, and has one unless the converter is told "
        "otherwise.",
        fix=f"Give {flags} to convert_checkpoint.py or quantize.py, build the engine again, and launch one process for "
        "each rank.",
        evidence=[ignored[0], launched],
    )


def _launch_differs(subject: Subject, launched: Fact | None, ranks: int | None) -> bool:
    tp = subject.facts.stated(Key.TP)
    if not (launched and tp and ranks and isinstance(launched.value, int) and launched.value != ranks):
        return False
    # The LLM API starts its own ranks.
    if subject.facts.text(Key.BACKEND) == "pytorch" or len(subject.deployment.engines) > 1:
        return False
    return not _has_own_recipe(subject, launched, tp, ranks)


def _title(launched: Fact | None, ranks: int | None, world: int | None) -> str:
    if not ranks or not world or ranks == world:
        return "The MPI world size is not the engine's number of ranks (TP × PP)"
    if launched and not launched.name:
        return f"The engine has {plural(ranks, 'rank')} (TP × PP), but it is started as one process, with no mpirun"
    return f"The engine has {plural(ranks, 'rank')} (TP × PP), but the MPI world size is {world}"


def _launch_with(subject: Subject, launched: Fact | None, ranks: int | None) -> str:
    count = ranks or "N"
    if launched and launched.name:
        launch = f"{launched.name} {count}"
    elif subject.deployment.host:
        launch = f"`mpirun -n {count}`, or launch_triton_server.py --world_size {count}"
    else:
        launch = f"`mpirun -n {count}`"
    return launch if ranks else f"{launch}, where N is TP × PP"


@rule(
    confirmed_by=[WORLD_SIZE_REFUSED],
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
    facts = subject.facts
    launched, tp = facts.get(Key.WORLD_SIZE, Standing.CONFIGURED), facts.stated(Key.TP)
    ranks = math.prod(facts.count(key) or 1 for key in (Key.TP, Key.PP, Key.CP)) if tp else None
    world = launched.value if launched and isinstance(launched.value, int) else None
    differs = _launch_differs(subject, launched, ranks)
    if processes := subject.field("processes"):
        ranks, world = math.prod(map(int, re.findall(r"\d{1,5}", subject.field("ranks") or ""))), int(processes)

    if ignored := _sizes_the_builder_ignores(subject):
        # A conversion that is not at hand may have split the checkpoint.
        shows_conversion = any(step.program != BUILDER for step in pending_steps(subject))
        if processes:
            is_unsplit = ranks == 1
        elif subject.confirmed:
            is_unsplit = world != 1
        else:
            is_unsplit = shows_conversion and (world or 1) > 1
        if is_unsplit:
            yield _never_split(ignored, launched)
            return
        differs = differs and not shows_conversion

    if subject.confirmed or differs:
        yield error(
            certainty=LIKELY,
            title=_title(launched, ranks, world),
            explanation="Each rank runs in an MPI process of its own, and the runtime stops when the two counts "
            "differ.",
            fix=f"Launch with {_launch_with(subject, launched, ranks if ranks != world else None)}. Or convert and "
            "build the engine again with --tp_size set for the GPUs that you have.",
            evidence=[launched or facts.get(Key.WORLD_SIZE), tp],
            patch=edits.change(launched, ranks) if differs else None,
        )
