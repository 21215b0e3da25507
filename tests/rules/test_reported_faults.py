"""Faults of TensorRT-LLM and Triton in the shapes in which people report them: cut short, and without their context."""

import pytest

from inspectors.diagnosis.examples.common import pbtxt, triton_log
from tests.helpers import report_of

CONVERT = "python convert_checkpoint.py --model_dir m --output_dir c {}\n".format
BUILD = "trtllm-build --checkpoint_dir c --output_dir e --tp_size 2\n"
REFUSED = "[TensorRT-LLM][ERROR] Assertion failed: MPI worldSize is expected to be equal to tp*pp\n"
ASKED = '{"text_input": "Name the largest ocean."}\n{"text_output": "Name the largest ocean. The Pacific."}\n'


def first(*texts, files=None):
    return report_of(*texts, files=files).findings[0]


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ("It says: Tokenizer class HomeTokenizer does not exist", "tokenizer-not-loaded", "trust_remote_code"),
        ("Input tensor 'host_context_lengths' not found", "engine-version-mismatch", "Rebuild"),
        ("error reading server preface: http2: frame too large", "client-protocol-mismatch", "8001"),
        (
            "the model expects 2 dimensions (shape [-1,7]) but the model configuration specifies 2 dimensions (an "
            "initial batch dimension followed by the explicit tensor shape, making complete shape [-1,-1])",
            "config-dims-contradict-model",
            "dims: [ 7 ]",
        ),
        (
            triton_log("Invalid argument: unable to find 'libtriton_tensorflow_graphdef.so' for model 'a'"),
            "backend-not-identified",
            "tensorflow,",
        ),
        (
            "'optional' is set to true for input 'mask' while the backend model doesn't",
            "optional-input-unsupported",
            "mask",
        ),
        ("It cannot load libtriton_onnxruntime_onnx.so", "backend-not-identified", "onnxruntime"),
        ("ModuleNotFoundError: No module named 'tensorrt_libs'", "python-module-missing", "tensorrt-cu12-libs"),
        ("ImportError: DLL load failed while importing bindings: introuvable", "windows-dll-missing", "to PATH"),
        (
            "TypeError: LoraConfig.from_hf() missing 1 required positional argument: 'a'",
            "example-from-another-release",
            "examples",
        ),
        ("[TRT-LLM] [E] fp8 blockscale gemm only support Hopper.", "model-has-no-kernel-on-gpu", "DEEPGEMM"),
        (
            "Assertion failed: Deepseek should be supported by fmha in context part.",
            "model-has-no-kernel-on-gpu",
            "Hopper",
        ),
        (
            "Failed for execute the inference request. Model '${draft_name}' is not ready.",
            "bls-calls-absent-model",
            "Set draft_name",
        ),
        (
            "Model preprocessing - Error when running inference: expected 3 inputs but got 2 inputs for model 'pre'",
            "template-from-another-release",
            "BLS and preprocessing",
        ),
        ("FileNotFoundError: plugin library not found: b/libNvInfer_edgellm_plugin.so", "plugin-not-loaded", "-path"),
        (
            "AttributeError: module 'triton_python_backend_utils' has no attribute 'load_model'",
            "python-model-newer-than-server",
            "23.07",
        ),
    ],
)
def test_part_of_a_message_is_enough(text, rule, words):
    finding = first(text)
    assert finding.rule == rule
    assert words in finding.fix


@pytest.mark.parametrize(
    "text",
    [
        "`ValueError: the moon is full`",
        "It says UNAVAILABLE: Internal: the moon is full",
        "3: [runtime.cpp::rise::7] Error Code 3: Internal Error (the moon is full)",
    ],
)
def test_an_unknown_error_without_its_logger_is_still_shown(text):
    finding = first(text)
    assert finding.rule == "unrecognised-error"
    assert "the moon is full" in finding.title


def test_an_error_that_a_sentence_names_did_not_happen():
    assert not report_of("If it fails with `ValueError: the moon is full`, wait for a week.").findings


def test_a_status_row_alone_gives_its_own_reason():
    finding = first("| ranker | 1       | UNAVAILABLE: Internal: the moon is full     |")
    assert finding.title == "Unrecognised error: the moon is full"
    assert "whole log" not in finding.fix


@pytest.mark.parametrize(
    ("folder", "words"), [("/models/ranker/1", "Correct the code"), ("/opt/tritonserver/backends/own", "the image")]
)
def test_a_frame_on_a_later_line_places_a_python_models_exception(folder, words):
    error = triton_log("Failed to initialize Python stub: TypeError: 'NoneType' object is not subscriptable")
    fix = first(f"{error}\nAt:\n  {folder}/model.py(31): initialize\n").fix
    assert f"line 31 of {folder}/model.py" in fix
    assert words in fix
    assert "config.pbtxt does not declare" in fix


def test_a_missing_module_belongs_in_the_models_own_environment():
    config = pbtxt("python", EXECUTION_ENV_PATH="$$TRITON_MODEL_DIRECTORY/env.tar.gz")
    assert "pack it again" in first(config + "ModuleNotFoundError: No module named 'scipy'").fix


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        (BUILD + REFUSED, True),
        (CONVERT("") + BUILD + "mpirun -n 2 python run.py --engine_dir e", True),
        (CONVERT("--tp_size 2") + BUILD + REFUSED, False),
        (BUILD + "AssertionError: Engine world size (2) != Runtime world size (1)", False),
    ],
)
def test_a_parallel_size_counts_at_the_converter_and_not_at_the_builder(text, ignored):
    finding = first(text)
    assert finding.rule == "world-size-mismatch"
    assert ("ignores --tp_size 2" in finding.title) is ignored


def test_dots_are_no_folder():
    assert not report_of("trtllm-build --checkpoint_dir ... --output_dir ...").findings


@pytest.mark.parametrize(("backend", "words"), [("vllm", "with each request"), ("tensorrtllm", "config.pbtxt")])
def test_an_echo_is_switched_off_where_the_backend_reads_it(backend, words):
    findings = report_of(pbtxt(backend) + ASKED).findings
    assert words in next(each.fix for each in findings if each.rule == "prompt-echoed")
