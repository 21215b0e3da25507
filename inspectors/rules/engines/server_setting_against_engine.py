"""`trtllm-serve` is given a limit or a parallel size that its engine was not built for.

Some releases pass their own default batch size and token limit to an engine that was built for less, and then refuse
it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_SERVE = "trtllm-serve /engine --backend tensorrt "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 128",
            expect="The server's max_batch_size of 128 is above the 64 that the engine",
        ),
        Example(
            built("1.1.0") + _SERVE + "--tp_size 2", expect="The server is told to use a tensor-parallel size of 2"
        ),
        Example(
            "Value error, max_batch_size [2048] is greater than build_config.max_batch_size [64] in build_config",
            expect="The server's max_batch_size of 2048 is above the 64 that the engine",
        ),
        Example(built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 64 --tp_size 1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.SERVER_AGAINST_ENGINE)
