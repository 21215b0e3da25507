"""`launch_triton_server.py` refuses a world size above 1 beside `--multi-model` or `--no-mpi`.

With `--multi-model` the world size stays 1, since the server spawns each engine's ranks.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.confirmation import applies
from inspectors.diagnosis.context.setup import Setup, above, editable
from inspectors.diagnosis.rule import (
    LIKELY,
    Example,
    Message,
    Problem,
    Subject,
    error,
    rule,
)

WITH_MULTI_MODEL = Message("World size must be 1 when using multi-model", runtime="tensorrt-llm")
WITHOUT_MPI = Message("world size must be 1 when using no-mpi", runtime="tensorrt-llm")

_LAUNCH = "python3 scripts/launch_triton_server.py --model_repo repo "


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[WITH_MULTI_MODEL, WITHOUT_MPI],
    examples=[
        Example(_LAUNCH + "--multi-model --world_size 2", expect="--multi-model is given with a world size above 1"),
        Example("AssertionError: world size must be 1 when using no-mpi", expect="Remove --no-mpi"),
        Example(_LAUNCH + "--multi-model", expect=None),
        Example(_LAUNCH + "--multi-model --disable-spawn-processes --world_size 5", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    size = above(setup.written("world_size"), 1)
    spawns = None if setup.written("disable_spawn_processes") else setup.given("multi_model")
    if applies(subject, WITH_MULTI_MODEL, predicted=size and spawns):
        yield error(
            title="--multi-model is given with a world size above 1",
            explanation="In orchestrator mode one process starts, and spawns each engine's ranks itself.",
            fix="Set --world_size to 1, whatever the engines' parallel sizes are.",
            evidence=[size, spawns],
            certainty=LIKELY,
            patch=edits.change(editable(size), 1),
        )
    elif subject.confirmed:
        yield error(
            title="--no-mpi is given with a world size above 1",
            explanation="An engine's ranks are MPI processes.",
            fix="Remove --no-mpi.",
            evidence=[],
        )
