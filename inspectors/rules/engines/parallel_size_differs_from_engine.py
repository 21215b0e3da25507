"""`trtllm-serve` is given another parallel size than its engine or checkpoint was converted for.

A size of 1 counts as not given, and the engine's own is then used.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, editable, whole
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import detail
from inspectors.facts.versions import Span

TP_REFUSED = Message(
    "tp_size {given} is not consistent with the engine's tp_size {built}",
    "tp_size {given} is not consistent with the checkpoint's tp_size {built}",
    runtime="tensorrt-llm",
)
PP_REFUSED = Message(
    "pp_size {given} is not consistent with the engine's pp_size {built}",
    "pp_size {given} is not consistent with the checkpoint's pp_size {built}",
    runtime="tensorrt-llm",
)

_SERVE = "trtllm-serve /engine --backend tensorrt "


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[TP_REFUSED, PP_REFUSED],
    versions=Span("0.15"),
    examples=[
        Example(
            built("1.1.0") + _SERVE + "--tp_size 2", expect="The server is told to use a tensor-parallel size of 2"
        ),
        Example("ValueError: pp_size 2 is not consistent with the checkpoint's pp_size 1", expect="Set --pp_size to 1"),
        Example(built("1.1.0") + _SERVE + "--tp_size 1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if lines := subject.symptoms(PP_REFUSED):
        given, built = detail(lines, "given"), detail(lines, "built")
        yield error(
            title=f"The server is told to use {given} pipeline stages, and the model was converted for {built}",
            explanation="The split is fixed when the checkpoint is converted.",
            fix=f"Set --pp_size to {built}, or convert and build again with --pp_size {given}.",
            evidence=[],
        )
        return
    flag = above(Setup.of(subject).written("tp_size tensor_parallel_size"), 1)
    engine = subject.facts.get(Key.TP, Standing.BUILT)
    differs = flag and engine and whole(flag) != whole(engine)
    if subject.confirmed or differs:
        given, built = subject.field("given") or str(whole(flag)), subject.field("built") or str(whole(engine))
        yield error(
            title=f"The server is told to use a tensor-parallel size of {given}, and the model was converted for "
            f"{built}",
            explanation="The split is fixed when the checkpoint is converted.",
            fix=f"Set --tp_size to {built}, or convert and build again with --tp_size {given}.",
            evidence=[flag, engine],
            certainty=LIKELY,
            patch=edits.change(editable(flag), built),
        )
