"""The layers do not split evenly over the pipeline stages.

Up to at least 0.14, TensorRT-LLM gives each stage `layers // pp` layers and does not place the rest. Later releases
and other runtimes give some stages one more, and the fullest stage sets the block count for all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.parallel_sizes import sharding_of
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import CERTAIN, ERROR, INFO, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import listed, plural
from inspectors.facts.versions import Span

DROPS_REMAINDER_LAYERS = {"tensorrt-llm": Span(before="0.15")}


@rule(
    Scope.ENGINE,
    examples=[
        Example(engine("0.12.0", pp=3), expect="28 layers do not divide over 3 pipeline stages"),
        Example(engine("0.20.0", pp=3), expect="28 layers do not divide over 3 pipeline stages"),
        Example("vllm serve Qwen/Qwen2-7B -pp 32", expect="28 layers do not divide over 32 pipeline stages"),
        Example(engine(pp=4), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    layout = sharding_of(subject)
    if not layout or not layout.layers % layout.pp or Key.PARTITION in subject.facts:
        return
    each, rest = divmod(layout.layers, layout.pp)
    if not each:
        severity, effect = ERROR, "Some stages would have no layer."
    elif subject.has(DROPS_REMAINDER_LAYERS):
        severity, effect = WARNING, f"{subject.runtime} gives each stage {each}, and does not place the other {rest}."
    else:
        fullest = max(subject.job().layout.stages)
        severity, effect = INFO, f"The fullest stage holds {fullest} layers, and sets the block count for all."
    sizes = [str(size) for size in range(1, min(layout.layers, 16) + 1) if layout.layers % size == 0]
    yield Problem(
        severity=severity,
        certainty=LIKELY if severity is WARNING or not subject.facts.stated(Key.LAYERS) else CERTAIN,
        title=f"{plural(layout.layers, 'layer')} do not divide over {layout.pp} pipeline stages",
        explanation=effect,
        fix=f"Set {subject.spell(Key.PP)} to {listed(sizes, 'or')}.",
        evidence=[subject.facts.get(Key.PP), subject.facts.get(Key.LAYERS)],
    )
