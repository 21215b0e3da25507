"""How TensorRT-LLM splits a model."""

import math
from collections.abc import Iterator
from itertools import product

from inspectors.calculators.geometry import geometry_of
from inspectors.calculators.job import Sizes
from inspectors.calculators.layout import Layout, plain_layout, refuse_unsupported
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.runtimes.launching import GPUS_IN_A_NODE
from inspectors.runtimes.tensorrt_llm.defaults import is_pytorch


def layout(facts: Facts) -> Layout:
    found = refuse_unsupported(plain_layout(facts), facts, "TensorRT-LLM", Key.DP)
    tp, stage_gpus = found.tp, found.tp * found.cp
    ep, dcp = facts.count(Key.EP) or 1, facts.count(Key.DCP) or 1
    groups = facts.count(Key.ATTENTION_DP) or (tp if facts.flag(Key.ATTENTION_DP_ON) else 1)
    found = found._replace(ep=ep, dcp=dcp, attention_dp=groups)
    if stage_gpus % ep:
        return found.refuse(f"The {stage_gpus} GPUs of a stage do not divide by EP {ep}")
    if groups not in (1, tp) or (groups > 1 and not is_pytorch(facts)):
        return found.refuse(
            f"Data-parallel attention needs the PyTorch backend, and makes each of the {tp} TP ranks its own group"
        )
    if dcp not in (1, found.cp):
        return found.refuse(f"TensorRT-LLM splits a sequence (Helix) over all its CP ranks: DCP {dcp} needs CP {dcp}")
    found = found._replace(expert_tp=stage_gpus // ep)
    if groups > 1:
        return found._replace(attention_tp=1, query_split=1, kv_split=1, mlp_tp=1, embedding_tp=1, head_tp=1)
    if dcp > 1:
        return found._replace(token_split=dcp, mlp_tp=stage_gpus)
    if not is_pytorch(facts):
        return found._replace(
            query_split=stage_gpus, kv_split=stage_gpus, embedding_tp=tp if _splits_embedding(facts) else 1
        )
    if Key.LATENT_RANK in facts:  # these models keep an MLP's shards whole blocks wide, and within a node
        blocks = math.gcd(*facts.counts(Key.MLP_BY_LAYER), facts.count(Key.MLP_SIZE) or 0) // 128
        found = found._replace(mlp_tp=math.gcd(tp, blocks, GPUS_IN_A_NODE))
    return found._replace(query_split=stage_gpus)


def _splits_embedding(facts: Facts) -> bool:
    """By default the plain converters keep the embedding table whole, and the published quantised engines split it."""
    own = facts.flag(Key.SPLIT_EMBEDDING)
    return Key.QUANTIZATION in facts if own is None else own


def variants(facts: Facts, tp: int, dp: int) -> Iterator[Sizes]:
    if dp > 1:
        return
    has_experts = bool(facts.count(Key.EXPERTS))
    copies_kv_heads = has_experts and is_pytorch(facts) and tp > geometry_of(facts).kv_heads
    expert_sizes = {1, tp} if has_experts else {1}
    attention_groups = {1, tp} if copies_kv_heads else {1}
    for ep, groups in product(expert_sizes, attention_groups):
        yield {Key.EP: ep, Key.ATTENTION_DP: groups}
