"""`trtllm-serve` is given a max batch size or max batched tokens above what its engine was built for.

Some releases pass their own defaults to an engine that was built for less, and then refuse it.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.context.setup import Setup, above, editable, whole
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

BATCH_REFUSED = Message(
    "max_batch_size [{given}] is greater than build_config.max_batch_size [{built}]", runtime="tensorrt-llm"
)
TOKENS_REFUSED = Message(
    "max_num_tokens [{given}] is greater than build_config.max_num_tokens [{built}]", runtime="tensorrt-llm"
)

_SERVE = "trtllm-serve /engine --backend tensorrt "


def _above_engine(subject: Subject, refused: Message, name: str, key: Key, default: int) -> Iterator[Problem]:
    engine = subject.facts.get(key, Standing.BUILT)
    flag = above(Setup.of(subject).written(name), engine)
    if not logged_or_predicted(subject, refused, predicted=flag):
        return
    given, built = subject.field("given") or whole(flag), subject.field("built") or whole(engine)
    yield error(
        title=f"The server's {name} of {given} is above the {built} that the engine was built for",
        explanation=f"trtllm-serve passes its own default of {default:,} unless the flag is given, whatever the engine "
        "holds.",
        fix=f"Start trtllm-serve with --{name} {built}. No rebuild is needed.",
        evidence=[flag, engine],
        certainty=LIKELY,
        patch=edits.change(editable(flag), built),
    )


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[BATCH_REFUSED, TOKENS_REFUSED],
    versions=Span("1.0", "1.2"),
    examples=[
        Example(
            built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 128",
            expect="The server's max_batch_size of 128 is above the 64 that the engine",
        ),
        Example(
            "Value error, max_batch_size [2048] is greater than build_config.max_batch_size [64] in build_config",
            expect="The server's max_batch_size of 2048 is above the 64 that the engine",
        ),
        Example(built("1.1.0", max_num_tokens=4096) + _SERVE + "--max_num_tokens 8192", expect="--max_num_tokens 4096"),
        Example(built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 64 --tp_size 1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _above_engine(subject, BATCH_REFUSED, "max_batch_size", Key.MAX_BATCH_SIZE, default=2048)
    yield from _above_engine(subject, TOKENS_REFUSED, "max_num_tokens", Key.MAX_BATCHED_TOKENS, default=8192)
