"""There are more GPUs than KV heads, and this release gives its cache manager none.

Before 2.2.0, FastDeploy starts its cache manager with `kv_heads // tp` heads, which is 0 when TP is larger. That
process cannot create its cache, and the server waits for it forever. The cache manager runs only with prefix caching
or a prefill or decode role.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import plural
from inspectors.facts.versions import Span

CACHE_MANAGER_HAS_NO_HEADS = Message(
    Wording("Launch cache transfer manager, command:", then=r".*--kv_num_head 0\b"), runtime="fastdeploy"
)
CACHE_MANAGER_FLOORS_KV_HEADS = {"fastdeploy": Span(before="2.2.0")}

_START = (
    "python -m fastdeploy.entrypoints.openai.api_server --model baidu/ERNIE-4.5-0.3B-Paddle --tensor-parallel-size "
)
_OLD = "pip install fastdeploy-gpu==2.1.0\n"


@rule(
    Scope.ENGINE,
    examples=[
        Example(_OLD + _START + "4 --enable-prefix-caching", expect="GPU, and start-up hangs"),
        Example(_START + "4 --splitwise-role prefill", expect="GPU, and start-up hangs on releases before 2.2.0"),
        Example(_OLD + _START + "2 --enable-prefix-caching", expect=None),
        Example(_OLD + _START + "4", expect=None),
        Example("pip install fastdeploy-gpu==2.2.0\n" + _START + "4 --enable-prefix-caching", expect=None),
    ],
    sources=["https://github.com/PaddlePaddle/FastDeploy/pull/3717"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(CACHE_MANAGER_HAS_NO_HEADS)
    kv_heads, tp = facts.count(Key.KV_HEADS), facts.count(Key.TP)
    affected = subject.has(CACHE_MANAGER_FLOORS_KV_HEADS)
    trigger = facts.get(Key.KV_REUSE) if facts.flag(Key.KV_REUSE) else None
    if facts.text(Key.SPLIT_ROLE) not in (None, "mixed"):
        trigger = facts.get(Key.SPLIT_ROLE)
    known = bool(kv_heads and tp and kv_heads < tp)
    if not (seen or (known and trigger and affected is not False)):
        return

    fixed_in, sure = subject.ends_in(CACHE_MANAGER_FLOORS_KV_HEADS), bool(seen or affected)
    split = f"{plural(kv_heads, 'KV head')} over {tp} GPUs" if known and kv_heads else "Fewer KV heads than GPUs"
    fix = f"Upgrade to {fixed_in} or later, which gives each GPU a copy of one head. "
    fix += f"Or set {subject.spell(Key.TP)} to {kv_heads if known else 'the number of KV heads'} or less"
    tp_fact = facts.get(Key.TP, Standing.CONFIGURED)
    yield Problem(
        severity=ERROR if sure else WARNING,
        certainty=CERTAIN if seen or (sure and facts.stated(Key.KV_HEADS)) else LIKELY if sure else POSSIBLE,
        title=f"{split} round down to 0 per GPU, and start-up hangs"
        + ("" if sure else f" on releases before {fixed_in}"),
        explanation=f"Before {fixed_in}, the cache manager divides the KV heads by the tensor-parallel size and rounds "
        "down. It cannot "
        'create a cache with no heads, and the server stays at "Waiting for cache transfer manager ready". '
        + (f"This is {subject.runtime}." if facts.version else "The inputs do not give the version."),
        fix=fix + (f", or remove {trigger.name}." if trigger and trigger.key is Key.KV_REUSE else "."),
        evidence=[*seen, tp_fact, facts.get(Key.KV_HEADS), trigger, facts.version_fact],
        patch=edits.change(tp_fact, kv_heads) if known else None,
    )
