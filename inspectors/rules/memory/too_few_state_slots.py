"""A hybrid model's recurrent state has fewer slots than the batch needs.

Every running sequence of a Mamba or linear-attention model keeps a state of fixed size, however short it is. vLLM
from 0.20 stops with fewer slots than the max batch size; SGLang caps the batch, and stops when it reaches zero.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import patch, with_value
from inspectors.diagnosis.examples.memory import sglang_log, vllm_log
from inspectors.diagnosis.rule import ERROR, INFO, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.keys import Key

BATCH_CAPPED_BY_STATE = Message("max_running_requests is capped to {slots} by the mamba", runtime="sglang", fails=False)
TOO_FEW_STATE_SLOTS = Message(
    Wording("state cache is too small to serve any requests", runtime="sglang"),
    Wording("({batch}) exceeds available Mamba cache blocks ({slots})", runtime="vllm"),
)

FEW = 16


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            vllm_log("ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (345).", version="0.20.0"),
            expect="--max-num-seqs is 1024, and the Mamba state cache has slots for only",
        ),
        Example(
            sglang_log("max_running_requests is capped to 9 by the mamba state cache (max_mamba_cache_size=45)"),
            expect="The Mamba state cache limits the server to 9 running requests",
        ),
        Example(
            sglang_log("RuntimeError: Hybrid (mamba/linear-attention) state cache is too small to serve any requests."),
            expect="The Mamba state cache is too small for even one request",
        ),
        Example(sglang_log("Mamba Cache is allocated. max_mamba_cache_size: 45"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    stopped = subject.symptoms(TOO_FEW_STATE_SLOTS)
    if not (seen := stopped or subject.symptoms(BATCH_CAPPED_BY_STATE)):
        return
    details, name = seen[0].details, subject.spell(Key.MAX_BATCH_SIZE)
    slots = int(details.get("slots", "0")[:12])
    keys = [key for key in (Key.STATE_SLOTS, Key.STATE_RATIO) if subject.can_spell(key)]
    more = ""
    if keys:
        more = with_value(subject, next(filter(subject.facts.stated, keys), keys[-1])) + " or "
    fix = (
        f"Raise {more}{with_value(subject, Key.FRACTION)} for more slots, or halve the state with "
        f"{subject.spell(Key.STATE_DTYPE)}, at some cost in accuracy."
    )
    if "batch" in details and slots:
        title = f"{name} is {details['batch']}, and the Mamba state cache has slots for only {slots:,} sequences"
        fix = f"Lower {name} to {slots} or less. {fix}"
    elif slots:
        title = f"The Mamba state cache limits the server to {slots:,} running requests"
    else:
        title = "The Mamba state cache is too small for even one request"
    asked = subject.facts.stated(Key.MAX_BATCH_SIZE)
    if_it_runs = WARNING if asked or slots < FEW else INFO
    yield Problem(
        severity=ERROR if stopped else if_it_runs,
        title=title,
        explanation="Each running sequence of a hybrid model needs a slot for its recurrent state, taken from the KV "
        "cache's memory.",
        fix=fix,
        evidence=[*seen, asked],
        patch=patch(subject, Key.MAX_BATCH_SIZE, slots) if "batch" in details and slots else None,
    )
