import pytest

from inspectors.diagnosis.examples.common import engine, pbtxt, pool_log, trt_log
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.render.settings_table import settings_table
from tests.first_reports import QWEN2_7B
from tests.helpers import engine_of, report_of
from tests.readers.test_logs import LAUNCH, REUSE, STARTED, STOPPED


def llm(name, path, **parameters):
    return pbtxt(gpt_model_path=path, **parameters).replace("tensorrt_llm", name)


def test_each_served_model_gets_the_engine_that_it_points_to():
    (deployment,) = report_of(
        files={
            "repo/big/config.pbtxt": llm("big", "/mnt/engines/big", enable_kv_cache_reuse=True),
            "repo/small/config.pbtxt": llm("small", "/mnt/engines/small", enable_kv_cache_reuse=False),
            "engines/big/config.json": engine("0.9.0", layers=80),
            "engines/small/config.json": engine("0.9.0", layers=12, paged_fmha=False),
        }
    ).deployments
    assert {found.name: found.sharding.layers for found in deployment.engines} == {"big": 80, "small": 12}


def test_an_engine_that_cannot_be_paired_accuses_no_model():
    files = {
        "repo/a/config.pbtxt": llm("a", "/x", enable_kv_cache_reuse=True),
        "repo/b/config.pbtxt": llm("b", "/y"),
        "engine/config.json": engine("0.9.0", paged_fmha=False),
    }
    assert not report_of(files=files).findings


def test_two_server_logs_are_two_deployments_with_their_nearest_files():
    report = report_of(
        files={
            "a/server.log": LAUNCH + REUSE + STOPPED,
            "a/config.json": engine(layers=10, paged_fmha=False),
            "b/server.log": LAUNCH + STARTED,
            "b/config.json": engine(layers=20),
        }
    )
    assert [(d.outcome, d.engines[0].sharding.layers) for d in report.deployments] == [("failed", 10), ("started", 20)]
    assert [finding.deployment for finding in report.findings] == [report.deployments[0].id]


def test_disagreeing_sources_are_both_kept_and_the_log_wins():
    facts = engine_of(engine(), trt_log("TRTGptModel maxBatchSize: 4")).facts
    assert [(fact.value, fact.standing) for fact in facts.all(Key.MAX_BATCH_SIZE)] == [(4, "observed"), (16, "built")]
    assert [row.key for rows in settings_table(facts).values() for row in rows if row.differs] == [Key.MAX_BATCH_SIZE]


def test_todays_settings_are_not_applied_to_an_earlier_start():
    log = pool_log(28.59, 7528) + LAUNCH + pool_log(28.59, 4182)
    earlier, latest = engine_of(engine(), pbtxt(kv_cache_free_gpu_mem_fraction=0.5), log).starts
    assert (earlier.kv.fraction, latest.kv.fraction) == (0.9, 0.5)
    assert earlier.kv.limit == latest.kv.limit == "fraction"


def test_naming_another_runtime_makes_no_second_deployment():
    (deployment,) = report_of("It works in vLLM 0.6.3.\n" + pool_log(28.59, 7528)).deployments
    assert (deployment.runtime, deployment.version) == ("tensorrt-llm", None)


def test_a_name_alone_is_sized_and_is_not_called_healthy():
    report = report_of("How much cache does Llama-3.1-8B need on TensorRT-LLM?")
    assert (report.verdict, report.deployments[0].engines[0].kv.bytes_per_token) == ("unknown", 131072)


@pytest.mark.parametrize(
    ("text", "layers"),
    [
        ("trtllm-serve /models/Meta-Llama-3.1-70B-Instruct", (80, Standing.ASSUMED)),
        ("trtllm-serve /models/qwen2_7b --tp_size 1\nLlama-3-8B was fine.", (28, Standing.ASSUMED)),
        ("TensorRT-LLM with Llama-3-8B\n" + QWEN2_7B, (28, Standing.DECLARED)),
        ("trtllm-serve ./m --tp_size 1\nEither Qwen2-7B or Llama-3-8B.", None),
        ("Qwen2-7B\n" + trt_log("TRTGptModel mMaxAttentionWindowSize: (4096) * 32"), None),
    ],
)
def test_a_name_gives_a_shape_only_when_it_is_the_one_that_fits(text, layers):
    fact = engine_of(text).facts.get(Key.LAYERS)
    assert (fact and (fact.value, fact.standing)) == layers


def test_a_python_model_that_is_only_named_after_a_runtime_does_not_show_it():
    log = (
        'I0102 10:00:00.1 7 model_lifecycle.cc:472] "loading: tensorrt_llm:1"\n'
        'I0102 10:00:01.1 7 python_be.cc:2249] "TRITONBACKEND_ModelInstanceInitialize: tensorrt_llm_0_0 (CPU)"\n'
    )
    loaded = "I0102 10:00:02.1 7 model_lifecycle.cc:839] \"successfully loaded 'tensorrt_llm'\"\n"
    banner = "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\n"
    runtimes = [report_of(text).deployments[0].runtime for text in (log + loaded, log + banner + loaded, log)]
    assert runtimes == ["triton", "tensorrt-llm", "tensorrt-llm"]
