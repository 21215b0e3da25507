"""The runtime does not take this combination of parallel sizes.

Expert parallelism, data-parallel attention and decode context parallelism all regroup the GPUs of the
tensor-parallel group, so their sizes must divide it. A list of layers for each pipeline stage must have one entry
for each stage, and add up to the model.
"""

from collections.abc import Iterator

from inspectors.calculators.layout import LAYOUT_KEYS
from inspectors.diagnosis.context.parallel_sizes import problem_with
from inspectors.diagnosis.context.tracebacks import bare_assertions
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.parallelism import NO_PIPELINE_STAGES
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import detail

# The field `rule` is the part of the line that states the broken rule.
DP_CONFLICT = Message(
    Wording("assert self.tp_size % self.dp_size == 0", pattern="assert (?P<rule>.*? == 0)"),
    Wording("assert cfg.tp_size % cfg.dp_size == 0", pattern="assert (?P<rule>.*? == 0)"),
    Wording("assert cfg.tp_size % cfg.attn_dp_size == 0", pattern="assert (?P<rule>.*? == 0)"),
    Wording(
        "tp_size must be divisible by attn_dp_size",
        pattern=r"(?P<rule>tp_size must be divisible by attn_dp_size[\w *]*)",
    ),
    runtime="sglang",
)
WORLD_CONFLICT = Message(
    Wording("world_size must equal to ", pattern="(?P<rule>world_size must equal to [^{]+$)"), runtime="tensorrt-llm"
)
MOE_CONFLICT = Message(
    Wording(
        "must equal to moe_tp_size * moe_ep_size", pattern=r"(?P<rule>tp_size[\w *]{0,12} must equal to moe_tp[^{]+$)"
    ),
    runtime="tensorrt-llm",
)
DCP_CONFLICT = Message(
    Wording("dcp_size=", pattern=r"(?P<rule>tp_size=\d+ must be divisible by ?dcp_size=\d+)"),
    Wording(
        "Decode context parallelism for GQA/MQA requires", pattern="(?P<rule>Decode context parallelism for GQA.+)"
    ),
    Wording("when enable decode context parallel", pattern="(?P<rule>(?:tensor parallel size|Total number of q) .+)"),
    Wording("decode context parallel size must less", pattern="(?P<rule>decode context parallel size must.+)"),
    Wording(") exceeds the maximum supported value (", pattern=r"(?P<rule>`--decode-context-parallel-size` \(\d.+)"),
    Wording("number of query heads per KV head (", pattern=r"(?P<rule>number of query heads per KV head \(\d.+)"),
    runtime="vllm",
)
PARTITION_CONFLICT = Message(
    Wording("(partitions)=", pattern=r"(?P<rule>(?:len|sum)\(partitions\)=\d+ does not match \w+=\d+)"), runtime="vllm"
)

_SGLANG = "python -m sglang.launch_server --model ./m --tp 8 --enable-dp-attention --dp "


def _attention_dp_conflict(subject: Subject) -> str | None:
    """This needs no model, so it is judged even where the layout cannot be worked out."""
    facts = subject.facts
    key = Key.DP if facts.flag(Key.ATTENTION_DP_ON) else Key.ATTENTION_DP
    groups, tp = facts.count(key), facts.count(Key.TP)
    if subject.runs("sglang") and Key.SETTINGS_FILE in facts and facts.stated(key) and groups and tp and tp % groups:
        return f"TP {tp} does not divide by attention DP {groups}"
    return None


def _fix(subject: Subject) -> str:
    if subject.symptoms(DCP_CONFLICT):
        return (
            "Lower the decode-context-parallel size: it must divide TP, and for grouped-query attention be at most TP "
            "over the number of KV heads."
        )
    if subject.symptoms(PARTITION_CONFLICT):
        return "Give one layer count for each pipeline stage, so that they add up to the model's layers."
    if subject.symptoms(DP_CONFLICT) or _attention_dp_conflict(subject):
        return "Set the data-parallel size to a divisor of the tensor-parallel size, which counts all the GPUs."
    if subject.symptoms(MOE_CONFLICT):
        return (
            "Make the experts' tensor-parallel size times the expert-parallel size equal TP, or set only one of them."
        )
    if subject.symptoms(WORLD_CONFLICT):
        return "Set --tp_size and --pp_size so that their product is the world size."
    return "Change or remove one of these sizes."


@rule(
    confirmed_by=[DP_CONFLICT, WORLD_CONFLICT, MOE_CONFLICT, DCP_CONFLICT, PARTITION_CONFLICT],
    examples=[
        Example(model_config() + _SGLANG + "3", expect="TP 8 does not divide by attention DP 3"),
        Example(
            model_config() + "vllm serve ./m -tp 8 -dcp 2",
            expect="DCP 2 needs 2 copies of each KV head, and 8 heads at TP 8 give 1",
        ),
        Example(
            model_config() + "VLLM_PP_LAYER_PARTITION=10,10 vllm serve ./m -pp 2",
            expect="The list of layers for each stage has 2 stages with 20 layers",
        ),
        Example(
            "python -m sglang.launch_server --model org/unknown --tp 8 --enable-dp-attention --dp 3",
            expect="do not fit together: TP 8 does not divide by attention DP 3",
        ),
        Example(
            "ValueError: tp_size=4 must be divisible by dcp_size=3.",
            expect="fit together: tp_size=4 must be divisible by dcp_size=3",
        ),
        Example(
            "ValueError: sum(partitions)=20 does not match num_hidden_layers=32.",
            expect="do not fit together: sum(partitions)=20 does not match",
        ),
        Example(
            _SGLANG + "3\n    assert self.tp_size % self.dp_size == 0\nAssertionError",
            expect="do not fit together: self.tp_size % self.dp_size == 0",
        ),
        Example(
            "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\nValueError: tp_size must equal to moe_tp_size * moe_ep_size, "
            "but got 4 != 4 * 2",
            expect="fit together: tp_size must equal to moe_tp_size * moe_ep_size",
        ),
        Example(
            "ValueError: world_size must equal to tp_size * pp_size, but got 4 != 2 * 1",
            expect="their product is the world size",
        ),
        Example(model_config() + _SGLANG + "4", expect=None),
        Example(model_config() + "vllm serve ./m -tp 16 -dcp 2", expect=None),
        Example(model_config() + "VLLM_PP_LAYER_PARTITION=20,12 vllm serve ./m -pp 2", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    problem = problem_with(subject, Obstacle.SIZES)
    broken_rule = detail(subject.confirmed, "rule") or _attention_dp_conflict(subject) or ""
    if not (problem or broken_rule) or subject.symptoms(NO_PIPELINE_STAGES):
        return
    yield error(
        certainty=LIKELY,
        title=problem or f"The parallel sizes do not fit together: {shorten(broken_rule, 160)}",
        explanation=f"The model cannot be laid out this way by {subject.runtime}.",
        fix=f"{_fix(subject)} `servescope shard MODEL --gpus N` lists the layouts that work.",
        evidence=[subject.facts.stated(key) for key in (*LAYOUT_KEYS, Key.PARTITION)],
        folds=bare_assertions(subject),
    )
