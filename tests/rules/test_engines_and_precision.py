import pytest

import inspectors
from inspectors.diagnosis.examples.common import engine, model_config, pbtxt, triton_log
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.facts.keys import Key
from tests.helpers import engine_of, report_of, rule_ids, write

SGLANG = "server_args=ServerArgs(model_path='/m', tp_size=8, dp_size=1)\n"
CONVERT = "python examples/llama/convert_checkpoint.py --model_dir ./model --output_dir ./ckpt "


@pytest.mark.parametrize(
    ("ranks", "missing"),
    [((), None), ((0, 1), None), ((0,), "rank1.engine"), ((1,), "rank0.engine")],
)
def test_only_a_folder_with_some_engine_files_can_lack_others(ranks, missing, tmp_path):
    write(tmp_path, {"config.json": engine(tp=2), **{f"rank{rank}.engine": b"\0" for rank in ranks}})
    titles = [each.title for each in inspectors.check(str(tmp_path)).findings if each.rule == "engine-file-missing"]
    assert titles == [f"The engine's folder lacks {missing}"] * bool(missing)


def test_an_example_script_is_a_launch():
    facts = engine_of("mpirun -n 2 python examples/run.py --engine_dir /e --max_output_len 50").facts
    assert (facts.text(Key.ENGINE_PATH), facts.count(Key.WORLD_SIZE)) == ("/e", 2)
    assert not report_of("python run.py --epochs 3").deployments


@pytest.mark.parametrize(("ranks", "found"), [(2, []), (4, ["world-size-mismatch"])])
def test_an_example_script_is_judged_against_its_engine(ranks, found):
    script = f"mpirun -n {ranks} python run.py --engine_dir /e --tokenizer_dir /t --max_output_len 50"
    assert rule_ids(report_of(engine(tp=2) + script)) == found


@pytest.mark.parametrize(
    ("flags", "scheme"),
    [
        ("--use_weight_only", "int8"),
        ("--use_weight_only --weight_only_precision int4", "int4"),
        ("--weight_only_precision int4", None),
    ],
)
def test_a_weight_only_precision_counts_only_with_its_switch(flags, scheme):
    assert engine_of(CONVERT + flags).facts.text(Key.QUANTIZATION) == scheme


@pytest.mark.parametrize(
    ("pin", "severity"), [("==0.10.0", ["error"]), ("", ["warning"]), ("==0.16.0", [])], ids=["old", "unknown", "new"]
)
def test_weight_only_tiles_follow_the_release(pin, severity):
    script = f"pip install tensorrt_llm{pin}\n{CONVERT}--use_weight_only --tp_size 8"
    assert [each.severity for each in report_of(model_config(intermediate_size=11008) + script).findings] == severity


def test_a_converter_that_defaults_to_float16_is_fine_on_volta():
    script = f"pip install tensorrt_llm==0.9.0\n{CONVERT}"
    assert not report_of(on_gpu("Tesla V100-SXM2-32GB") + model_config() + script).findings


def test_a_prediction_and_its_error_are_one_finding():
    log = (
        "ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0.\n"
        "RuntimeError: Engine core initialization failed.\n"
    )
    files = {"gpus.txt": on_gpu("Tesla T4"), "go.sh": "vllm serve a/b --dtype bfloat16\n", "log": log}
    (finding,) = report_of(files=files).findings
    assert {each.source for each in finding.evidence} == set(files)


def test_wording_that_sglang_shares_with_vllm_leaves_it_sglang():
    error = "ValueError: Weight input_size_per_partition = 192 is not divisible by min_thread_k = 128."
    report = report_of(SGLANG + error)
    assert [each.runtime for each in report.deployments] == ["sglang"]
    assert "192" in report.findings[0].title


def test_a_checkpoint_in_place_of_an_engine_is_not_called_a_version_mismatch():
    error = "unexpected error when creating modelInstanceState: [json.exception.out_of_range.403] key 'builder_config'"
    files = {
        "build.sh": CONVERT,
        "config.pbtxt": pbtxt(gpt_model_path="./ckpt"),
        "log": triton_log(f"failed to load 'tensorrt_llm' version 1: Internal: {error} not found"),
    }
    assert rule_ids(report_of(files=files)) == ["folder-of-the-wrong-kind"]


def test_a_path_is_followed_through_a_mount():
    run = "docker run --gpus all -v $PWD/model:/data/m nvidia/tritonserver:24.08-trtllm-python-py3 tritonserver"
    files = {"model/config.json": model_config(), "config.pbtxt": pbtxt(gpt_model_path="/data/m"), "go.sh": run}
    assert "folder-of-the-wrong-kind" in rule_ids(report_of(files=files))


def test_a_patch_release_counts_once_the_engine_has_failed():
    text = engine("0.18.0") + "[TensorRT-LLM] TensorRT-LLM version: 0.18.2\n"
    assert not report_of(text).findings
    (finding,) = report_of(text + "[TensorRT-LLM][ERROR] Assertion failed: d == a + length\n").findings
    assert "0.18.0" in finding.title and "0.18.2" in finding.title


def test_flags_that_built_an_engine_are_not_held_against_it():
    script = "trtllm-build --checkpoint_dir c --max_output_len 512\npip install tensorrt_llm==0.13.0\n"
    assert "build-flag-refused" not in rule_ids(report_of(engine("0.10.0") + script))


def test_a_gpu_that_is_too_old_explains_missing_kernels_and_not_a_framework_mismatch():
    start = "显卡是V100\npython -m fastdeploy.entrypoints.openai.api_server --model m\n"
    failed = start + "ImportError: /v/site-packages/fastdeploy/ops.so: undefined symbol: "
    assert rule_ids(report_of(failed + "_Z8FusedMoeRKN6paddle6TensorE")) == ["gpu-generation-unsupported"]
    assert rule_ids(report_of(failed + "_ZN6paddle6Tensor5resetEv"))[0] == "binary-built-for-other-torch"


@pytest.mark.parametrize(("image", "right"), [("23.08", "23.10"), ("23.10", "23.10"), ("24.08", "24.08")])
def test_the_image_offered_for_a_missing_backend_exists(image, right):
    run = f"docker run --gpus all -v /m:/m nvcr.io/nvidia/tritonserver:{image}-py3 tritonserver --model-repository=/m\n"
    log = "E0101 00:00:00.0 1 a.cc:1] failed to load 'a' version 1: unable to find 'vllm/model.py' for model 'a', in /b"
    assert f":{right}-vllm-python-py3" in report_of(run + log).findings[0].fix
