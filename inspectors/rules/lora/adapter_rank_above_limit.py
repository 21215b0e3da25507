"""An adapter's rank is above the server's or the engine's limit.

Memory for adapters is reserved for a max rank. It is 16 by default in vLLM, which takes only certain values;
SGLang takes it from the adapters given at launch; a TensorRT-LLM engine has it built in.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import whole
from inspectors.diagnosis.examples.features import adapter, built, failed, sglang, vllm
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.topics.lora import Adapter, LoraKey
from inspectors.facts.versions import Span

RANK_REFUSED = Message(
    Wording(
        " is incompatible with the current LoRA memory pool",
        pattern=r"with rank (?P<rank>\d{1,9})(?: and target modules .{0,600}?)? is incompatible with the current LoRA "
        r"memory pool(?: configuration \(`--max-lora-rank` (?P<limit>\d{1,9}))?",
        runtime="sglang",
    ),
    Wording("Invalid low_rank ({rank}). low_rank must be smaller than mMaxLowRank ({limit})", runtime="tensorrt-llm"),
    Wording("LoRA rank {rank} is greater than max_lora_rank {limit}", runtime="vllm"),
)
LIMIT_IS_BUILT_IN = {"tensorrt-llm": Span()}


@rule(
    examples=[
        Example(
            adapter(r=48) + vllm("--enable-lora --lora-modules a=/adapters/a"),
            expect="The LoRA adapter has rank 48, and --max-lora-rank is 16 by default",
        ),
        Example(
            adapter(r=1024) + vllm("--enable-lora --max-lora-rank 512"),
            expect="The LoRA adapter has rank 1024, and --max-lora-rank is 512",
        ),
        Example(
            adapter(r=64) + sglang("--lora-paths a=/adapters/a --max-lora-rank 32"),
            expect="The LoRA adapter has rank 64, and --max-lora-rank is 32",
        ),
        Example(
            adapter(r=128) + built(plugins={"lora_plugin": "auto"}, lora_config={"max_lora_rank": 64}),
            expect="The LoRA adapter has rank 128, and --max_lora_rank is 64",
        ),
        Example(
            "ValueError: LoRA rank 32 is greater than max_lora_rank 16.",
            expect="The LoRA adapter has rank 32, and --max-lora-rank is 16",
        ),
        Example(
            "ValueError: LoRA adapter a with rank 64 is incompatible with the current LoRA memory pool configuration.",
            expect="The LoRA adapter of rank 64 does not fit the buffers that the server",
        ),
        Example(
            failed("Invalid low_rank (128). low_rank must be smaller than mMaxLowRank (64)"),
            expect="The LoRA adapter has rank 128, and --max_lora_rank is 64",
        ),
        Example(adapter(r=16) + vllm("--enable-lora"), expect=None),
        Example(adapter(r=64) + vllm("--enable-lora --max-lora-rank $RANK"), expect=None),
        Example(adapter(r=64) + vllm("--enable-lora --config more.yaml"), expect=None),
        Example(adapter(r=64) + vllm(""), expect=None),
        Example(adapter(r=64) + sglang("--lora-paths a=/adapters/a"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/1903"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(RANK_REFUSED)
    given = facts.get(LoraKey.MAX_RANK)
    logged = seen[0].details if seen else {}
    limit = int(logged["limit"]) if "limit" in logged else facts.count(LoraKey.MAX_RANK)
    ranks = [each.rank for each in subject.records(Adapter) if each.rank and facts.flag(LoraKey.ON)]
    larger = [each for each in ranks if limit and (whole(each) or 0) > limit]
    if not (seen or larger):
        return
    rank = max([int(logged.get("rank", 0)), *(whole(each) or 0 for each in larger)])
    setting = subject.spell(LoraKey.MAX_RANK)
    offered = facts.counts(LoraKey.RANKS)
    value = next((each for each in offered if each >= rank), None) if offered else rank
    rebuild = subject.has(LIMIT_IS_BUILT_IN) and not (given and given.standing is Standing.CONFIGURED)
    if value is None:
        fix = f"{setting} goes up to {max(offered)} here. Merge the adapter into the base model, or retrain it smaller."
    elif rebuild:
        fix = (
            f"Rebuild the engine with {setting} {value}. In Triton, lora_cache_max_adapter_size (64) must cover it too."
        )
    else:
        fix = f"Set {setting} to {value} and restart. Each adapter slot then takes more GPU memory."
    if limit and rank > limit:
        title = f"The LoRA adapter has rank {rank}, and {setting} is {limit}"
        if given and given.standing is Standing.DEFAULT:
            title += " by default"
    else:
        title = f"The LoRA adapter of rank {rank} does not fit the buffers that the server was started with"
        fix += " Its target modules must be among the server's too."
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation=f"{subject.runtime} reserves memory for adapters up to a max rank, and refuses to load a "
        "larger one.",
        fix=fix,
        evidence=[*seen, *larger, given, facts.get(LoraKey.ON)],
        patch=subject.set(LoraKey.MAX_RANK, value) if value and not rebuild else None,
    )
