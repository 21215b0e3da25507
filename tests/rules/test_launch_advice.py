"""Launch files with one setting broken, and no other input: what is found, and what is advised."""

import json

import pytest

from inspectors.diagnosis.examples.containers import compose
from inspectors.diagnosis.examples.live import BEGAN, serving
from inspectors.diagnosis.examples.repository import refusal
from tests.helpers import report_of, report_of_scene, rule_ids, run_json

LONG = "vllm serve Qwen/Qwen3-32B --max-model-len 131072"
SGLANG = "python3 -m sglang.launch_server --model-path Qwen/Qwen3-32B"
IN_DOCKER = "docker run --gpus all --ipc=host {} Qwen/Qwen3-32B --max-model-len 131072".format
OPTIONS = "cat > o.yaml <<'EOF'\n{}\nEOF\ntrtllm-serve org/model --extra_llm_api_options o.yaml\n".format


def found(rule, text):
    (finding,) = (each for each in report_of(files={"go.sh": text}).findings if each.rule == rule)
    return finding


@pytest.mark.parametrize("text", [LONG, SGLANG + " --context-length 131072", IN_DOCKER("vllm/vllm-openai:v0.11.0")])
def test_a_length_above_a_published_context_is_likely_refused(text):
    finding = found("length-above-context", text)
    assert finding.certainty == "likely" and finding.title.endswith("context is 40,960")


@pytest.mark.parametrize(
    "text",
    [
        *(LONG.replace("Qwen/", folder) for folder in ("./Qwen/", "/models/", "", "someone/")),
        LONG.replace("32B", "32B-AWQ"),
        LONG.replace("Qwen3-32B", "Qwen2.5-72B-Instruct"),
        LONG.replace("131072", "40960"),
        LONG + """ --rope-scaling '{"rope_type": "yarn", "factor": 4.0}'""",
        LONG + " --hf-overrides.max_position_embeddings 131072",
        *(f"{LONG} {more}" for more in ("--hf-config-path ./c", "--config a.yaml", "--revision r", "$MORE", '"$@"')),
        LONG + " --enforce-eager $MORE",
        "export VLLM_ALLOW_LONG_MAX_MODEL_LEN=1\n" + LONG,
        LONG + "\nINFO:     Application startup complete.",
        SGLANG + " --context-length 131072 --json-model-override-args '{}'",
        f"SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1 {SGLANG} --context-length 131072",
        IN_DOCKER("--env-file my.env vllm/vllm-openai:v0.11.0"),
        IN_DOCKER("example.com/own/image:1 vllm serve"),
    ],
)
def test_a_length_is_not_judged_where_the_context_may_differ(text):
    assert "length-above-context" not in rule_ids(report_of(files={"go.sh": text}))


@pytest.mark.parametrize(
    ("version", "value", "refused"),
    [
        ("0.35.0", "int8", True),
        ("0.35.0", "int8_per_token_head", False),
        ("0.10.2", "bfloat16", True),
        ("0.11.0", "bfloat16", False),
        ("0.19.0", "nvfp4", True),
        ("0.1.dev1", "nvfp4", False),
        ("0.99.0", "brand_new", False),
    ],
)
def test_the_types_of_cache_go_by_release(version, value, refused):
    report = report_of(f"pip install vllm=={version}\nvllm serve org/model --kv-cache-dtype {value}")
    assert ("bad-flag-value" in rule_ids(report)) == refused


def test_a_slip_at_the_top_of_the_options_is_mended():
    assert "+enable_chunked_prefill: true" in found("unknown-options-key", OPTIONS("enable_chunked_prefil: true")).patch
    others = OPTIONS("max_num_tokens: 64\nenable_overlap_scheduler: true\nnum_preprocess_workers: 1\ncp_config: {}")
    assert "unknown-options-key" not in rule_ids(report_of(others))


def listing(name, count):
    return "".join(f"GPU {number}: NVIDIA {name} (UUID: GPU-{number})\n" for number in range(count))


@pytest.mark.parametrize(
    ("before", "sizes", "patched"),
    [
        ("", "2 or 4.", 2),
        ("CUDA_VISIBLE_DEVICES=0,1,2,3 ", "2 or 4.", 4),
        (listing("H100 80GB HBM3", 3), "2 or 4.", 2),
        (listing("L4", 4), "4.", 4),
        (listing("L4", 3), "4.", None),
    ],
)
def test_the_size_that_is_advised_suits_the_gpus(before, sizes, patched):
    finding = found("heads-do-not-divide", before + "vllm serve Qwen/Qwen3-32B -tp 3\n")
    assert finding.fix.startswith(f"Set -tp to {sizes}")
    assert f"-tp {patched}" in finding.patch if patched else finding.patch is None
    assert sum("-tp 3" in each.text for each in finding.evidence) == 1


def test_a_borrowed_flag_is_traced_to_vllm_first():
    assert "it is a flag of vLLM" in found("unknown-flag", SGLANG + " --max-model-len 8192").title


def test_a_compose_files_count_is_named_by_its_place():
    devices = "deploy: {resources: {reservations: {devices: [{driver: nvidia, count: 2, capabilities: [gpu]}]}}}"
    finding = found("too-few-visible-gpus", compose("command: --model org/model -tp 4", devices))
    assert finding.fix.startswith("Change the count under devices to expose 4 GPUs")


def test_a_line_of_a_spec_is_quoted_once():
    server = {"name": "llm", "image": "vllm/vllm-openai:v0.11.0"}
    status = {"name": "llm", "state": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "spec": {"containers": [server]},
        "status": {"containerStatuses": [status]},
    }
    assert len(found("container-out-of-memory", json.dumps(pod, indent=2)).evidence) == 1


def test_a_python_models_exception_is_quoted_once_without_its_frames():
    log = refusal("Internal: KeyError: 'k'\\n\\nAt:\\n  /models/ranker/1/model.py(12): initialize\\n")
    finding = found("python-model-raised", log)
    assert finding.title.startswith("The Python code of '") and "line 12" in finding.fix
    assert [each.text[-13:] for each in finding.evidence] == ["KeyError: 'k'"]


@pytest.mark.parametrize("runtime", ["vllm", "sglang", "fastdeploy"])
def test_a_plans_command_checks_clean(runtime):
    asked = ("--runtime", runtime, "--gpu", "L40S", "--gpus", "4", "--max-len", "32768", "--max-seqs", "4")
    plans = run_json("plan", "Qwen3-32B", *asked)[1]["plans"]
    assert plans and not rule_ids(report_of(files={"go.sh": plans[0]["command"]}))


def test_a_reading_without_a_start_time_hides_no_restart():
    scene = serving(server={"started": lambda t: None if t == 30 else BEGAN + (30 if t > 30 else -500)})
    (finding,) = report_of_scene(scene).findings
    assert (finding.rule, finding.certainty) == ("server-restarted", "certain")
