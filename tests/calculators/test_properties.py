from collections import Counter

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import inspectors
from inspectors.calculators.gpus import known_gpus
from inspectors.facts.keys import Key
from inspectors.planning.layouts import options
from inspectors.planning.model_argument import known_model
from inspectors.planning.question import ask
from inspectors.readers.models.known_models import known_models
from inspectors.runtimes import llm_runtimes
from tests.helpers import report_of

VERSIONS = {
    "tensorrt-llm": ["0.10.0", "0.16.0", "0.20.0", "1.1.0", "1.3.0"],
    "vllm": ["0.7.3", "0.9.0", "0.10.2", "0.19.0", "0.27.0", "0.35.0"],
    "sglang": ["0.4.6", "0.5.5", "0.5.10", "1.0.1"],
    "fastdeploy": ["2.1.0", "2.3.0", "2.6.0"],
    "edge-llm": ["0.6.0", "0.10.0", "0.11.0"],
}
MODELS = st.sampled_from([model.name for model in known_models()])
GPUS = st.sampled_from([gpu.name for gpu in known_gpus()])
RUNTIMES = st.sampled_from([(name, version) for name in llm_runtimes() for version in (None, *VERSIONS.get(name, ()))])
POWERS = st.sampled_from([1, 2, 4, 8])


@settings(max_examples=400)
@given(
    MODELS,
    RUNTIMES,
    POWERS,
    st.sampled_from(["kv_memory", "free_memory", "gpu_memory"]),
    st.integers(2**28, 2**37),
    st.integers(0, 36).map(lambda power: 2**power),
)
def test_more_memory_never_gives_fewer_blocks(model, runtime, tp, kind, memory, more):
    """With the other settings held: some of their defaults follow the GPU's size."""
    held = {"runtime": runtime[0], "runtime_version": runtime[1], "tp": tp, "fraction": 0.9}
    held |= {"max_len": 2048, "max_seqs": 64, "max_batched_tokens": 2048}
    held |= {"gpu": "B300"} if kind != "kv_memory" else {}
    less, greater = (inspectors.kv(model, **held, **{kind: size}) for size in (memory, memory + more))
    assume(less.blocks is not None)
    assert less.blocks <= greater.blocks
    assert less.blocks_range[0] <= less.blocks <= less.blocks_range[1]


@settings(max_examples=120)
@given(MODELS, RUNTIMES, st.sampled_from([1, 2, 3, 4, 6, 8, 16]), st.randoms(use_true_random=False))
def test_the_ranks_of_a_valid_layout_add_up_to_the_model(model, runtime, gpus, random):
    question = ask(known_model(model), runtime[0], {"runtime_version": runtime[1]})
    option = random.choice(options(question.runtime, question.facts, gpus))
    sizes = {name: getattr(option, name) for name in ("tp", "pp", "dp", "ep", "attention_dp", "dcp")}
    layout = inspectors.shard(model, runtime=runtime[0], runtime_version=runtime[1], **sizes)
    assert (layout.valid, layout.problem, layout.gpus * option.replicas) == (option.valid, option.problem, gpus)
    if not layout.valid:
        assert layout.ranks == []
        assert any(finding.severity == "error" for finding in layout.findings)
        return

    assert all(rank.kv_heads > 0 and rank.layers > 0 and rank.weights_bytes > 0 for rank in layout.ranks)
    column = [rank for rank in layout.ranks if (rank.tp_rank, rank.dp_rank) == (0, 0)]
    assert [layer for rank in column for layer in range(rank.first_layer, rank.first_layer + rank.layers)] == list(
        range(layout.layers)
    )

    stage = [rank for rank in layout.ranks if rank.pp_rank == 0]
    pool = [rank for rank in stage if rank.dp_rank == 0]
    assert sum(rank.query_heads for rank in pool) == layout.heads
    held = Counter(rank.first_kv_head + index for rank in pool for index in range(rank.kv_heads))
    assert held == dict.fromkeys(range(layout.kv_heads), layout.kv_copies * option.dcp)
    assert sum(not rank.copy for rank in pool) * layout.kv_copies == len(pool)
    if layout.experts:
        experts = Counter(rank.first_expert + index for rank in stage for index in range(rank.experts))
        assert experts == dict.fromkeys(range(layout.experts), len(stage) // option.ep)


@settings(max_examples=120)
@given(MODELS, RUNTIMES, GPUS, st.sampled_from([1, 2, 4, 6, 8, 16]), st.sampled_from([2048, 4096, 8192, 30000]), POWERS)
def test_a_planned_command_reads_back_as_the_same_layout_and_length(model, runtime, gpu, gpus, length, sequences):
    name, version = runtime
    try:
        planning = inspectors.plan(
            model, runtime=name, runtime_version=version, gpu=gpu, gpus=gpus, max_len=length, max_seqs=sequences
        )
    except inspectors.InputError:
        assume(False)
    assert bool(planning.plans) != bool(planning.findings)
    package = {"fastdeploy": "fastdeploy-gpu", "edge-llm": "tensorrt-edgellm"}.get(name, name)
    for plan in planning.plans[:6]:
        assert plan.max_concurrency >= sequences
        assert plan.replicas * plan.gpus <= gpus
        report = report_of(files={"launch.sh": f"pip install {package}=={version}\n" * bool(version) + plan.command})
        (deployment,) = report.deployments
        (engine,) = deployment.engines
        assert (deployment.runtime, engine.sharding.label) == (name, plan.label)
        assert engine.facts.count(Key.MAX_SEQ_LEN) == length
        assert (engine.facts.text(Key.KV_DTYPE) == "fp8") == (plan.kv_dtype == "fp8")
        assert [finding.title for finding in report.findings if finding.severity == "error"] == []
