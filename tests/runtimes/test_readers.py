import pytest

from inspectors.diagnosis.examples.common import engine, pbtxt
from inspectors.facts.keys import Key
from inspectors.runtimes.triton.parameters import convert
from tests.helpers import engine_of, report_of


@pytest.mark.parametrize(
    ("text", "runtime", "values"),
    [
        (
            "python convert_checkpoint.py --model_dir m --tp_size 2 --int8_kv_cache\n"
            "trtllm-build --checkpoint_dir c --max_input_len 100 --max_output_len 28 --use_paged_context_fmha disable",
            "tensorrt-llm",
            {Key.TP: 2, Key.KV_DTYPE: "int8", Key.MAX_SEQ_LEN: 128, Key.PAGED_FMHA: False},
        ),
        (
            "trtllm-serve org/m --pp_size 2 --kv_cache_free_gpu_memory_fraction 0.8",
            "tensorrt-llm",
            {Key.MODEL_PATH: "org/m", Key.PP: 2, Key.FRACTION: 0.8, Key.BACKEND: "pytorch"},
        ),
        ("trtllm-serve org/m --extra_llm_api_options more.yaml", "tensorrt-llm", {Key.FRACTION: None, Key.TP: None}),
        ("trtllm-serve org/m --tp_size $GPUS", "tensorrt-llm", {Key.TP: None}),
        (engine("0.19.0") + pbtxt(), "tensorrt-llm", {Key.KV_REUSE: True}),
        (engine("0.18.2") + pbtxt(), "tensorrt-llm", {Key.KV_REUSE: False}),
        ('parameters { key: "max_beam_width" value { string_value: "2" } }', "tensorrt-llm", {Key.KV_REUSE: None}),
        (
            "pip install fastdeploy-gpu==2.3.0\nfastdeploy serve --model m --no-enable-prefix-caching",
            "fastdeploy",
            {Key.RUNTIME_VERSION: "2.3.0", Key.KV_REUSE: False, Key.MAX_SEQ_LEN: 2048},
        ),
        (
            "[08:00:00.000] [INFO] [llmEngineRunner.cpp:629:init] Loaded LLMEngineRunner with config:  "
            "numDecoderLayers: 36"
            "  numKVHeads: 8  headDim: 128  rotaryDim: 128  maxSupportedBatchSize: 4  maxSupportedInputLength: 1024"
            "  maxKVCacheCapacity: 4096",
            "edge-llm",
            {Key.LAYERS: 36, Key.KV_HEADS: 8, Key.MAX_SEQ_LEN: 4096, Key.KV_DTYPE: None},
        ),
        ("vllm serve org/m -tp 2 --kv-cache-dtype fp8_e4m3", "vllm", {Key.TP: 2, Key.KV_DTYPE: "fp8"}),
        ("python -m sglang.launch_server --model-path org/m --tp 8", "sglang", {Key.TP: 8}),
    ],
)
def test_reads(text, runtime, values):
    (deployment,) = report_of(text).deployments
    assert (deployment.runtime, {key: deployment.engines[0].facts.value(key) for key in values}) == (runtime, values)


@pytest.mark.parametrize(
    "text",
    [
        "I ran trtllm-build and then vllm serve and tritonserver, and all was well.",
        "python build.py --enable-gpu --backend=python",
        'name: llm\nparameters:\n  key: value\ninput: [a, b]\nmax_batch_size: 8\nbackend: "pytorch"',
        '{"name": "a package", "version": "1.0", "description": "about Qwen2-7B"}',
    ],
)
def test_lookalikes_are_not_deployments(text):
    assert not report_of(text).deployments


@pytest.mark.parametrize(
    ("key", "text", "cpp", "python"),
    [
        (Key.MAX_KV_TOKENS, "100,000", 100, None),
        (Key.MAX_KV_TOKENS, "1e5", 1, None),
        (Key.MAX_KV_TOKENS, "3000000000", None, None),
        (Key.FRACTION, "0,9", 0.0, None),
        (Key.KV_REUSE, "yes", None, False),
        (Key.KV_REUSE, "TRUE", True, True),
    ],
)
def test_parameters_convert_as_each_backend_converts_them(key, text, cpp, python):
    assert (convert(key, text, False)[0], convert(key, text, True)[0]) == (cpp, python)


def test_the_last_of_a_repeated_parameter_wins_and_a_comment_does_not():
    again = 'parameters { key: "max_beam_width" value { # string_value: "3"\n string_value: "2" } }'
    fact = engine_of(pbtxt(max_beam_width=1) + again).facts.get(Key.MAX_BEAM_WIDTH)
    assert (fact.value, fact.evidence.line) == (2, 9)
