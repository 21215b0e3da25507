"""A model's sliding-window layers are cached at full length.

A model that mixes windowed and full layers normally keeps only the window for the former. With the hybrid cache
turned off, by a flag, by a KV connector or for the model, the same memory holds far fewer tokens. It is a warning
where the user's own flag does it, or where the pool then proves too small.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.memory import sglang_log, vllm_log
from inspectors.diagnosis.rule import INFO, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.memory import POOL_TOO_SMALL, PREEMPTED
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

ONE_POOL = Message(
    Wording("Disable hybrid SWA memory for ", runtime="sglang"),
    Wording("Hybrid KV cache manager is disabled for this hybrid model", runtime="vllm"),
    fails=False,
)
# vLLM prints this for every model, with or without a sliding window.
TURNED_OFF = Message(
    Wording("Turning off hybrid kv cache manager because ", then=r"`?(?P<cause>--[\w-]+)?"), runtime="vllm", fails=False
)

_FLAG = " --max-model-len 32768 --disable-hybrid-kv-cache-manager"


@rule(
    Scope.ENGINE,
    examples=[
        Example("vllm serve google/gemma-3-27b-it" + _FLAG, expect="52 of the model's 62 layers have a sliding window"),
        Example(
            vllm_log("Hybrid KV cache manager is disabled for this hybrid model, This means we do not enable any"),
            expect="Use a shorter --max-model-len, or try a newer release",
        ),
        Example(
            sglang_log("Disable hybrid SWA memory for Gemma3ForCausalLM as it is not yet supported."),
            expect="Use a shorter --context-length, or try a newer release",
        ),
        Example("vllm serve Qwen/Qwen3-8B" + _FLAG, expect=None),
        Example(vllm_log("Turning off hybrid kv cache manager because `--kv-transfer-config`"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(ONE_POOL, TURNED_OFF)
    mixers, flag = facts.text(Key.MIXERS) or "", facts.get(Key.ONE_POOL, Standing.CONFIGURED)
    windowed, flag = mixers.count("S") + mixers.count("C"), flag if flag and flag.value else None
    mixed = windowed and "F" in mixers
    if not (subject.symptoms(ONE_POOL) or (mixed and (seen or flag))):
        return
    cause = next((each.details["cause"] for each in seen if "cause" in each.details), None)
    if flag:
        fix = f"Remove {flag.name}, unless a KV connector needs it."
    elif cause:
        fix = f"{cause} turns the hybrid KV cache off. Use a connector that supports it, or no connector."
    else:
        fix = f"Use a shorter {subject.spell(Key.MAX_SEQ_LEN)}, or try a newer release."
    hurts = subject.symptoms(POOL_TOO_SMALL, PREEMPTED)
    layers = (
        f"{windowed} of the model's {len(mixers)} layers have a sliding window, and are"
        if mixed
        else "Sliding-window layers are"
    )
    yield Problem(
        severity=WARNING if flag or hurts else INFO,
        title=f"{layers} cached at full length",
        explanation="The hybrid KV cache manager is off, so tokens outside the window are kept and fewer long "
        "sequences fit.",
        fix=fix,
        evidence=[*seen, flag],
        patch=edits.remove(flag),
    )
