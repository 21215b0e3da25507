"""The limit on an adapter's rank is not one of the values that the runtime takes.

vLLM has kernels for 8, 16, 32 and 64, and later for 1, 128, 256, 320 and 512 too. The limit need not equal the
adapter's rank: any larger one works.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraKey, LoraSign
from inspectors.facts.units import listed
from inspectors.runtimes.common.restrictions import PYDANTIC_HEADING


@rule(
    Scope.ENGINE,
    fires=[
        vllm("--enable-lora --max-lora-rank 48"),
        vllm("--enable-lora --max-lora-rank 128", "0.4.2"),
        "ValueError: max_lora_rank (4) must be one of (8, 16, 32, 64).",
    ],
    silent=[vllm("--enable-lora --max-lora-rank 128"), vllm("--max-lora-rank 48", "0.8.5")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(LoraSign.LIMIT_REFUSED)
    offered, given = facts.counts(LoraKey.RANKS), facts.stated(LoraKey.MAX_RANK)
    limit = int(seen[0].details["limit"]) if seen else facts.count(LoraKey.MAX_RANK)
    if not limit or not (seen or (given and offered and facts.flag(LoraKey.ON) and limit not in offered)):
        return
    if limit in offered:  # an older release than the one that was assumed
        offered = tuple(each for each in offered if each < limit)
    setting, value = subject.spell(LoraKey.MAX_RANK), next((each for each in offered if each > limit), None)
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        f"{setting} is {limit}, which is not one of the values that {subject.runtime} takes",
        "It refuses to start with it. The limit need not equal the adapter's rank: any larger one works.",
        f"Set {setting} to {value}."
        if value
        else f"Set {setting} to {listed([*map(str, offered)], 'or') if offered else 'a listed value'}. For an adapter "
        "of a larger rank, upgrade, or merge it into the base model.",
        [*seen, given],
        subject.set(LoraKey.MAX_RANK, value) if value and given else None,
        folds=[each for each in subject.deployment.symptoms if seen and PYDANTIC_HEADING in each.evidence.text],
    )
