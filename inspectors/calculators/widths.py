"""A model's feed-forward layers: MLPs and experts."""

from dataclasses import dataclass

from inspectors.calculators.geometry import per_layer, require
from inspectors.calculators.memo import by_values, keys_from
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key


@dataclass(frozen=True)
class Widths:
    hidden: int
    matrices: int
    """In one MLP or expert: 3 with a gate, and 2 without."""
    mlp: tuple[int, ...]
    """By layer. In a layer with experts, it is the shared experts' width."""
    has_experts: tuple[int, ...]
    experts: int
    active: int
    expert: int
    expert_input: int


@by_values(Key.LAYERS, Key.HIDDEN_SIZE, *keys_from(Key.MLP_SIZE, Key.EXPERT_LAYERS))
def widths_of(facts: Facts) -> Widths:
    """Raises Unsizable."""
    layers, hidden = require(facts, Key.LAYERS, Key.HIDDEN_SIZE)
    mlp = 0 if len(facts.counts(Key.MLP_BY_LAYER)) == layers else require(facts, Key.MLP_SIZE)[0]
    experts = facts.count(Key.EXPERTS) or 0
    expert = require(facts, Key.EXPERT_SIZE)[0] if experts else 0
    return Widths(
        hidden=hidden,
        matrices=2 if facts.flag(Key.MLP_GATE) is False else 3,
        mlp=per_layer(facts, Key.MLP_BY_LAYER, mlp),
        has_experts=per_layer(facts, Key.EXPERT_LAYERS, int(experts > 0)),
        experts=experts,
        active=facts.count(Key.ACTIVE_EXPERTS) or min(experts, 8),
        expert=expert,
        expert_input=facts.count(Key.EXPERT_INPUT) or hidden,
    )
