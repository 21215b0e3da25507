"""Over how many GPUs a runtime splits each part of a model."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import plural

MAX_RANKS = 4096
LAYOUT_KEYS = (Key.TP, Key.PP, Key.CP, Key.DCP, Key.DP, Key.ATTENTION_DP, Key.ATTENTION_DP_ON, Key.EP, Key.EP_ON)


class Layout(NamedTuple):
    tp: int
    pp: int
    stages: tuple[int, ...]
    """The number of layers in each."""
    attention_tp: int
    """Splits the weights of attention and recurrent layers."""
    query_split: int
    kv_split: int
    mlp_tp: int
    expert_tp: int
    """Splits each single expert."""
    embedding_tp: int
    head_tp: int
    token_split: int = 1
    """GPUs that each keep a part of every sequence."""
    dp: int = 1
    """Copies of the TP × PP × CP group, each with a KV pool."""
    cp: int = 1
    dcp: int = 1
    attention_dp: int = 1
    """Groups inside the TP group, each with a KV pool."""
    ep: int = 1
    refusal: str | None = None
    """Why the runtime does not take this combination of sizes."""

    @property
    def gpus(self) -> int:
        return self.tp * self.pp * self.cp * self.dp

    @property
    def pools(self) -> int:
        return self.dp * self.attention_dp

    @property
    def ranges(self) -> list[range]:
        ends = list(accumulate(self.stages))
        return [range(end - size, end) for end, size in zip(ends, self.stages, strict=True)]

    @property
    def summary(self) -> tuple[str, int, int, int, int, int, int]:
        """The fields that a `Plan` and a `LayoutOption` begin with."""
        return self.label, self.tp, self.pp, self.dp, self.ep, self.attention_dp, self.dcp

    @property
    def label(self) -> str:
        outer = {"PP": self.pp, "CP": self.cp, "DP": self.dp}
        inner = {"attention DP": self.attention_dp, "DCP": self.dcp, "EP": self.ep}
        label = " × ".join([f"TP {self.tp}", *(f"{name} {size}" for name, size in outer.items() if size > 1)])
        return ", ".join([label, *(f"{name} {size}" for name, size in inner.items() if size > 1)])

    def refuse(self, why: str) -> "Layout":
        return self._replace(refusal=self.refusal or why)


def first_stages_fuller(layers: int, pp: int) -> list[int]:
    each, extra = divmod(layers, pp)
    return [each + 1 if stage < extra else each for stage in range(pp)]


def plain_layout(facts: Facts, deal: Callable[[int, int], list[int]] = first_stages_fuller) -> Layout:
    """Everything is split by TP, and data-parallel ranks are whole copies. Raises Unsizable."""
    tp, pp, layers = facts.count(Key.TP), facts.count(Key.PP), facts.count(Key.LAYERS) or 0
    if not tp or not pp:
        raise Unsizable("The inputs do not give the tensor- and pipeline-parallel sizes.")
    # A size that nothing sets is 1. One that a flag sets to a variable is unknown.
    if unknown := [key for key in facts.unknown(*LAYOUT_KEYS) if facts.in_effect(key)[0].standing.stated]:
        raise Unsizable(f"The inputs do not give the value of {facts.in_effect(*unknown)[0].name}.")
    dp, cp = facts.count(Key.DP) or 1, facts.count(Key.CP) or 1
    if tp * pp * dp * cp > MAX_RANKS:
        raise Unsizable(f"This layout takes {tp * pp * dp * cp:,} GPUs, and the limit is {MAX_RANKS:,}.")
    layout = Layout(tp, pp, tuple(deal(layers, pp)), tp, tp, tp, tp, tp, tp, tp, dp=dp, cp=cp)
    if not (partition := facts.counts(Key.PARTITION)):
        return layout
    if len(partition) != pp or sum(partition) != layers or not all(partition):
        given = f"{plural(len(partition), 'stage')} with {sum(partition)} layers"
        return layout.refuse(f"The list of layers for each stage has {given}, where {pp} with {layers} are needed")
    return layout._replace(stages=partition)


def refuse_unsupported(layout: Layout, facts: Facts, runtime: str, *keys: Key) -> Layout:
    for fact in facts.in_effect(*keys):
        if isinstance(fact.value, int) and (fact.value is True or fact.value > 1):
            return layout.refuse(f"{runtime} has no setting for {fact.key.label.lower()} (here {fact})")
    return layout


def spread_experts(layout: Layout, facts: Facts, runtime: str) -> Layout:
    """For runtimes whose expert parallelism is a switch: the experts then lie whole on all GPUs of a stage."""
    group, size = layout.tp * layout.dp * layout.cp, facts.count(Key.EP) or 1
    if size not in (1, group):
        return layout.refuse(f"{runtime} spreads experts over all {group} GPUs of a stage or over none, not EP {size}")
    is_on = size > 1 if facts.count(Key.EP) else facts.flag(Key.EP_ON)
    return layout._replace(ep=group, expert_tp=1) if is_on else layout
