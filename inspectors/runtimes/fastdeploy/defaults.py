"""Defaults by version."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Release
from inspectors.runtimes.defaults import USUAL, behaves_as, default_facts

NEWEST = "2.6"


def version(facts: Facts) -> Release:
    return behaves_as(facts, NEWEST)


def shares_all_blocks(facts: Facts) -> bool:
    """The V1 scheduler does. The old one sets a part of them aside for decoding."""
    return version(facts) >= (2, 2, 0) and facts.flag(Key.V1) is not False


def turns_on_fp8(facts: Facts) -> bool:
    """Whether `--quantization` can ask for an FP8 KV cache, which a checkpoint's own quantisation overrules."""
    own = facts.get(Key.QUANTIZATION, Standing.DECLARED, Standing.ASSUMED)
    return version(facts) >= (2, 3, 0) and not own and Key.LATENT_RANK not in facts


def _max_batched_tokens(facts: Facts) -> int:
    if shares_all_blocks(facts):
        return 8192
    if facts.flag(Key.CHUNKED_CONTEXT):
        return 2048
    return facts.count(Key.MAX_SEQ_LEN) or 2048


def defaults(facts: Facts) -> Iterator[Fact]:
    values = {
        **USUAL,
        Key.DTYPE: "bfloat16" if Key.LAYERS in facts else None,
        Key.BLOCK_SIZE: 64,
        Key.FRACTION: 0.9,
        Key.MAX_SEQ_LEN: 2048,
        Key.MAX_BATCH_SIZE: 8,
        Key.MAX_BATCHED_TOKENS: _max_batched_tokens(facts),
        Key.PREFILL_RATIO: None if shares_all_blocks(facts) else 0.75,
        Key.KV_REUSE: version(facts) >= (2, 3, 0) if facts.version else None,
        Key.EAGER: version(facts) < (2, 3, 0),
    }
    return default_facts("FastDeploy", facts.version, values)
