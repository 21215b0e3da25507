"""The layers do not split evenly over the pipeline stages.

Up to at least 0.14, TensorRT-LLM gives each stage `layers // pp` layers and does not place the rest. Later releases
and other runtimes give some stages one more, and the fullest stage sets the block count for all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import CERTAIN, ERROR, INFO, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import listed, plural
from inspectors.runtimes.runtime import Trait


@rule(
    Scope.ENGINE,
    fires=[engine("0.12.0", pp=3), engine("0.20.0", pp=3), "vllm serve Qwen/Qwen2-7B -pp 32"],
    silent=[engine(pp=4)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    layout = subject.engine and subject.engine.sharding
    if not layout or not layout.layers % layout.pp or Key.PARTITION in subject.facts:
        return
    each, rest = divmod(layout.layers, layout.pp)
    if not each:
        severity, effect = ERROR, "Some stages would have no layer."
    elif subject.has(Trait.DROPS_REMAINDER_LAYERS):
        severity, effect = WARNING, f"{subject.runtime} gives each stage {each}, and does not place the other {rest}."
    else:
        severity, effect = (
            INFO,
            f"The fullest stage holds {max(subject.job().layout.stages)} layers, and sets the block count for all.",
        )
    sizes = [str(size) for size in range(1, min(layout.layers, 16) + 1) if layout.layers % size == 0]
    yield Alarm(
        severity,
        LIKELY if severity is WARNING or not subject.facts.stated(Key.LAYERS) else CERTAIN,
        f"{plural(layout.layers, 'layer')} do not divide over {layout.pp} pipeline stages",
        effect,
        f"Set {subject.spell(Key.PP)} to {listed(sizes, 'or')}.",
        [subject.facts.get(Key.PP), subject.facts.get(Key.LAYERS)],
    )
