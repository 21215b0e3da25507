"""Scripts and clients around Triton's TensorRT-LLM backend."""

import pytest

from inspectors.diagnosis.examples.features import built, python_model, served
from tests.helpers import report_of, rule_ids

MODEL = """name: "ranker"
backend: "onnxruntime"
max_batch_size: 8
input { name: "x" data_type: TYPE_FP32 dims: [3] }
output { name: "y" data_type: TYPE_FP32 dims: [1] }
"""
CALL = 'client.infer(model_name="ranker", inputs=inputs)\n'


@pytest.mark.parametrize(
    ("arguments", "rest", "found"),
    [
        ('"x", [1, 3], "FP32"', CALL, []),
        ('"x", data.shape, kind', CALL, []),
        ('"x", [3], "FP32"', CALL, ["request-shape-mismatch"]),
        ('"x", [3], "FP32"', "inputs[0].set_shape(shape)\n" + CALL, []),
        ('"x", shape=[1, 3], datatype="FP16"', CALL, ["request-datatype-mismatch"]),
        ('"z", [1, 3], "FP32"', CALL, ["request-inputs-mismatch"]),
        ('"z", [1, 3], "FP32"', CALL + "client.infer(other, more)\n", []),
        ('"z", [1, 3], "FP32"', 'inputs = [grpcclient.InferInput("x", [1, 3], "FP32")]\n' + CALL, []),
    ],
)
def test_a_clients_inputs_are_held_against_the_config(arguments, rest, found):
    script = f"inputs = [httpclient.InferInput({arguments})]\n{rest}"
    assert rule_ids(report_of(script, MODEL)) == found


@pytest.mark.parametrize(("count", "fires"), [(1, True), (64, False)])
def test_the_bls_instance_count_is_read_from_its_config(count, fires):
    files = {
        "repo/tensorrt_llm/config.pbtxt": served(),
        "repo/tensorrt_llm/1/config.json": built(max_batch_size=64),
        "repo/tensorrt_llm_bls/config.pbtxt": python_model(
            "tensorrt_llm_bls", f"instance_group {{ count: {count} kind: KIND_CPU }}"
        ),
    }
    titles = [finding.title for finding in report_of(files=files).findings]
    assert ("The BLS model's instance count is 1, and the engine can run 64 requests at once" in titles) == fires


@pytest.mark.parametrize(
    "script",
    [
        "python build.py --remove_input_padding --use_gpt_attention_plugin float16 --kv_cache_type paged\n"
        "python fill_template.py -i r/tensorrt_llm/config.pbtxt batching_strategy:inflight_fused_batching\n",
        "python examples/llama/convert_checkpoint.py --model_dir $A\n"
        "python examples/qwen/convert_checkpoint.py --model_dir Qwen2-7B-Instruct\n",
        """curl localhost:8000/v2/models/ensemble/generate -d '{"text_input": "Hi", "stop_words": ["learn"]}'\n"""
        '{"model_name": "ensemble", "text_output": "Machine learning is a branch of computer science"}\n',
    ],
)
def test_working_recipes_raise_no_alarm(script):
    assert [each.rule for each in report_of(script).findings if each.severity != "info"] == []


def test_a_model_that_does_not_parse_for_want_of_its_plugin_is_one_finding():
    log = (
        "[15:34:05.597] [ERROR] [trtUtils.h:66:load] Cannot open plugin library: build/libNvInfer_edgellm_plugin.so\n"
        "[15:34:05.598] [ERROR] [builderUtils.cpp:66:parse] Failed to parse ONNX file: /onnx/model.onnx\n"
    )
    assert rule_ids(report_of(log)) == ["plugin-not-loaded"]


def test_a_kernel_that_was_not_compiled_for_the_gpu_is_named():
    log = "[TensorRT-LLM][ERROR] CUDA runtime error in sort(keys): invalid device function (kernels.cu:1077)\n"
    assert rule_ids(report_of(log)) == ["no-kernel-image"]
